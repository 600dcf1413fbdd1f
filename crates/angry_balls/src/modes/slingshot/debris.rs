//! Splinters and sparks. They are ghosts, so they change nothing.

use super::wear::{Stuff, Wear};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

const SPLINTERS: usize = 9;

#[derive(Component, Clone, Copy, Reflect)]
#[require(Ghost)]
pub struct Debris;

pub fn sparks(commands: &mut Commands, centre: Vec2, color: Color, count: usize, speed: f32) {
    let mut rng = PhysicsRng::seeded(centre.x.to_bits().into());
    for _ in 0..count {
        commands.spawn((
            (
                Debris,
                Ball::new(rng.between(0.04, 0.09)),
                Transform::from_translation(centre.extend(0.0)),
            ),
            Velocity(rng.direction().as_vec2() * speed * rng.between(0.3, 1.0)),
            (AirDrag::linear(3.0), GravityScale(0.3), Lifespan::new(rng.between(0.4, 0.9))),
            Paint::glow(color),
        ));
    }
}

/// `size` is half the body's thickness, and `reach` half its length.
pub fn scatter(commands: &mut Commands, wear: &Wear, state: &BodyState, [size, reach]: [f32; 2]) {
    let centre = state.position().as_vec2();
    let color = wear.stuff.color();
    if wear.stuff == Stuff::Target {
        return sparks(commands, centre, color, 40, 8.0);
    }
    sparks(commands, centre, color.with_alpha(1.0), 8, 5.0);
    let mut rng = PhysicsRng::seeded(wear.seed);
    for _ in 0..SPLINTERS {
        let outward = rng.direction().as_vec2();
        let length = size.min(0.2) * rng.between(0.8, 1.8);
        let corners =
            [vec2(-1.0, -0.4), vec2(1.0, 0.0), vec2(-0.3, 0.6)].map(|corner| corner * length);
        let place = centre + outward * reach * rng.between(0.0, 0.6);
        commands.spawn((
            (Debris, Block::polygon(corners), Transform::from_translation(place.extend(-0.4))),
            Velocity(
                0.3 * state.velocity().as_vec2() + outward * rng.between(1.0, 4.0) + 2.0 * Vec2::Y,
            ),
            (
                Spin(rng.between(-12.0, 12.0)),
                Lifespan::new(rng.between(0.5, 0.9)),
                Paint::solid(color),
            ),
        ));
    }
}
