//! The patterns that a rocket's sparks make.

use crate::{common::angles::unit_vector, state::PhysicsRng};
use bevy::prelude::*;
use std::f64::consts::TAU;

/// The pattern of a [`Rocket`](crate::behaviours::Rocket)'s sparks, or an [`Effect`](super::Effect)'s. Each burst is turned by a random angle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
#[type_path = "bevy_physics_toy::behaviours::burst"]
pub enum Burst {
    /// Random directions in space, seen from the front: a bright rim and a sparse middle.
    #[default]
    Sphere,
    /// A sphere round a smaller one of another colour.
    Double,
    /// A circle, seen at a slant.
    Ring,
    /// A star with five points.
    Star,
}

impl Burst {
    /// One spark's velocity as a share of the fastest, and whether it has the second colour.
    pub(crate) fn spark(self, index: usize, count: usize, rng: &mut PhysicsRng) -> (Vec2, bool) {
        let round = index as f64 / count as f64;
        let at = |turns: f64| unit_vector(TAU * turns).as_vec2();
        match self {
            Self::Double if index.is_multiple_of(3) => (0.45 * on_sphere(rng), true),
            Self::Sphere | Self::Double => (on_sphere(rng), false),
            Self::Ring => (at(round) * vec2(1.0, 0.45) * rng.between(0.95, 1.0), false),
            Self::Star => {
                let corner = |n: f64| at(n / 10.0) * if n % 2.0 == 0.0 { 1.0 } else { 0.42 };
                let edge = (10.0 * round).floor();
                (corner(edge).lerp(corner(edge + 1.0), (10.0 * round - edge) as f32), false)
            }
        }
    }
}

fn on_sphere(rng: &mut PhysicsRng) -> Vec2 {
    let depth = rng.between(0.0, 1.0);
    rng.direction().as_vec2() * (1.0 - depth * depth).sqrt()
}
