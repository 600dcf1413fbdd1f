//! How a pair stands, and the rule that sorts impacts from resting contacts.

use crate::{
    bodies::{Body, Surface, Wall},
    common::{larger, smaller},
    geometry::Nearest,
};
use glam::DVec2;
use std::f64::consts::PI;

/// A pair rests if it closes slower than its pressing acceleration gives in this many ticks.
/// Fewer, and resting balls bounce for ever; more, and real bounces are lost.
const RESTING_TICKS: f64 = 2.0;

/// The slowest impact of an inelastic pair, in radii a second. It ends inelastic collapse, and
/// must stay under the gentlest touch that a game cares about (10 mm/s in pool is 0.35).
const SLOWEST_INELASTIC: f64 = 0.02;

/// The slowest impact of an elastic pair, in radii a second: just above rounding noise.
const SLOWEST_ELASTIC: f64 = 1e-6;

/// The gap, in radii, at which a pair that touched stops touching. It keeps a pile from chattering.
pub(crate) const PARTING_GAP: f64 = 0.01;

pub(crate) struct Proximity {
    /// A unit vector from the first ball to the other ball, or into the wall.
    pub normal: DVec2,
    /// Negative where they overlap.
    pub gap: f64,
    /// The smaller radius: the pair's length scale.
    pub radius: f64,
    /// The acceleration that presses them together.
    pub pressure: f64,
    pub surface: Surface,
}

impl Proximity {
    /// `offset` runs from `a` to `b`. `salt` picks a direction if their centres coincide.
    #[inline(always)]
    pub fn of_balls(a: &Body, b: &Body, offset: DVec2, salt: u32) -> Self {
        let distance = offset.length();
        let normal = if distance > 0.0 { offset * (1.0 / distance) } else { scattered(salt) };
        let relative = normal.dot(a.free_acceleration() - b.free_acceleration()).abs();
        Self {
            normal,
            gap: distance - a.radius - b.radius,
            radius: smaller(a.radius, b.radius),
            pressure: larger(relative, larger(a.squeeze, b.squeeze)),
            surface: a.surface.against(b.surface),
        }
    }

    pub fn of_wall(body: &Body, wall: &Wall, nearest: &Nearest) -> Self {
        Self {
            normal: nearest.normal,
            gap: nearest.distance - body.radius,
            radius: body.radius,
            pressure: nearest.normal.dot(body.forces.acceleration).abs().max(body.squeeze),
            surface: body.surface.against(wall.surface),
        }
    }

    /// The closing speed below which the pair rests and from which it bounces.
    pub fn resting_speed(&self, tick: f64) -> f64 {
        let elastic = self.surface.restitution == 1.0;
        let slowest = if elastic { SLOWEST_ELASTIC } else { SLOWEST_INELASTIC };
        RESTING_TICKS * self.pressure * tick + slowest * self.radius
    }

    /// The fastest that a contact spring may part the pair: too slow to make an impact.
    pub fn push_out_speed(&self, tick: f64) -> f64 {
        0.5 * RESTING_TICKS * self.pressure * tick
    }

    /// Whether the pair could come to bear on each other within the tick.
    pub fn may_rest(&self, closing_speed: f64, tick: f64) -> bool {
        let resting_speed = self.resting_speed(tick);
        self.pressure > 0.0
            && closing_speed > -resting_speed
            && closing_speed * self.surface.restitution < 2.0 * resting_speed
            && self.gap < (closing_speed.max(0.0) + resting_speed) * tick
    }
}

/// The gap under which a slow pair becomes a contact.
pub(crate) fn resting_gap(resting_speed: f64, substep: f64) -> f64 {
    2.0 * resting_speed * substep
}

/// A gap at which no pair touches or rests, if its radii add up to `radii` and no ball's
/// acceleration exceeds `strongest`.
#[inline(always)]
pub(crate) fn widest_near_gap(strongest: f64, radii: f64, tick: f64) -> f64 {
    let fastest_resting = RESTING_TICKS * 2.0 * strongest * tick + SLOWEST_INELASTIC * radii;
    PARTING_GAP * radii + resting_gap(fastest_resting, tick)
}

/// Successive salts turn by the golden angle, so balls on one point spread evenly.
#[cold]
fn scattered(salt: u32) -> DVec2 {
    let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
    let (y, x) = libm::sincos(f64::from(salt) * golden_angle);
    DVec2::new(x, y)
}
