//! How a pair stands, and the rule that sorts impacts from resting contacts.

use super::spring::Spring;
use crate::{
    bodies::{Bodies, Body, Details, Support, Surface, Wall},
    common::{Substep, larger, larger_lanes, smaller, smaller_lanes},
    geometry::Nearest,
};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use glam::DVec2;

/// A pair rests if it closes slower than its pressing acceleration gives in this many ticks.
/// Fewer, and resting balls bounce for ever; more, and real bounces are lost.
const RESTING_TICKS: f64 = 2.0;

/// The slowest impact of an inelastic pair, in radii a second. It ends inelastic collapse, and
/// must stay under the gentlest touch that a game cares about (10 mm/s in pool is 0.35).
const SLOWEST_INELASTIC: f64 = 0.02;

/// The slowest impact of an elastic pair, in radii a second: just above rounding noise.
const SLOWEST_ELASTIC: f64 = 1e-6;

/// Within a pile, a pair that would not visibly bounce rests while it closes by less than this many
/// radii in a substep. Less makes a collapse a flood of events; more shows as overlap.
const PILE_TRAVEL: f64 = 0.02;

/// A pair that bears a load keeps resting up to this many times its resting speed. With no leeway,
/// a jolt makes a pile forget the forces that hold it up, and its balls sink into each other.
pub(crate) const LOADED_LEEWAY: f64 = 4.0;

/// The gap, in radii, at which a pair that touched stops touching. It keeps a pile from chattering.
pub(crate) const PARTING_GAP: f64 = 0.01;

/// The overlap, in radii, that is left to the contact springs of a pressed pair. Less would fight
/// the springs at the foot of a pile.
const SPRING_TRAVEL: f64 = 0.04;

/// How many substeps a resting island takes, unless its loads call for stiffer springs.
const USUAL_SUBSTEPS: f64 = 8.0;

/// Those give back their overlap at no more than this many radii a second. They were squeezed while
/// they were softer, and would otherwise throw a tall column up.
const PUSH_OUT: f64 = 0.1;

/// The overlap, in radii, that is left alone when nothing presses: the rounding of `f32` input.
const ROUNDING: f64 = 1e-4;

/// The share of a drum's pull that counts as pressure. A ball that rides one is put right in each
/// of eight substeps, so it never closes at what a whole tick would give.
const DRUM_SHARE: f64 = 1.0 / 8.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proximity {
    /// A unit vector from the first ball to the other ball, or into the wall.
    pub normal: DVec2,
    /// Negative where they overlap.
    pub gap: f64,
    /// The smaller radius: the pair's length scale.
    pub radius: f64,
    /// The acceleration that presses them together.
    pub pressure: f64,
    /// Whether both are balls that others bear on.
    pub in_pile: bool,
    pub surface: Surface,
}

/// Speeds and lengths at which a pair is treated differently.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits<T = f64> {
    /// Below this, a bounce would be lost in what presses the pair.
    pub resting_speed: T,
    /// From this closing speed it has an impact.
    pub impact_speed: T,
    /// The fastest that a contact spring may part it: too slow to make an impact.
    pub push_out_speed: T,
    /// The overlap that needs no clearing.
    pub overlap: T,
}

impl Proximity {
    /// `offset` runs from the first ball to the second.
    #[inline(always)]
    pub fn of_balls(bodies: &Bodies, [one, another]: [u32; 2], offset: DVec2) -> Self {
        let surface = bodies.details(one).surface.against(bodies.details(another).surface);
        Self::of_bodies(&bodies[one], &bodies[another], offset, surface)
    }

    #[inline(always)]
    pub fn of_bodies(a: &Body, b: &Body, offset: DVec2, surface: Surface) -> Self {
        let distance = offset.length();
        let normal = if distance > 0.0 { offset * (1.0 / distance) } else { DVec2::X };
        let relative = normal.dot(a.free_acceleration() - b.free_acceleration()).abs();
        Self {
            normal,
            gap: distance - (a.radius + b.radius),
            radius: smaller(a.radius, b.radius),
            pressure: larger(relative, larger(a.squeeze.into(), b.squeeze.into())),
            in_pile: (a.support == Support::Pile) & (b.support == Support::Pile),
            surface,
        }
    }

    pub fn of_wall(body: &Body, ball: &Details, wall: &Wall, nearest: &Nearest) -> Self {
        let weight = nearest.normal.dot(body.forces.acceleration).abs();
        let drum = DRUM_SHARE * drum_pull(body, wall, nearest);
        Self {
            normal: nearest.normal,
            gap: nearest.distance - body.radius,
            radius: body.radius,
            pressure: weight.max(body.squeeze.into()) + drum,
            in_pile: false,
            surface: ball.surface.against(wall.surface),
        }
    }

