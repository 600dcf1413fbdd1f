//! A sphere's impact on a cushion whose nose is above its centre, after Mathavan, Jackson and Parkin (2010).
//!
//! The nose presses the ball onto the cloth, so it slips at both. The impulse is given in small parts, and
//! each meets the friction of the slips as they then are.

use glam::{DVec2, DVec3};

/// The parts that stop a ball. A rebound is then true to about 1%.
const PARTS: f64 = 24.0;

/// Great friction can keep a ball pressing on for longer than this many.
const MOST_PARTS: u32 = 200;

/// The share of its restitution that a cushion keeps at any speed.
const LEAST_SHARE: f64 = 0.65;

/// What a table adds to every impact on a cushion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cushioning {
    /// The cloth's coefficient of sliding friction.
    pub cloth_friction: f64,
    /// In seconds per length. At a closing speed u, a cushion keeps 0.65 + 0.35 ÷ (1 + (`fade`·u)³) of its
    /// restitution.
    pub fade: f64,
}

/// A cushion, where a ball meets it.
#[derive(Clone, Copy)]
pub(crate) struct Nose {
    /// A unit vector into it.
    pub normal: DVec2,
    /// How far above the ball's centre it touches, in radii.
    pub rise: f64,
    pub velocity: DVec2,
    pub restitution: f64,
    pub friction: f64,
}

impl Cushioning {
    /// `rim` is the ball's angular velocity times its radius, and `rim_response` its m·r² over its moment
    /// of inertia. Returns the impulse along the normal, for each unit of its mass.
    pub(crate) fn rebound(
        &self,
        nose: Nose,
        velocity: &mut DVec2,
        rim: &mut DVec3,
        rim_response: f64,
    ) -> f64 {
        let closing_at = |velocity: DVec2| nose.normal.dot(velocity - nose.velocity);
        let speed = closing_at(*velocity);
        if speed <= 0.0 {
            return 0.0;
        }
        let pace = self.fade * speed;
        let fading = (1.0 - LEAST_SHARE) / (1.0 + pace * pace * pace);
        let restitution = nose.restitution * (LEAST_SHARE + fading);
        let level = (1.0 - nose.rise * nose.rise).sqrt();
        let to_nose = (nose.normal * level).extend(nose.rise);
        let slip_mass = 1.0 / (1.0 + rim_response);

        // Twice the energy in the rubber, for each unit of mass.
        let mut stored = 0.0;
        let mut is_released = false;
        for _ in 0..MOST_PARTS {
            let closing = closing_at(*velocity);
            let slowest = if is_released { -(closing * closing + stored).sqrt() } else { 0.0 };
            let is_last = closing - slowest <= speed / PARTS;
            let change = (closing - slowest).clamp(0.0, speed / PARTS);
            stored += change * (2.0 * closing - change);
            *velocity -= nose.normal * change;

            let impulse = change / level;
            let sliding = (*velocity - nose.velocity).extend(0.0).reject_from_normalized(to_nose);
            let at_nose = (-slip_mass * (sliding + rim.cross(to_nose)))
                .clamp_length_max(nose.friction * impulse);
            *velocity += at_nose.truncate();
            *rim += to_nose.cross(at_nose) * rim_response;

            let pressing = (nose.rise * impulse - at_nose.z).max(0.0);
            let slip = *velocity + rim.truncate().perp();
            let at_cloth = (-slip_mass * slip).clamp_length_max(self.cloth_friction * pressing);
            *velocity += at_cloth;
            *rim -= at_cloth.perp().extend(0.0) * rim_response;

            if is_last && std::mem::replace(&mut is_released, true) {
                break;
            } else if is_last {
                stored *= restitution * restitution;
            }
        }
        speed - closing_at(*velocity)
    }
}
