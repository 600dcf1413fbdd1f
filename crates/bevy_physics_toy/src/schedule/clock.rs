//! Pause, single step and time scale.

use bevy::prelude::*;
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
        self.ticks = 0;
        self.elapsed = Duration::ZERO;
    }

    /// How far to draw between the last two ticks, from 0 to 1.
    pub fn blend(&self, fixed: &Time<Fixed>) -> f32 {
        if self.is_halted() || !self.is_fixed {
            return 1.0;
        }
        (self.credit + fixed.overstep_fraction() * self.speed.min(1.0)).min(1.0)
    }

    /// Counts a tick that is about to run.
    pub(crate) fn begin_tick(&mut self, tick: Duration) {
        self.ticks += 1;
        self.elapsed += tick;
        self.last_tick = Some(tick);
    }

    /// Call after each update of the schedule that holds the ticks. Says whether a run condition
    /// skipped them.
    pub(crate) fn end_update(&mut self) -> bool {
        self.is_held = !std::mem::take(&mut self.has_run);
        self.is_held
    }

    pub(crate) fn take_due_ticks(&mut self, tick: Duration) -> u32 {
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
