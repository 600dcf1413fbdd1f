//! Still piles cost next to nothing.

use crate::{
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
};
use bevy::prelude::*;

/// Stops a pile, and leaves it out of the step, once all its balls have been slower than 0.2 radii
/// a second for half a second. A lone ball, or a few, must be dead still, so a slow one rolls on.
///
/// A pile wakes in the very tick in which a ball or a moving wall comes near, or anything changes
/// about its balls, their forces or the walls that they touch. A game never has to wake one.
pub const SLEEP: BehaviourId = BehaviourId::new("sleep");

pub(super) fn plugin(app: &mut App) {
    let summary = "Leaves still piles out of the step until something disturbs them.";
    let behaviour = Behaviour::new(SLEEP, PhysicsSystems::Contacts, summary);
    app.add_behaviour(behaviour, allow_sleep);
}

fn allow_sleep(mut simulation: ResMut<Simulation>) {
    simulation.asked.may_sleep = true;
}
