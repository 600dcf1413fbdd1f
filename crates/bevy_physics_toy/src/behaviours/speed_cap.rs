//! A top speed.

use crate::{
    common::ranges,
    components::{Parked, Steering},
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Slows each ball to its [`SpeedCap`] before and after every step.
pub const SPEED_CAP: BehaviourId = BehaviourId::new("speed-cap");

/// A ball's top speed, in lengths a second. Within a tick, forces and impacts can pass it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct SpeedCap(#[reflect(@ranges::NOT_NEGATIVE)] pub f32);

impl Default for SpeedCap {
    fn default() -> Self {
        Self(10.0)
    }
}

pub(super) fn plugin(app: &mut App) {
    let in_stage = |stage| Behaviour::new(SPEED_CAP, stage, "Holds balls to a top speed.");
    let top_speed =
        Parameter::of_components::<SpeedCap, (), f32>("top speed", ranges::NOT_NEGATIVE, |cap| {
            Some(&mut cap.0)
        });
    let before = in_stage(PhysicsSystems::Launch).only_with::<SpeedCap>().with_parameter(top_speed);
    app.keep_component::<SpeedCap>()
        .add_behaviour(before, cap_speeds)
        .add_behaviour(in_stage(PhysicsSystems::Report), cap_speeds);
}

fn cap_speeds(mut balls: Query<(Steering, &SpeedCap), Without<Parked>>) {
    for (mut ball, cap) in &mut balls {
        let velocity = ball.velocity();
        let cap = f64::from(cap.0.max(0.0));
        if velocity.is_finite() && velocity.length() > cap {
            ball.set_velocity(velocity * (cap / velocity.length()));
        }
    }
}
