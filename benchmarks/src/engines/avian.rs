//! Avian.

use super::{Engine, at};
use crate::scenes::Scene;
use avian2d::prelude::*;
use bevy::prelude::*;

pub const ENGINE: Engine = Engine {
    name: "Avian",
    add_plugins: |app, tuning| {
        app.add_plugins(PhysicsPlugins::default().with_length_unit(tuning.length_unit));
        app.world_mut().resource_mut::<SubstepCount>().0 *= tuning.substeps;
    },
    set_stage: |world, scene| {
        world.insert_resource(Gravity(scene.gravity));
        for (centre, size) in scene.blocks() {
            let block = (RigidBody::Static, Collider::rectangle(size.x, size.y));
            world.spawn((block, at(centre), surface(scene)));
        }
    },
    spawn_ball: |world, scene, ball| {
        let side = 2.0 * ball.radius;
        let shape = if scene.are_squares {
            Collider::rectangle(side, side)
        } else {
            Collider::circle(ball.radius)
        };
        let body = (RigidBody::Dynamic, shape, surface(scene));
        let ball = (body, at(ball.position), LinearVelocity(ball.velocity));
        if scene.may_sleep { world.spawn(ball) } else { world.spawn((ball, SleepingDisabled)) }.id()
    },
    set_density: |mut ball, density| _ = ball.insert(ColliderDensity(density)),
    spawn_rod: |world, ball, end, length| {
        let other = end.unwrap_or_else(|point| world.spawn((RigidBody::Static, at(point))).id());
        world.spawn(DistanceJoint::new(other, ball).with_limits(length, length));
    },
    sweep: |mut ball| {
        ball.insert((SweptCcd::default(), SpeculativeMargin::ZERO));
    },
    state: |ball| Some((ball.get::<Position>()?.0, ball.get::<LinearVelocity>()?.0)),
};

fn surface(scene: &Scene) -> impl Bundle {
    (Restitution::new(scene.restitution), Friction::new(scene.friction))
}
