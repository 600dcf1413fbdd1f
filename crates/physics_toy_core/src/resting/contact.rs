//! One resting contact: a stiff, heavily damped spring with Coulomb friction.

use crate::{
    body::Body,
    motion::{Meeting, Motion, SLIP_MASS_SHARE},
    overlap,
    pair::Pair,
    proximity::Proximity,
    timing::Timing,
};
use glam::DVec2;
use std::f64::consts::TAU;

/// Radians that the spring turns in a substep: a quarter cycle. Stiffer springs jitter.
const SPRING_ANGLE: f64 = TAU / 4.0;

/// The spring's damping ratio. Less makes piles ring; more makes overlap slow to go.
const DAMPING_RATIO: f64 = 10.0;

/// The share of its overlap that the spring tries to remove in a substep.
const RECOVERY: f64 = SPRING_ANGLE / (2.0 * DAMPING_RATIO + SPRING_ANGLE);

/// The share of its impulse that the spring gives up in a substep.
const YIELD: f64 = 1.0 / (1.0 + SPRING_ANGLE * (2.0 * DAMPING_RATIO + SPRING_ANGLE));

/// A contact supports its balls if it bears this share of their weight. Balls that merely fall
/// side by side stay in exact free flight.
const SUPPORTING_SHARE: f64 = 0.01;

/// How far a pair may move, in radii, before its contact is measured again. More bends the paths
/// of rolling balls; less makes a still pile slower.
const STALE_TRAVEL: f64 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Contact {
    /// Indices of motions. Walls' come after the last body's.
    pub ends: [u32; 2],
    pub pair: u32,
    /// Whether it has ever pushed.
    pub has_pushed: bool,
    /// The impulses of one substep, along the normal and across it.
    pub push: f64,
    pub rub: f64,
    normal: DVec2,
    gap: f64,
    mass: f64,
    friction: f64,
    push_out_speed: f64,
    /// The push above which it supports its balls, and the squeeze that it then puts on them.
    supporting_push: f64,
    squeeze: f64,
    /// How much further the pair may move on this measurement.
    travel_left: f64,
}

impl Contact {
    #[inline(always)]
    pub fn new(
        index: usize,
        pair: &Pair,
        proximity: &Proximity,
        bodies: &[Body],
        timing: &Timing,
    ) -> Self {
        let body = &bodies[pair.ball as usize];
        let weight_of = |body: &Body| body.forces.acceleration.abs().element_sum();
        // On a wall, a ball is only ever sent along it. In a pile, it can be pressed any way.
        let (other, other_inverse_mass, weight, squeeze) = if pair.is_wall {
            (
                bodies.len() as u32,
                0.0,
                weight_of(body),
                proximity.normal.perp_dot(body.forces.acceleration).abs(),
            )
        } else {
            let other = &bodies[pair.other as usize];
            let weight = weight_of(body).max(weight_of(other));
            (pair.other, other.motion.inverse_mass, weight, weight)
        };
        let mass = 1.0 / (body.motion.inverse_mass + other_inverse_mass);
        let is_being_cleared = overlap::excess(proximity) > 0.0;
        Self {
            ends: [pair.ball, other],
            pair: index as u32,
            has_pushed: false,
            push: pair.push * timing.substep,
            rub: pair.rub * timing.substep,
            normal: proximity.normal,
            gap: proximity.gap,
            mass,
            friction: proximity.surface.friction,
            push_out_speed: proximity.push_out_speed(timing.tick),
            supporting_push: SUPPORTING_SHARE * weight * mass * timing.substep,
            squeeze,
            travel_left: if is_being_cleared { 0.0 } else { STALE_TRAVEL * proximity.radius },
        }
    }

    /// Gives it a moving wall's motion, which holds for only one substep.
    pub fn ride_on(&mut self, motion: u32) {
        (self.ends[1], self.travel_left) = (motion, 0.0);
    }

    /// The overlap at which the spring would bear its present load.
    pub fn give(&self, substep: f64) -> f64 {
        self.push * substep / (self.mass * SPRING_ANGLE * SPRING_ANGLE)
    }

    /// The squeeze on its balls, if it supports them.
    pub fn support(&self) -> Option<f64> {
        (self.push > self.supporting_push).then_some(self.squeeze)
    }

    /// Follows the second end as it moves by `travel` relative to the first.
    pub fn follow(&mut self, travel: DVec2) {
        self.gap += self.normal.dot(travel);
        self.travel_left -= travel.abs().element_sum();
    }

    /// Whether it can serve another substep without being measured again.
    pub fn is_steady(&self) -> bool {
        (self.push > 0.0) & (self.travel_left > 0.0)
    }

    /// Applies the impulses of the last substep, as a first guess at this one's.
    #[inline(always)]
    pub fn warm_start(&self, motions: &mut [Motion]) {
        let mut meeting = self.meeting(motions);
        meeting.push(self.push);
        meeting.rub(self.rub);
    }

    /// One iteration, as a spring or as if rigid. `rate` is substeps a second.
    #[inline(always)]
    pub fn solve(&mut self, motions: &mut [Motion], rate: f64, springy: bool) {
        let mut meeting = self.meeting(motions);
        // The impulse that would bring about the closing speed that is allowed.
        let (allowed, kept) = if self.gap > 0.0 {
            (self.mass * self.gap * rate, 1.0)
        } else if springy {
            // The limit is on top of what the load makes the spring give, or heavy loads would sink.
            let limit = self.mass * self.push_out_speed + self.push * (YIELD / (1.0 - YIELD));
            (at_least(self.mass * self.gap * rate * RECOVERY, -limit), 1.0 - YIELD)
        } else {
            (0.0, 1.0)
        };
        let push =
            at_least(kept * (self.push - allowed + self.mass * meeting.closing_speed()), 0.0);
        // Friction acts across the normal, so both impulses can be found from the same velocities.
        let grip = self.friction * push;
        let unlimited = self.rub + self.mass * SLIP_MASS_SHARE * meeting.slip_speed();
        let rub = -at_least(-at_least(unlimited, -grip), -grip);
        meeting.push(push - self.push);
        meeting.rub(rub - self.rub);
        (self.push, self.rub) = (push, rub);
        self.has_pushed |= push > 0.0;
    }

    #[inline(always)]
    fn meeting<'a>(&self, motions: &'a mut [Motion]) -> Meeting<'a> {
        let ends = self.ends.map(|end| end as usize);
        let [a, b] = motions.get_disjoint_mut(ends).expect("a contact joins two different motions");
        Meeting { a, b, normal: self.normal }
    }
}

/// `f64::max` in one instruction, by not caring for NaN.
#[inline(always)]
pub(super) fn at_least(value: f64, floor: f64) -> f64 {
    if value > floor { value } else { floor }
}
