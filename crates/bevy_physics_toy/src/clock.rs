//! Pause, single step and time scale.

use crate::{Behaviours, PhysicsStats, PhysicsTick, delivery, placement, pushes, stats};
use bevy::{ecs::schedule::ScheduleLabel, platform::time::Instant, prelude::*};
use std::time::Duration;

/// Decides how many ticks run. It never changes their length, so slow motion gives the same bits,
/// and it leaves Bevy's own clocks alone.
#[derive(Resource, Clone, Debug)]
pub struct PhysicsClock {
    paused: bool,
    speed: f32,
    steps_asked: u32,
    /// The part of a tick that has been earned but not yet run.
    credit: f32,
    /// Whether its ticks are run from a fixed schedule.
    is_fixed: bool,
    /// Whether [`RunPhysics`](crate::RunPhysics) has run in this update of its schedule.
    has_run: bool,
    /// Whether a run condition of the game's kept it from running in the last one.
    is_held: bool,
    last_tick: Option<Duration>,
    pub(crate) ticks: u64,
    pub(crate) elapsed: Duration,
}

/// Runs before each tick, and is not counted in its time.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BeforeTick;

impl Default for PhysicsClock {
    fn default() -> Self {
        Self {
            paused: false,
            speed: 1.0,
            steps_asked: 0,
            credit: 0.0,
            is_fixed: true,
            has_run: false,
            is_held: false,
            last_tick: None,
            ticks: 0,
            elapsed: Duration::ZERO,
        }
    }
}

impl PhysicsClock {
    /// The most ticks that run in one fixed update.
    pub const MAX_SPEED: f32 = 16.0;

    pub(crate) fn new(is_fixed: bool) -> Self {
        Self { is_fixed, ..default() }
    }

    /// How long the coming ticks are expected to be.
    pub(crate) fn tick(&self, fixed: &Time<Fixed>) -> Duration {
        self.last_tick.filter(|_| !self.is_fixed).unwrap_or(fixed.timestep())
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether no ticks are running, because of a pause or of the game's run condition.
    pub(crate) fn is_halted(&self) -> bool {
        self.paused || self.is_held
    }

    /// Pauses or resumes.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Pauses, and runs one more tick in a coming fixed update.
    pub fn step(&mut self) {
        self.paused = true;
        self.steps_asked = self.steps_asked.saturating_add(1);
    }

    /// Simulated seconds per second.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets the speed, clamped from 0 to [`Self::MAX_SPEED`]. NaN is ignored.
    pub fn set_speed(&mut self, speed: f32) {
        if !speed.is_nan() {
            self.speed = speed.clamp(0.0, Self::MAX_SPEED);
        }
    }

    /// How many ticks have run, counting one that is running.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The seconds that those ticks have simulated.
    pub fn seconds(&self) -> f64 {
        self.elapsed.as_secs_f64()
    }

    /// Counts ticks and seconds from zero again.
    pub fn reset_ticks(&mut self) {
        (self.ticks, self.elapsed) = (0, Duration::ZERO);
    }

    /// How far to draw between the last two ticks, from 0 to 1.
    pub fn blend(&self, fixed: &Time<Fixed>) -> f32 {
        if self.is_halted() || !self.is_fixed {
            return 1.0;
        }
        (self.credit + fixed.overstep_fraction() * self.speed.min(1.0)).min(1.0)
    }

    fn take_due_ticks(&mut self, tick: Duration) -> u32 {
        self.has_run = true;
        if tick.is_zero() {
            0
        } else if self.steps_asked > 0 {
            self.steps_asked -= 1;
            1
        } else if self.paused {
            0
        } else {
            let earned = self.credit + self.speed;
            self.credit = earned.fract();
            earned as u32
        }
    }
}

pub(crate) fn run_due_ticks(world: &mut World) {
    delivery::begin_update(world);
    let tick = world.resource::<Time>().delta();
    let due = world.get_resource_or_init::<PhysicsClock>().take_due_ticks(tick);
    if due == 0 {
        return stand_still(world);
    }
    let pushes = if due > 1 { pushes::of_game(world) } else { Vec::new() };
    for count in 0..due {
        if count > 0 {
            pushes::repeat(world, &pushes);
        }
        run_tick(world, tick);
        let clock = world.get_resource_or_init::<PhysicsClock>();
        let is_paused = clock.paused;
        let is_steady = !is_paused && clock.speed == 1.0;
        if is_paused || count + 1 == due {
            return pushes::note_leftovers(world, is_steady);
        }
    }
}

fn run_tick(world: &mut World, tick: Duration) {
    // The game may have removed them.
    world.init_resource::<Behaviours>();
    world.init_resource::<PhysicsStats>();
    // Only the inspector adds it.
    let _ = world.try_run_schedule(BeforeTick);
    let mut clock = world.get_resource_or_init::<PhysicsClock>();
    clock.ticks += 1;
    clock.elapsed += tick;
    clock.last_tick = Some(tick);
    let start = Instant::now();
    world.run_schedule(PhysicsTick);
    world.get_resource_or_init::<PhysicsStats>().tick_time = start.elapsed();
    stats::measure(world);
}

/// Runs after [`RunPhysics`](crate::RunPhysics), even if a run condition has skipped that.
pub(crate) fn notice_skipping(world: &mut World) {
    let mut clock = world.get_resource_or_init::<PhysicsClock>();
    let clock = clock.bypass_change_detection();
    clock.is_held = !std::mem::take(&mut clock.has_run);
    if clock.is_held {
        stand_still(world);
    }
}

fn stand_still(world: &mut World) {
    pushes::drop_those_of_game(world);
    let _ = world.run_system_cached(placement::adopt_motions);
}
