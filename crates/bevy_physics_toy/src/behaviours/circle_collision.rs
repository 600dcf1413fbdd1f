//! Collisions between balls.

use super::Sensor;
use crate::{
    AddBehaviour, Ball, Behaviour, BehaviourId, Formulas, KeepState, Parameter, PhysicsSystems,
    Surface,
};
use bevy::prelude::*;

/// Has every ball collide with every other, unless either is a [`Ghost`] or a [`Sensor`], or their
/// [`Layers`](crate::Layers) do not meet.
///
/// The step finds the pairs and resolves them together with the walls, since two resolvers in a row
/// would push balls through walls.
pub const CIRCLE_COLLISION: BehaviourId = BehaviourId::new("circle-collision");

/// A ball that passes through other balls, though walls still stop it; or a wall that stops none.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Ghost;

/// How a ball has been handed in for the coming step, which clears it.
#[derive(Component, Default)]
pub(crate) struct Collides {
    pub solid: bool,
    pub mirrors: bool,
    pub senses: bool,
    /// Whether it meets balls across the join of its [`Wrap`](super::Wrap).
    pub wraps: bool,
    /// The number of the arena that holds it.
    pub room: u16,
    /// How many balls the last step took in before it.
    pub added_after: u32,
}

pub(super) fn plugin(app: &mut App) {
    let of_balls = Parameter::of_components::<Surface, (With<Ball>, Without<Ghost>), f32>;
    let summary = "Bounces balls off each other. A ball brings these values to walls too.";
    let behaviour = Behaviour::new(CIRCLE_COLLISION, PhysicsSystems::Contacts, summary)
        .with_parameter(of_balls("restitution", 0.0..=1.0, |surface| {
            Some(&mut surface.restitution)
        }))
        .with_parameter(of_balls("friction", 0.0..=1.0, |surface| Some(&mut surface.friction)));
    app.keep_component::<Ghost>().add_behaviour(behaviour.with_forecast(foretell), hand_in_balls);
}

type Solid = (Without<Ghost>, Without<Sensor>);

fn hand_in_balls(mut balls: Query<&mut Collides, Solid>) {
    balls.iter_mut().for_each(|mut collides| collides.bypass_change_detection().solid = true);
}

fn foretell(world: &mut World, formulas: &mut Formulas) {
    let mut solid = world.query_filtered::<(), Solid>();
    for ball in formulas.balls_mut() {
        ball.fixed.solid = solid.get(world, ball.entity).is_ok();
    }
}
