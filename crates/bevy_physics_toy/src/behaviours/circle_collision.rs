//! Collisions between balls.

use crate::{
    components::{Ball, Ghost, Sensor, Surface, contact::InSolver},
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Has every ball collide with every other, unless either is a [`Ghost`] or a [`Sensor`], or their
/// [`Layers`](crate::Layers) do not meet.
///
/// The step finds the pairs and resolves them together with the walls, since two resolvers in a row
/// would push balls through walls.
pub const CIRCLE_COLLISION: BehaviourId = BehaviourId::new("circle-collision");

pub(super) fn plugin(app: &mut App) {
    let of_balls = Parameter::of_components::<Surface, (With<Ball>, Without<Ghost>), f32>;
    let summary = "Bounces balls off each other. A ball brings these values to walls too.";
    let behaviour = Behaviour::new(CIRCLE_COLLISION, PhysicsSystems::Contacts, summary)
        .with_parameter(of_balls("restitution", 0.0..=1.0, |surface| {
            Some(&mut surface.restitution)
        }))
        .with_parameter(of_balls("friction", 0.0..=1.0, |surface| Some(&mut surface.friction)));
    app.keep_component::<Ghost>().add_behaviour(behaviour, let_balls_collide);
}

fn let_balls_collide(
    mut simulation: ResMut<Simulation>,
    mut ghosts: Query<&mut InSolver, Or<(With<Ghost>, With<Sensor>)>>,
) {
    simulation.asked.balls_collide = true;
    ghosts.iter_mut().for_each(|mut ball| ball.asked.is_ghost = true);
}
