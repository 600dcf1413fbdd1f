//! bevy_physics_toy, with every behaviour on.

use super::{Engine, at};
use crate::scenes::{RADIUS, Scene, State};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

pub const ENGINE: Engine = Engine {
    name: "bevy_physics_toy",
    add_plugins: |app| {
        app.add_plugins(PhysicsToyPlugin::default());
    },
    spawn,
    state: |ball| {
        let state = ball.get::<BodyState>()?;
        Some(State { position: state.position().as_vec2(), velocity: state.velocity().as_vec2() })
    },
};

fn spawn(world: &mut World, scene: &Scene) -> Vec<Entity> {
    let surface = Surface::new(scene.restitution, scene.friction);
    world.insert_resource(Gravity(scene.gravity));
    world.spawn(Arena::new(Rect::from_corners(Vec2::ZERO, scene.size), surface));
    let ball =
        |ball: &State| (Ball::new(RADIUS), at(ball.position), Velocity(ball.velocity), surface);
    world.spawn_batch(scene.balls.iter().map(ball)).collect()
}
