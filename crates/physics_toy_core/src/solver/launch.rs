//! What a substep does to a ball before its contacts are solved, and after.

use super::{passes::Stage, walls};
use crate::{
    bodies::{Body, Support},
    common::{Substep, smaller},
    contacts::{Spring, WallPair},
};
use glam::DVec2;

/// Contacts support a ball if they bear this share of its weight. Balls that merely fall side by
/// side stay in exact free flight.
pub(crate) const SUPPORTING_SHARE: f64 = 0.01;

/// Only a ball slower than this many radii a second is [damped](Spring::local_damping).
const RINGING_SPEED: f64 = 2.0;

/// Gives a ball a substep of its forces, and keeps its old velocity in its chord.
#[inline(always)]
pub(crate) fn accelerate(body: &mut Body, substep: &Substep) {
    body.chord = body.motion.velocity;
    body.motion.velocity = unhindered(body, substep);
}

#[inline(always)]
fn unhindered(body: &Body, substep: &Substep) -> DVec2 {
    body.unhindered(body.chord, substep)
}

#[inline(always)]
fn supports(change: DVec2, body: &Body, substep: &Substep) -> bool {
    let weight = body.weight() * f64::from(body.mass_share);
    change.abs().element_sum() > SUPPORTING_SHARE * weight * substep.length
}

/// Once its contacts are solved, sets a ball off on its drift.
#[inline(always)]
pub(crate) fn launch(body: &mut Body, is_block: bool, substep: &Substep) {
    let change = body.motion.velocity - unhindered(body, substep);
    if supports(change, body, substep) {
        body.support = Support::Pile;
        body.squeeze = body.weight() as f32;
        if let Some(damping) = Spring::local_damping(substep.level, is_block) {
            damp_ringing(body, damping);
        }
    } else {
        body.support = Support::Free;
        body.squeeze = 0.0;
        // Free flight will apply its forces.
        body.motion.velocity = body.chord + change;
    }
    body.launch(substep);
}

#[inline(always)]
fn damp_ringing(body: &mut Body, damping: f64) {
    let velocity = body.motion.velocity;
    let squared = velocity.length_squared();
    let fastest = RINGING_SPEED * body.radius;
    if squared < fastest * fastest {
        // At rest the quotient is NaN, and all of nothing is lost.
        let lost = damping * (velocity.distance_squared(body.chord) / squared).sqrt();
        body.motion.velocity = velocity * (1.0 - smaller(lost, 1.0));
    }
}

/// The contacts that one part's balls have with walls. They are solved after those between balls,
/// so that a load squeezes balls into each other before it does into walls.
pub(crate) struct OnWalls<'a> {
    pub pairs: &'a mut [WallPair],
    /// The part's first slot.
    pub first: u32,
    pub substep: &'a Substep,
}

impl OnWalls<'_> {
    pub fn warm_start(&mut self, bodies: &mut [Body]) {
        walls::run(Stage::WarmStart, self, bodies);
    }

    /// Call before the balls' [`launch`].
    pub fn solve(&mut self, bodies: &mut [Body]) {
        walls::run(Stage::Solve, self, bodies);
        for pairs in self.pairs.chunk_by_mut(|one, another| one.ball == another.ball) {
            let body = &bodies[(pairs[0].ball - self.first) as usize];
            let force = |pair: &WallPair| {
                pair.normal * pair.normal_force + pair.normal.perp() * pair.friction_force
            };
            let by_walls = pairs.iter().map(force).sum::<DVec2>()
                * (self.substep.length * body.motion.inverse_mass);
            let by_balls = body.motion.velocity - unhindered(body, self.substep) + by_walls;
            // With no weight to compare with, rounding alone would count.
            let is_noise = by_balls.abs().element_sum() <= 1e-9 * by_walls.abs().element_sum();
            let is_alone = is_noise || !supports(by_balls, body, self.substep);
            pairs
                .iter_mut()
                .for_each(|pair| pair.bears_alone = is_alone && pair.normal_force > 0.0);
        }
    }

    /// Call after it, to mark those that no other ball bears on.
    pub fn mark_supported(&self, bodies: &mut [Body]) {
        for pair in self.pairs.iter().filter(|pair| pair.bears_alone) {
            let body = &mut bodies[(pair.ball - self.first) as usize];
            body.squeeze = match body.support {
                Support::Free => continue,
                Support::Walls => body.squeeze.max(pair.squeeze as f32),
                Support::Pile => pair.squeeze as f32,
            };
            body.support = Support::Walls;
        }
    }

    pub fn relax(&mut self, bodies: &mut [Body]) {
        walls::run(Stage::Relax, self, bodies);
    }
}
