//! Conveyor belts.

use crate::{
    common::ranges,
    components::coating::Coating,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Runs the surface of each wall that has a [`Belt`].
pub const BELTS: BehaviourId = BehaviourId::new("belts");

/// Has the surface of a wall, a chain or an arena run round it clockwise, at this many lengths a second.
/// So its top carries things to the right, as far as friction allows. The wall itself stays where it is.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Coating)]
pub struct Belt(pub f32);

pub(super) fn plugin(app: &mut App) {
    let behaviour =
        Behaviour::new(BELTS, PhysicsSystems::Forces, "Carries things along a wall, by friction.")
            .only_with::<Belt>()
            .with_parameter(Parameter::of_components::<Belt, (), f32>(
                "speed",
                ranges::ANY,
                |belt| Some(&mut belt.0),
            ));
    app.keep_component::<Belt>().add_behaviour(behaviour, run_belts);
}

fn run_belts(mut walls: Query<(&Belt, &mut Coating)>) {
    for (belt, mut coating) in &mut walls {
        coating.bypass_change_detection().asked.belt = belt.0;
    }
}
