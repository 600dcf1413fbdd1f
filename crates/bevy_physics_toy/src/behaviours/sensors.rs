//! Regions that report the balls that pass.

use crate::{
    components::{Sensor, contact::InSolver},
    pipeline::fixture::{self, Sensing},
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Has each [`Sensor`] send [`SensorEntered`](crate::SensorEntered) and
/// [`SensorExited`](crate::SensorExited).
pub const SENSORS: BehaviourId = BehaviourId::new("sensors");

pub(super) fn plugin(app: &mut App) {
    let summary = "Reports the balls that enter and leave a region.";
    let behaviour =
        Behaviour::new(SENSORS, PhysicsSystems::Contacts, summary).only_with::<Sensor>();
    app.keep_component::<Sensor>()
        .add_behaviour(behaviour, fixture::hand_in::<Sensing>.pipe(hand_in_balls));
}

fn hand_in_balls(mut balls: Query<&mut InSolver, With<Sensor>>) {
    balls.iter_mut().for_each(|mut ball| ball.asked.senses = true);
}
