//! What stops a rolling ball.

use crate::{
    common::ranges,
    components::coating::Coating,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Resists rolling wherever either side of a resting contact has a [`RollingResistance`].
pub const ROLLING_RESISTANCE: BehaviourId = BehaviourId::new("rolling-resistance");

/// On a ball, a block, a wall, a chain or an arena: the torque against rolling there is up to this × R × N,
/// where R is the radius that rolls and N the normal force. A pair uses the higher of two.
///
/// It brings a ball to a true stop, and holds it on a slope that is gentler than this.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Coating)]
pub struct RollingResistance(#[reflect(@ranges::NOT_NEGATIVE)] pub f32);

pub(super) fn plugin(app: &mut App) {
    let summary = "Slows whatever rolls, until it stops.";
    let behaviour = Behaviour::new(ROLLING_RESISTANCE, PhysicsSystems::Forces, summary)
        .only_with::<RollingResistance>()
        .with_parameter(Parameter::of_components::<RollingResistance, (), f32>(
            "coefficient",
            0.0..=0.5,
            |resistance| Some(&mut resistance.0),
        ));
    app.keep_component::<RollingResistance>().add_behaviour(behaviour, resist_rolling);
}

fn resist_rolling(mut surfaces: Query<(&RollingResistance, &mut Coating)>) {
    for (resistance, mut coating) in &mut surfaces {
        coating.bypass_change_detection().asked.rolling_resistance = resistance.0;
    }
}
