//! The stages of a tick.

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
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

/// Runs before each tick, and is not counted in its time.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BeforeTick;
