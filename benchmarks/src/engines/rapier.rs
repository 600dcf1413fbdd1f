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
        let half = ball.radius;
        let shape =
            if scene.are_squares { Collider::cuboid(half, half) } else { Collider::ball(half) };
        let body = (RigidBody::Dynamic, shape, sleeping, surface(scene));
        world.spawn((body, at(ball.position), Velocity::linear(ball.velocity))).id()
    },
    set_density: |mut ball, density| _ = ball.insert(ColliderMassProperties::Density(density)),
    spawn_rod: |world, ball, end, length| {
        let other = end.unwrap_or_else(|point| world.spawn((RigidBody::Fixed, at(point))).id());
        // It has no rod. A lower limit on a rope changes nothing, and a stiff spring holds worse.
        let joint = RopeJoint::new(length);
        world.spawn((ImpulseJoint::new(other, joint), ChildOf(ball)));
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
