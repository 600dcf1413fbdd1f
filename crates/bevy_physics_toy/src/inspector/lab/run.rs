//! A run of the set-up: playing it, and going to any moment of it.

use super::{
    Lab,
    document::{self, Document},
    measuring::{free_body, points::Points, records::Records},
    set_up::{properties, things},
    sweep::{self, Sweep},
};
use crate::{
    inspector::keyframes::{Keyframes, replay},
    particles::CloudParticles,
    pipeline::PhysicsStats,
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick, stages::BeforeTick},
    snapshot::Snapshot,
};
use bevy::{platform::time::Instant, prelude::*};
use std::time::Duration;

/// A run stops here, since all of it is kept. It is over 18 minutes at 120 ticks a second.
const MOST_TICKS: u64 = 1 << 17;

/// A frame spends as long on catching up as the rest of it took, within these bounds.
const LEAST_BUDGET: Duration = Duration::from_millis(12);
const MOST_BUDGET: Duration = Duration::from_millis(100);

#[derive(Resource, Default)]
pub(super) struct Run {
    keyframes: Keyframes,
    /// The furthest tick that it has reached.
    pub end: u64,
    /// The tick to get to as fast as can be.
    goal: Option<Goal>,
    /// How long the last frame spent on that.
    spent: Duration,
    pub records: Records,
    /// Of the last run that had another set-up.
    pub earlier: Records,
    pub points: Points,
    /// Each slider's value in the set-up, by its symbol.
    pub settings: Vec<(String, f64)>,
}

#[derive(Clone, Copy)]
struct Goal {
    tick: u64,
    then_plays: bool,
}

pub(super) fn plugin(app: &mut App) {
    let is_open = resource_exists::<Run>;
    let before_step =
        free_body::note_forces.after(PhysicsSystems::Contacts).before(PhysicsSystems::Step);
    app.add_systems(BeforeTick, before_tick.run_if(is_open)).add_systems(
        PhysicsTick,
        (before_step, after_tick.after(PhysicsSystems::Observe)).run_if(is_open),
    );
}

pub(super) fn tick_seconds(world: &World) -> f64 {
    world.resource::<Time<Fixed>>().timestep().as_secs_f64()
}

/// The run's time. Bevy rounds a tick to nanoseconds, which would write 0.025 as 0.024999999.
pub(super) fn seconds(world: &World) -> f64 {
    let clock = world.resource::<PhysicsClock>();
    let hz = tick_seconds(world).recip();
    let is_whole = (hz / hz.round() - 1.0).abs() < 1e-6;
    if is_whole { clock.ticks() as f64 / hz.round() } else { clock.seconds() }
}

/// The tick at which a run stops.
pub(super) fn last_tick(world: &World) -> u64 {
    let seconds = world.resource::<Document>().sheet.seconds;
    seconds
        .map_or(MOST_TICKS, |seconds| (seconds / tick_seconds(world)).round() as u64)
        .clamp(1, MOST_TICKS)
}

/// The tick that it is at, or is on its way to.
pub(super) fn position(world: &World) -> u64 {
    let goal = world.resource::<Run>().goal;
    goal.map_or(world.resource::<PhysicsClock>().ticks(), |goal| goal.tick)
}

pub(super) fn is_playing(world: &World) -> bool {
    let goal = world.resource::<Run>().goal;
    world.contains_resource::<Sweep>()
        || goal.map_or(!world.resource::<PhysicsClock>().is_paused(), |goal| goal.then_plays)
}

pub(super) fn is_catching_up(world: &World) -> bool {
    world.resource::<Run>().goal.is_some()
}

/// Plays, from the start if the run is over; or pauses.
pub(super) fn set_playing(world: &mut World, plays: bool) {
    sweep::stop(world);
    document::commit(world);
    if plays && position(world) >= last_tick(world) {
        rewind(world);
    }
    match &mut world.resource_mut::<Run>().into_inner().goal {
        Some(goal) => goal.then_plays = plays,
        None => world.resource_mut::<PhysicsClock>().set_paused(!plays),
    }
}

/// Pauses at the set-up. What has been measured stays.
pub(super) fn rewind(world: &mut World) {
    world.resource_mut::<Run>().goal = None;
    world.resource_mut::<PhysicsClock>().set_paused(true);
    if world.resource::<PhysicsClock>().ticks() > 0 {
        document::restore_set_up(world);
    }
}

/// Pauses at this tick, as soon as the run can be got there.
pub(in crate::inspector) fn seek(world: &mut World, tick: u64) {
    sweep::stop(world);
    document::commit(world);
    hurry_to(world, tick, false);
}

pub(super) fn hurry_to(world: &mut World, tick: u64, then_plays: bool) {
    let tick = tick.min(last_tick(world));
    world.resource_mut::<PhysicsClock>().set_paused(true);
    world.resource_mut::<Run>().goal = Some(Goal { tick, then_plays });
}

