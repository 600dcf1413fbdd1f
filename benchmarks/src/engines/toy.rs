//! bevy_physics_toy, with every behaviour on, but for sleep where the scene says.

use super::{Engine, at};
use crate::scenes::Scene;
use bevy::math::Vec2;
use bevy_physics_toy::prelude::*;

pub const ENGINE: Engine = Engine {
    name: "ours",
    add_plugins: |app, _| {
        app.add_plugins(PhysicsToyPlugin::default());
    },
    set_stage: |world, scene| {
        world.insert_resource(Gravity(scene.gravity));
        let mut behaviours = world.resource_mut::<Behaviours>();
        behaviours.set_enabled(SLEEP, scene.may_sleep).expect("sleep is built in");
        for (centre, size) in scene.blocks() {
            world.spawn((Wall::rectangle(size), at(centre), surface(scene)));
        }
    },
    spawn_ball: |world, scene, ball| {
        let body = (surface(scene), at(ball.position), Velocity(ball.velocity));
        if scene.are_squares {
            world.spawn((body, Block::rectangle(Vec2::splat(2.0 * ball.radius)))).id()
        } else {
            world.spawn((body, Ball::new(ball.radius))).id()
        }
    },
    set_density: |mut ball, density| {
        let area = ball.get::<Ball>().expect("it is a ball").mass(None) as f32;
        ball.insert(Mass(density * area));
    },
    spawn_rod: |world, ball, end, length| {
        world.spawn(
            Joint::rod(ball, end.map_or_else(JointEnd::from, JointEnd::from)).with_length(length),
        );
    },
    sweep: |_| {},
    state: |ball| {
        let state = ball.get::<BodyState>()?;
        Some((state.position().as_vec2(), state.velocity().as_vec2()))
    },
};

fn surface(scene: &Scene) -> Surface {
    Surface::new(scene.restitution, scene.friction)
}
