//! The stages of a tick.

use crate::{PhysicsClock, clock, delivery, placement, pose, show_spin, swipe};
use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

/// One tick of the simulation. `Res<Time>` gives its length.
///
/// It runs once in each [`RunPhysics`] at full speed, and as [`PhysicsClock`](crate::PhysicsClock) says
/// otherwise.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhysicsTick;

/// The stages of [`PhysicsTick`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Takes in new balls.
    Prepare,
    /// Spawns bodies and sets velocities: cue shots, fireworks, emitters and the like.
    Launch,
    /// Adds to each ball's [`Forces`](crate::Forces).
    Forces,
    /// Says which walls and balls take part in collisions.
    Contacts,
    /// Moves the balls, and resolves all collisions on one timeline. It has no switch.
    Step,
    /// Sends messages, ages particles, and holds balls to their limits.
    Report,
    /// Runs the observers of hits, contacts and sensors, and applies their commands.
    Observe,
}

/// Runs the ticks that are due, in the schedule that the plugin was given. Order your own systems
/// there before or after it. A run condition on it acts as a pause does.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RunPhysics;

pub(crate) fn plugin(app: &mut App) {
    use PhysicsSystems::{Contacts, Forces, Launch, Observe, Prepare, Report, Step};
    app.edit_schedule(PhysicsTick, |schedule| {
        // The stages run one after another, so threads would only add their overhead.
        schedule
            .set_executor(SingleThreadedExecutor::new())
            .configure_sets((Prepare, Launch, Forces, Contacts, Step, Report, Observe).chain());
    });
}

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
    app.add_systems(host, clock::notice_skipping.after(RunPhysics).ambiguous_with_all());
    delivery::run_from(app, is_fixed);
    let show_balls = || (placement::carry_parked, placement::show_all_true_positions).chain();
    if !is_fixed {
        let run = (show_balls(), clock::run_due_ticks, show_balls());
        app.add_systems(host, run.chain().in_set(RunPhysics));
        return;
    }
    // Walls come first, since a ball may be the child of one.
    let show = (pose::show_true_poses, show_balls()).chain();
    let interpolate =
        (pose::interpolate_poses, placement::interpolate_positions, show_spin::interpolate_turns);
    app.add_plugins(swipe::plugin)
        .add_systems(FixedFirst, show.before(RunPhysics))
        .add_systems(host, clock::run_due_ticks.in_set(RunPhysics))
        .add_systems(
            RunFixedMainLoop,
            interpolate.chain().in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        );
}