/// Forgets the run, for the world at tick 0 is a new set-up.
pub(super) fn restart(world: &mut World) {
    let run = world.resource_mut::<Run>().into_inner();
    let records = std::mem::take(&mut run.records);
    if run.end > 0 {
        run.earlier = records;
    }
    run.keyframes = default();
    run.end = 0;
    run.goal = None;
    read_sliders(world);
}

/// Call it at tick 0.
pub(super) fn read_sliders(world: &mut World) {
    let sliders = world.resource::<Document>().sheet.sliders.iter();
    let values = sliders.filter_map(|slider| {
        Some((
            slider.symbol.clone(),
            properties::get(world, slider.sets, &things::all_named(world, &slider.of))?,
        ))
    });
    world.resource_mut::<Run>().settings = values.collect();
}

pub(super) fn restore(world: &mut World, snapshot: &Snapshot) {
    snapshot.restore(world);
    // A snapshot holds no cloud's particles, and those of another moment would mislead.
    world.query::<&mut CloudParticles>().iter_mut(world).for_each(|mut cloud| *cloud = default());
    world.resource_mut::<Run>().records.forget_entities();
}

/// Runs ticks toward the goal. If the sheet asks for what was not recorded, it runs them all again.
pub(super) fn catch_up(world: &mut World) {
    let Some(document) = world.get_resource::<Document>() else { return };
    if world.resource::<PhysicsClock>().ticks() == 0 {
        let is_ahead = document.is_world_ahead();
        read_sliders(world);
        if is_ahead {
            return;
        }
    }
    let sheet = &world.resource::<Document>().sheet;
    if !world.resource::<Run>().records.are_for(sheet) && !world.resource::<Lab>().is_dragging {
        let records = Records::new(sheet);
        let (tick, plays) =
            (position(world), is_playing(world) && !world.contains_resource::<Sweep>());
        rewind(world);
        read_sliders(world);
        let mut run = world.resource_mut::<Run>();
        run.keyframes = default();
        run.records = records;
        hurry_to(world, tick, plays);
    }
    let run = world.resource::<Run>();
    let Some(goal) = run.goal else { return };
    let rest_of_frame = world.resource::<Time<Real>>().delta().saturating_sub(run.spent);
    let start = Instant::now();
    let budget = rest_of_frame.clamp(LEAST_BUDGET, MOST_BUDGET);
    let furthest = run.end.min(last_tick(world));
    let has_arrived = (run.records.ticks() >= furthest
        || approach(world, furthest, start + budget))
        && approach(world, goal.tick, start + budget);
    let mut run = world.resource_mut::<Run>();
    run.spent = start.elapsed();
    if has_arrived {
        run.goal = None;
        world.resource_mut::<PhysicsClock>().set_paused(!goal.then_plays);
    }
}

/// Returns whether it got to the tick in time.
fn approach(world: &mut World, goal: u64, deadline: Instant) -> bool {
    let ticks = |world: &World| world.resource::<PhysicsClock>().ticks();
    let now = ticks(world);
    let keyframes = std::mem::take(&mut world.resource_mut::<Run>().keyframes);
    match keyframes.nearest(goal).filter(|&(kept, _)| kept <= goal) {
        Some((kept, snapshot)) if now > goal || now < kept => restore(world, snapshot),
        None if now > goal => document::restore_set_up(world),
        _ => {}
    }
    world.resource_mut::<Run>().keyframes = keyframes;
    let first = ticks(world);
    replay(world, |world| {
        ticks(world) < goal && (ticks(world) == first || Instant::now() < deadline)
    });
    ticks(world) == goal
}

fn before_tick(world: &mut World) {
    let now = world.resource::<PhysicsClock>().ticks();
    if now == 0 {
        // The game may have set the clock going in the middle of an edit.
        document::commit(world);
        if !world.contains_resource::<Sweep>() {
            document::capture_set_up(world);
        }
        let sheet = &world.resource::<Document>().sheet;
        if !world.resource::<Run>().records.are_for(sheet) {
            world.resource_mut::<Run>().records = Records::new(sheet);
        }
    }
    let tick_time = world.resource::<PhysicsStats>().tick_time;
    world.resource_scope(|world, mut run: Mut<Run>| {
        if now == 0 {
            run.records.begin(world);
        } else if run.keyframes.is_due(now, tick_time) {
            run.keyframes.add(world, false);
            run.keyframes.thin_out();
        }
    });
}

fn after_tick(world: &mut World) {
    let now = world.resource::<PhysicsClock>().ticks();
    let is_over = now >= last_tick(world);
    world.resource_scope(|world, mut run: Mut<Run>| {
        let run = &mut *run;
        run.end = run.end.max(now);
        run.records.add_tick(world);
        if is_over {
            run.points.add(world.resource(), &run.records, &run.settings);
        }
    });
    if is_over {
        world.resource_mut::<PhysicsClock>().set_paused(true);
    }
}
