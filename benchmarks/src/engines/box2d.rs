//! Box2D 3, bare: it has no ECS to pay for. It uses AVX2, four substeps, and a worker for each core.
#![allow(unsafe_code, reason = "it is a C library")]

use super::Timed;
use crate::scenes::{Disc, End, Scene, TICK_HZ};
use bevy::math::{Vec2, vec2};
use boxdd_sys::ffi::*;
use std::time::{Duration, Instant};

/// Its manual's advice.
const SUBSTEPS: i32 = 4;

pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    scene: Scene,
}

fn vector(vector: Vec2) -> b2Vec2 {
    b2Vec2 { x: vector.x, y: vector.y }
}

impl Box2d {
    pub const NAME: &str = "Box2D";

    /// It does not replace balls.
    pub fn start(scene: &Scene) -> Self {
        // SAFETY: each definition starts from its default, and each id is used while its world lives.
        unsafe {
            let mut settings = b2DefaultWorldDef();
            settings.gravity = vector(scene.gravity);
            settings.enableSleep = scene.may_sleep;
            settings.workerCount = bevy::tasks::available_parallelism() as i32;
            let world = b2CreateWorld(&settings);
            let mut shape = b2DefaultShapeDef();
            shape.material.friction = scene.friction;
            shape.material.restitution = scene.restitution;
            for (centre, size) in scene.blocks() {
                let block = b2BodyDef { position: vector(centre), ..b2DefaultBodyDef() };
                let polygon = b2MakeBox(0.5 * size.x, 0.5 * size.y);
                b2CreatePolygonShape(b2CreateBody(world, &block), &shape, &polygon);
            }
            let add = |(index, ball): (usize, &Disc)| {
                let body = b2BodyDef {
                    type_: b2BodyType_b2_dynamicBody,
                    position: vector(ball.position),
                    linearVelocity: vector(ball.velocity),
                    ..b2DefaultBodyDef()
                };
                let body = b2CreateBody(world, &body);
                let load = scene.load.filter(|_| index + 1 == scene.balls.len());
                let shape = b2ShapeDef { density: load.unwrap_or(shape.density), ..shape };
                if scene.are_squares {
                    b2CreatePolygonShape(body, &shape, &b2MakeBox(ball.radius, ball.radius));
                } else {
                    let circle = b2Circle { center: vector(Vec2::ZERO), radius: ball.radius };
                    b2CreateCircleShape(body, &shape, &circle);
                }
                body
            };
            let bodies: Vec<_> = scene.balls.iter().enumerate().map(add).collect();
            for rod in &scene.rods {
                let mut joint = b2DefaultDistanceJointDef();
                joint.length = rod.span(&scene.balls);
                joint.base.bodyIdB = bodies[rod.ball];
                joint.base.bodyIdA = match rod.end {
                    End::Ball(other) => bodies[other],
                    End::Fixed(point) => b2CreateBody(
                        world,
                        &b2BodyDef { position: vector(point), ..b2DefaultBodyDef() },
                    ),
                };
                b2CreateDistanceJoint(world, &joint);
            }
            Self { world, bodies, scene: scene.clone() }
        }
    }
}

impl Timed for Box2d {
    fn ticks(&mut self, count: u32) -> Duration {
        let start = Instant::now();
        // SAFETY: the world lives until this is dropped.
        (0..count)
            .for_each(|_| unsafe { b2World_Step(self.world, 1.0 / TICK_HZ as f32, SUBSTEPS) });
        start.elapsed()
    }

    fn balls(&self) -> Vec<Disc> {
        let now = |(&body, ball): (&b2BodyId, &Disc)| {
            // SAFETY: no body is ever destroyed.
            let state = unsafe { [b2Body_GetPosition(body), b2Body_GetLinearVelocity(body)] };
            let [position, velocity] = state.map(|b2Vec2 { x, y }| vec2(x, y));
            Disc { position, velocity, ..*ball }
        };
        self.bodies.iter().zip(&self.scene.balls).map(now).collect()
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing else has its id.
        unsafe { b2DestroyWorld(self.world) }
    }
}
