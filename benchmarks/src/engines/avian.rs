//! Avian, at its default solver settings, with sleeping off.

use super::{Engine, at};
use crate::scenes::{RADIUS, Scene, State};
use avian2d::prelude::*;
use bevy::prelude::*;

pub const ENGINE: Engine = Engine {
    name: "Avian 0.7",
    add_plugins: |app| {
        app.add_plugins(PhysicsPlugins::default());
    },
    spawn,
    state: |ball| {
        Some(State {
            position: ball.get::<Position>()?.0,
            velocity: ball.get::<LinearVelocity>()?.0,
        })
    },
};

fn spawn(world: &mut World, scene: &Scene) -> Vec<Entity> {
    let surface = (Restitution::new(scene.restitution), Friction::new(scene.friction));
    world.insert_resource(Gravity(scene.gravity));
    for (centre, size) in scene.blocks() {
        world.spawn((RigidBody::Static, Collider::rectangle(size.x, size.y), at(centre), surface));
    }
    let ball = |ball: &State| {
        let body = (RigidBody::Dynamic, Collider::circle(RADIUS), SleepingDisabled);
        world.spawn((body, at(ball.position), LinearVelocity(ball.velocity), surface)).id()
    };
    scene.balls.iter().map(ball).collect()
}
