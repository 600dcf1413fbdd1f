//! A game's chance, which its seed and its count of shots fix.

use bevy::math::DVec2;
use bevy_physics_toy::PhysicsRng;
use rand::RngExt;

pub(crate) fn for_shot(seed: u64, shot: u32) -> PhysicsRng {
    PhysicsRng::seeded(seed ^ (u64::from(shot) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// Close to a normal variate with a deviation of 1.
pub(crate) fn wobble(rng: &mut PhysicsRng) -> f64 {
    (0..3).map(|_| rng.random_range(-1.0..1.0)).sum()
}

/// The same bits on every platform, unlike `DVec2::from_angle`.
pub(crate) fn turned(direction: DVec2, radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin).rotate(direction)
}
