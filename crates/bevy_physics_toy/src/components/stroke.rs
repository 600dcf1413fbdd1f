//! What a real stick does to a ball: speed, spin, squirt and miscues.

use crate::common::ranges;
use bevy::{
    math::{DVec2, DVec3},
    prelude::*,
};

/// A ball's mass over that of the end of the stick, which gives way sideways.
const END_MASS_RATIO: f64 = 30.0;

/// A tip that slips pushes along a line this far from the ball's centre, in radii.
const SLIPPING_OFFSET: f64 = 0.1;

/// Where a stick's elastic tip meets a ball, and what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[reflect(Default)]
#[type_path = "bevy_physics_toy::behaviours::stroke"]
pub struct Tip {
    /// Right of and above the ball's centre as the player sees it along the stick, in radii.
    #[reflect(@-1.0..=1.0_f32)]
    pub offset: Vec2,
    /// The stick's mass. The default is a pool cue's, 0.567 kg.
    #[reflect(@ranges::POSITIVE)]
    pub mass: f32,
    /// Degrees by which the stick's butt is raised. With side spin the ball then swerves, and a hard blow makes it jump.
    #[reflect(@0.0..=90.0_f32)]
    pub elevation: f32,
}

impl Default for Tip {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl Tip {
    /// The furthest from the centre that the tip grips, in radii.
    pub const GRIP: f32 = 0.5;

    /// A level pool cue's tip at this offset.
    pub const fn at(offset: Vec2) -> Self {
        Self { offset, mass: 0.567, elevation: 0.0 }
    }

    /// The same, with the stick raised by this many degrees.
    pub const fn raised(self, elevation: f32) -> Self {
        Self { elevation, ..self }
    }

    /// Whether it slips off, and sends the ball askew with little spin.
    pub fn miscues(&self) -> bool {
        // A point that is put on the limit may be rounded past it.
        self.offset.length() > Self::GRIP + 1e-6
    }
}

/// A blow from a real stick, with none seen: in the next tick it replaces the ball's velocity, spin,
/// [`Roll`](crate::Roll) and climb, and is removed.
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

/// How a [`CueStroke`] leaves a ball.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Blow {
    /// Lengths a second. A raised stick gives it a negative z.
    pub velocity: DVec3,
    /// Radians a second about x, y and z.
    pub spin: DVec3,
}

impl CueStroke {
    /// What it does to a ball of this radius and mass.
    pub fn blow(&self, radius: f64, mass: f64) -> Blow {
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
        let level = blow * speed;
        let spin = (level.perp() * offset.y).extend(level.length() * offset.x) * (2.5 / radius);
        let (sin, cos) = libm::sincos(f64::from(self.tip.elevation.clamp(0.0, 90.0)).to_radians());
        let to_world = |own: DVec3| {
            let ahead = own.x * cos + own.z * sin;
            self.direction
                .as_dvec2()
                .rotate(DVec2::new(ahead, own.y))
                .extend(own.z * cos - own.x * sin)
        };
        let velocity = to_world(level.extend(0.0));
        if !velocity.is_finite() {
            // The step warns of this, and one warning is enough.
            return Blow { velocity: DVec2::NAN.extend(0.0), ..default() };
        }
        Blow { velocity, spin: to_world(spin) }
    }
}
