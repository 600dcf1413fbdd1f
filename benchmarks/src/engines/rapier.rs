//! Rapier, at its default solver settings, with a fixed timestep and sleeping off.

use super::{Engine, at};
use crate::scenes::{RADIUS, Scene, State, TICK_HZ};
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

pub const ENGINE: Engine = Engine {
    name: "Rapier (bevy_rapier2d 0.36)",
    add_plugins: |app| {
        app.insert_resource(TimestepMode::Fixed { dt: 1.0 / TICK_HZ as f32, substeps: 1 })
            .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule());
    },
    spawn,
    state: |ball| {
        let position = ball.get::<Transform>()?.translation.truncate();
        Some(State { position, velocity: ball.get::<Velocity>()?.linear })
    },
};

fn spawn(world: &mut World, scene: &Scene) -> Vec<Entity> {
    let surface =
        (Restitution::coefficient(scene.restitution), Friction::coefficient(scene.friction));
    let mut configurations = world.query::<&mut RapierConfiguration>();
    configurations.single_mut(world).expect("Rapier makes one context at start-up").gravity =
        scene.gravity;
    for (centre, size) in scene.blocks() {
        world.spawn((
            RigidBody::Fixed,
            Collider::cuboid(0.5 * size.x, 0.5 * size.y),
            at(centre),
            surface,
        ));
    }
    let ball = |ball: &State| {
        let body = (RigidBody::Dynamic, Collider::ball(RADIUS), Sleeping::disabled());
        world.spawn((body, at(ball.position), Velocity::linear(ball.velocity), surface)).id()
    };
    scene.balls.iter().map(ball).collect()
}
