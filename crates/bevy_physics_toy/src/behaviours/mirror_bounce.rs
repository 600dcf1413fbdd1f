//! The simple bounce of many first sketches.

use crate::{
    components::contact::InSolver,
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Has two balls that are both [`Mirrors`] keep their speeds when they collide. Each that is heading
/// into the other bounces as if off a wall. That keeps energy, but not momentum.
pub const MIRROR_BOUNCE: BehaviourId = BehaviourId::new("mirror-bounce");

/// A ball that follows [`MIRROR_BOUNCE`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Mirrors;

pub(super) fn plugin(app: &mut App) {
    let summary = "The simple rule: colliding balls keep their speeds and mirror their headings.";
    let behaviour = Behaviour::new(MIRROR_BOUNCE, PhysicsSystems::Contacts, summary);
    app.keep_component::<Mirrors>().add_behaviour(behaviour.only_with::<Mirrors>(), mark_mirrors);
}

fn mark_mirrors(mut balls: Query<&mut InSolver, With<Mirrors>>) {
    balls.iter_mut().for_each(|mut ball| ball.asked.mirrors = true);
}
