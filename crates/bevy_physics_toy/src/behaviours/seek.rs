//! Acceleration toward a point.

use crate::{
    common::ranges,
    components::{BodyState, Forces},
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Accelerates each ball that has a [`Seek`] straight at its target.
pub const SEEK: BehaviourId = BehaviourId::new("seek");

/// A pull of the same strength at any distance. Add a [`SpeedCap`](super::SpeedCap) for a top speed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Seek {
    /// In world space.
    pub target: Vec2,
    /// Lengths a second squared. Less than zero flees.
    pub acceleration: f32,
}

pub(super) fn plugin(app: &mut App) {
    let behaviour = Behaviour::new(SEEK, PhysicsSystems::Forces, "Pulls balls toward a target.")
        .only_with::<Seek>()
        .with_parameter(Parameter::of_components::<Seek, (), f32>(
            "acceleration",
            ranges::ANY,
            |seek| Some(&mut seek.acceleration),
        ));
    app.keep_component::<Seek>().add_behaviour(behaviour, pull_toward_targets);
}

fn pull_toward_targets(mut balls: Query<(&mut Forces, &Seek, &BodyState)>) {
    for (mut forces, seek, state) in &mut balls {
        let toward = (seek.target.as_dvec2() - state.position()).normalize_or_zero();
        forces.acceleration += toward.as_vec2() * seek.acceleration;
    }
}
