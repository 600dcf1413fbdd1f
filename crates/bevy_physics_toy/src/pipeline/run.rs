//! Runs the ticks that are due, from the schedule that the game chose.

use super::{PhysicsStats, blocks, delivery, placement, pushes, stats, wall_placement};
use crate::{
    components::{show_spin, swipe},
    registry::Behaviours,
    schedule::{PhysicsClock, PhysicsTick, RunPhysics, stages::BeforeTick},
};
use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    platform::time::Instant,
    prelude::*,
};
use std::time::Duration;

/// Has `host` run the ticks. Between those of a fixed schedule, drawing is interpolated.
pub(crate) fn run_from(app: &mut App, host: InternedScheduleLabel) {
    let fixed = [
        FixedFirst.intern(),
        FixedPreUpdate.intern(),
        FixedUpdate.intern(),
        FixedPostUpdate.intern(),
        FixedLast.intern(),
    ];
    let is_fixed = fixed.contains(&host);
    app.insert_resource(PhysicsClock::new(is_fixed));
    // A game cannot name it to order against, and bevy_ggrs refuses a schedule with an ambiguity.
    app.add_systems(host, notice_skipping.after(RunPhysics).ambiguous_with_all());
    delivery::run_from(app, is_fixed);
    let show_balls = || {
        (placement::carry_parked, placement::show_all_true_positions, blocks::show_true_places)
            .chain()
    };
    if !is_fixed {
        let run = (show_balls(), run_due_ticks, show_balls());
        app.add_systems(host, run.chain().in_set(RunPhysics));
        return;
    }
    // Walls come first, since a ball may be the child of one.
    let show = (wall_placement::show_true_poses, show_balls()).chain();
    let interpolate = (
        wall_placement::interpolate_poses,
        placement::interpolate_positions,
        blocks::interpolate_places,
        show_spin::interpolate_turns,
    );
    app.add_plugins(swipe::plugin)
        .add_systems(FixedFirst, show.before(RunPhysics))
        .add_systems(host, run_due_ticks.in_set(RunPhysics))
        .add_systems(
            RunFixedMainLoop,
            interpolate.chain().in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        );
}

fn run_due_ticks(world: &mut World) {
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
        let is_paused = clock.is_paused();
        let is_steady = !is_paused && clock.speed() == 1.0;
        if is_paused || count + 1 == due {
            return pushes::note_leftovers(world, is_steady);
        }
    }
}

pub(crate) fn run_tick(world: &mut World, tick: Duration) {
    // The game may have removed them.
    world.init_resource::<Behaviours>();
    world.init_resource::<PhysicsStats>();
    // Only the inspector adds it.
    let _ = world.try_run_schedule(BeforeTick);
    world.get_resource_or_init::<PhysicsClock>().begin_tick(tick);
    let start = Instant::now();
    world.run_schedule(PhysicsTick);
    world.get_resource_or_init::<PhysicsStats>().tick_time = start.elapsed();
    stats::measure(world);
}

/// Runs after [`RunPhysics`](crate::RunPhysics), even if a run condition has skipped that.
fn notice_skipping(world: &mut World) {
    let mut clock = world.get_resource_or_init::<PhysicsClock>();
    if clock.bypass_change_detection().end_update() {
        stand_still(world);
    }
}

fn stand_still(world: &mut World) {
    pushes::drop_those_of_game(world);
    let _ = world.run_system_cached(placement::adopt_motions);
}