    #[inline(always)]
    pub fn limits(&self, substep: &Substep) -> Limits {
        let restitution = self.surface.restitution;
        let slowest = if restitution == 1.0 { SLOWEST_ELASTIC } else { SLOWEST_INELASTIC };
        let pressed = RESTING_TICKS * self.pressure * substep.tick;
        let resting_speed = pressed + slowest * self.radius;
        let mut impact_speed = resting_speed;
        if self.in_pile & (pressed > 0.0) {
            let shallow = PILE_TRAVEL * self.radius / substep.length;
            let is_dull = shallow * restitution <= resting_speed;
            let absorbed = if is_dull { shallow } else { resting_speed / restitution };
            impact_speed = larger(absorbed, resting_speed);
        }
        let is_stiffened = USUAL_SUBSTEPS * substep.length < substep.tick;
        let push_out_speed =
            smaller(0.5 * pressed, if is_stiffened { PUSH_OUT * self.radius } else { pressed });
        let overlap = if pressed > 0.0 { SPRING_TRAVEL } else { ROUNDING } * self.radius;
        Limits { resting_speed, impact_speed, push_out_speed, overlap }
    }

    /// Whether a load is driving the pair together: it touches and closes, though it had an impact in
    /// the last substep. It must rest at any speed, or it would have one in each and never bear the load.
    #[inline(always)]
    pub fn is_driven(&self, balls: [&Body; 2], closing_speed: f64, substep: &Substep) -> bool {
        let is_loaded = |ball: &&Body| (ball.events > 0) & (ball.support == Support::Pile);
        // Between ticks, a game may have set any velocity.
        balls.iter().all(is_loaded)
            && substep.start > 0.0
            && closing_speed > 0.0
            && self.gap < ROUNDING * self.radius
    }

    /// Whether the pair needs substeps: it overlaps, or could come to bear on each other.
    pub fn needs_substeps(&self, closing_speed: f64, tick: f64) -> bool {
        let Limits { resting_speed, overlap, .. } = self.limits(&Substep::whole(tick));
        -self.gap > overlap
            || self.pressure > 0.0
                && closing_speed > -resting_speed
                && closing_speed * self.surface.restitution < 2.0 * resting_speed
                && self.gap < (closing_speed.max(0.0) + resting_speed) * tick
    }
}

impl<S: Simd> Limits<f64x8<S>> {
    /// [`Proximity::limits`] in each lane.
    #[inline(always)]
    pub fn of_lanes(
        pressure: f64x8<S>,
        radius: f64x8<S>,
        restitution: f64x8<S>,
        in_pile: mask64x8<S>,
        substep: &Substep,
    ) -> Self {
        let slowest =
            restitution.simd_eq(1.0).select(radius * SLOWEST_ELASTIC, radius * SLOWEST_INELASTIC);
        let pressed = pressure * (RESTING_TICKS * substep.tick);
        let is_pressed = pressed.simd_gt(0.0);
        let resting_speed = pressed + slowest;
        let shallow = radius * (PILE_TRAVEL / substep.length);
        let is_dull = (shallow * restitution).simd_le(resting_speed);
        let absorbed =
            larger_lanes(is_dull.select(shallow, resting_speed / restitution), resting_speed);
        let is_stiffened = USUAL_SUBSTEPS * substep.length < substep.tick;
        Self {
            resting_speed,
            impact_speed: (in_pile & is_pressed).select(absorbed, resting_speed),
            push_out_speed: smaller_lanes(
                pressed * 0.5,
                if is_stiffened { radius * PUSH_OUT } else { pressed },
            ),
            overlap: is_pressed.select(radius * SPRING_TRAVEL, radius * ROUNDING),
        }
    }
}

impl Limits {
    /// Whether a pair is a resting contact for a substep of this length.
    #[inline(always)]
    pub fn rests(&self, gap: f64, closing_speed: f64, is_loaded: bool, seconds: f64) -> bool {
        let leeway = if is_loaded { LOADED_LEEWAY } else { 1.0 };
        (closing_speed.abs() < larger(leeway * self.resting_speed, self.impact_speed))
            & (gap < 2.0 * larger(self.resting_speed, closing_speed) * seconds)
    }

    /// How much overlap needs clearing, if positive. What a load explains must be left, or clearing
    /// would lift the load and pump energy into it. `strain` is its force over the pair's mass.
    #[inline(always)]
    pub fn excess(&self, gap: f64, strain: f64, substep: &Substep) -> f64 {
        let give = strain * Spring::compliance(substep.level, substep.tick);
        -gap - larger(self.overlap, 2.0 * give)
    }
}

/// No pair of this radius has a higher resting speed, if no ball's acceleration exceeds `strongest`.
#[inline(always)]
pub(crate) fn fastest_resting(strongest: f64, radius: f64, substep: &Substep) -> f64 {
    RESTING_TICKS * 2.0 * strongest * substep.tick + SLOWEST_INELASTIC * radius
}

/// Nor does any touch, or come to rest in a substep, at a wider gap than this.
#[inline(always)]
pub(crate) fn widest_near_gap(strongest: f64, radius: f64, substep: &Substep) -> f64 {
    2.0 * (PILE_TRAVEL * radius + fastest_resting(strongest, radius, substep) * substep.length)
}

/// The acceleration with which a wall turns toward a ball that travels with it.
pub(super) fn drum_pull(body: &Body, wall: &Wall, nearest: &Nearest) -> f64 {
    wall.motion.map_or(0.0, |motion| {
        let along =
            |velocity: DVec2| motion.spin * nearest.normal.perp_dot(velocity - motion.velocity);
        along(body.motion.velocity).min(along(nearest.velocity)).max(0.0)
    })
}
