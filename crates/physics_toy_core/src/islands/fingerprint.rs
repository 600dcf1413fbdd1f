//! One number for all that a sleeping ball's balance depends on. If it changes, the ball wakes.
//!
//! It has no ids in it, so it holds in a restored snapshot or a saved scene.

use crate::{
    bodies::{Body, Forces, Surface, WallSet},
    contacts::Pair,
};

/// The gap, in radii, within which a ball or a still wall counts. All that touch are within it.
const CLOSE: f64 = 0.02;

/// The fingerprint of each of these balls, given their pairs.
pub(super) fn of_all(bodies: &[Body], pairs: &[Pair], walls: &WallSet) -> Vec<u64> {
    let mut fingerprints: Vec<_> = bodies.iter().map(of_body).collect();
    for pair in pairs {
        let fingerprint = if pair.is_wall {
            of_wall(pair, &bodies[pair.ball as usize], walls)
        } else {
            u64::from(pair.offset_if_within(bodies, |radii| CLOSE * radii).is_some())
        };
        for ball in pair.balls() {
            fingerprints[ball as usize] = fingerprints[ball as usize].wrapping_add(fingerprint);
        }
    }
    fingerprints
}

fn of_body(body: &Body) -> u64 {
    let Forces { acceleration, linear_drag, quadratic_drag } = body.forces;
    let Surface { restitution, friction, .. } = body.surface;
    mix([
        body.position.to_array(),
        body.motion.velocity.to_array(),
        [body.motion.rim_speed, body.motion.inverse_mass],
        [body.radius, body.solid.into()],
        acceleration.to_array(),
        [linear_drag, quadratic_drag],
        [restitution, friction],
        [body.layers.member.into(), body.layers.mask.into()],
    ]) ^ of_rule(body.surface)
}

fn of_wall(pair: &Pair, body: &Body, walls: &WallSet) -> u64 {
    let wall = &walls[pair.other];
    let nearest = walls.nearest(pair.other, body.position, 0.0);
    if wall.motion.is_none() && nearest.distance > body.radius * (1.0 + CLOSE) {
        return 0;
    }
    mix([
        nearest.normal.to_array(),
        [nearest.distance, wall.surface.friction],
        nearest.velocity.to_array(),
        wall.one_way.unwrap_or_default().to_array(),
    ]) ^ of_rule(wall.surface)
}

/// Zero if there is none, so that the fingerprints in stored scenes hold.
fn of_rule(surface: Surface) -> u64 {
    surface.friction_rule.map_or(0, |rule| mix([[f64::from(rule as u8), 0.0]]))
}

fn mix<const N: usize>(numbers: [[f64; 2]; N]) -> u64 {
    const ODD_NOISE: u64 = 0x9e37_79b9_7f4a_7c15;
    numbers.as_flattened().iter().fold(ODD_NOISE, |fingerprint, number| {
        // The sum turns −0 into 0.
        let mixed = (fingerprint ^ (number + 0.0).to_bits()).wrapping_mul(ODD_NOISE);
        mixed ^ (mixed >> 29)
    })
}
