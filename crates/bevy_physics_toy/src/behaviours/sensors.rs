//! Regions that report the balls that pass.

use super::circle_collision::Collides;
use crate::{
    AddBehaviour, Behaviour, BehaviourId, Formulas, KeepState, PhysicsSystems,
    fixture::{self, Sensing},
};
use bevy::prelude::*;

/// Has each [`Sensor`] send [`SensorEntered`](crate::SensorEntered) and
/// [`SensorExited`](crate::SensorExited).
pub const SENSORS: BehaviourId = BehaviourId::new("sensors");

/// Makes a [`Wall`](super::Wall), a [`Chain`](super::Chain) or a [`Ball`](crate::Ball) let balls
/// through, and report them, however fast they pass. Sensors do not sense each other.
///
/// A chain senses all that is inside its closed lines. A ball is still stopped by walls.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Sensor;

pub(super) fn plugin(app: &mut App) {
    let summary = "Reports the balls that enter and leave a region.";
    let behaviour = Behaviour::new(SENSORS, PhysicsSystems::Contacts, summary)
        .only_with::<Sensor>()
        .with_forecast(foretell);
    app.keep_component::<Sensor>()
        .add_behaviour(behaviour, fixture::hand_in::<Sensing>.pipe(hand_in_balls));
}

fn hand_in_balls(mut balls: Query<&mut Collides, With<Sensor>>) {
    balls.iter_mut().for_each(|mut collides| collides.senses = true);
}

fn foretell(world: &mut World, formulas: &mut Formulas) {
    formulas.add_fixtures::<Sensing>(world);
    for ball in formulas.balls_mut() {
        ball.fixed.senses = world.get::<Sensor>(ball.entity).is_some();
    }
}
