//! Rapier, with a fixed timestep.

use super::{Engine, at};
use crate::scenes::{Scene, TICK_HZ};
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

pub const ENGINE: Engine = Engine {
    name: "Rapier",
    add_plugins: |app, tuning| {
        let (dt, substeps) = (1.0 / TICK_HZ as f32, tuning.substeps as usize);
        let plugin =
            RapierPhysicsPlugin::<NoUserData>::default().with_length_unit(tuning.length_unit);
        app.insert_resource(TimestepMode::Fixed { dt, substeps })
            .add_plugins(plugin.in_fixed_schedule());
    },
    set_stage: |world, scene| {
        let mut configurations = world.query::<&mut RapierConfiguration>();
        configurations.single_mut(world).expect("Rapier makes one context at start-up").gravity =
            scene.gravity;
        for (centre, size) in scene.blocks() {
            let block = (RigidBody::Fixed, Collider::cuboid(0.5 * size.x, 0.5 * size.y));
            world.spawn((block, at(centre), surface(scene)));
        }
    },
    spawn_ball: |world, scene, ball| {
        let sleeping = if scene.may_sleep { Sleeping::default() } else { Sleeping::disabled() };
        let body = (RigidBody::Dynamic, Collider::ball(ball.radius), sleeping, surface(scene));
        world.spawn((body, at(ball.position), Velocity::linear(ball.velocity))).id()
    },
    sweep: |mut ball| {
        ball.insert(Ccd::enabled());
    },
    state: |ball| {
        Some((ball.get::<Transform>()?.translation.truncate(), ball.get::<Velocity>()?.linear))
    },
};

fn surface(scene: &Scene) -> impl Bundle {
    (Restitution::coefficient(scene.restitution), Friction::coefficient(scene.friction))
}
