//! What a real stick does to a ball: speed, spin, squirt and miscues.

use crate::common::ranges;
use bevy::{math::DVec2, prelude::*};

/// A ball's mass over that of the end of the stick, which gives way sideways.
const END_MASS_RATIO: f64 = 30.0;

/// A tip that slips pushes along a line this far from the ball's centre, in radii.
const SLIPPING_OFFSET: f64 = 0.1;

/// Where a level stick's elastic tip meets a ball, and what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Default)]
#[type_path = "bevy_physics_toy::behaviours::stroke"]
pub struct Tip {
    /// Right of and above the ball's centre as the player sees it, in radii.
    #[reflect(@-1.0..=1.0_f32)]
    pub offset: Vec2,
    /// The stick's mass. The default is a pool cue's, 0.567 kg.
    #[reflect(@ranges::POSITIVE)]
    pub mass: f32,
}

impl Default for Tip {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl Tip {
    /// The furthest from the centre that the tip grips, in radii.
    pub const GRIP: f32 = 0.5;

    /// A pool cue's tip at this offset.
    pub const fn at(offset: Vec2) -> Self {
        Self { offset, mass: 0.567 }
    }

    /// Whether it slips off, and sends the ball askew with little spin.
    pub fn miscues(&self) -> bool {
        // A point that is put on the limit may be rounded past it.
        self.offset.length() > Self::GRIP + 1e-6
    }
}

/// A blow from a real stick, with none seen: in the next tick it replaces the ball's velocity, spin
/// and [`Roll`](crate::Roll), and is removed.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Stroke")
)]
#[reflect(Component)]
// The name under which games have saved it.
#[type_path = "bevy_physics_toy::behaviours::stroke"]
#[type_name = "Stroke"]
pub struct CueStroke {
    /// The way that the stick points.
    pub direction: Dir2,
    /// The stick's speed, in lengths a second.
    pub speed: f32,
    /// Where it hits.
    pub tip: Tip,
}

impl CueStroke {
    /// The velocity, roll and spin that it gives a ball.
    pub fn launch(&self, radius: f64, mass: f64) -> (DVec2, DVec2, f64) {
        let mut offset = self.tip.offset.as_dvec2().clamp_length_max(1.0);
        // The blow's direction, as (ahead, to the left), and shortened by any part that is vertical.
        let mut blow;
        if self.tip.miscues() {
            let (sin, cos) =
                libm::sincos(libm::asin(offset.length().min(1.0)) - libm::asin(SLIPPING_OFFSET));
            offset = offset.normalize() * SLIPPING_OFFSET;
            blow = DVec2::new(cos, sin * offset.x / SLIPPING_OFFSET) * cos;
        } else {
            // Squirt, after Alciatore.
            let depth_squared = 1.0 - offset.x * offset.x;
            blow = DVec2::new(
                1.0 + END_MASS_RATIO + 2.5 * depth_squared,
                2.5 * offset.x * depth_squared.sqrt(),
            );
            blow = blow.normalize();
        }
        let speed = 2.0 * f64::from(self.speed)
            / (1.0 + mass / f64::from(self.tip.mass) + 2.5 * offset.length_squared());
        let velocity = self.direction.as_dvec2().rotate(blow) * speed;
        if !velocity.is_finite() {
            // The step warns of this, and one warning is enough.
            return (velocity, DVec2::ZERO, 0.0);
        }
        (
            velocity,
            velocity.perp() * (2.5 * offset.y / radius),
            velocity.length() * 2.5 * offset.x / radius,
        )
    }
}
