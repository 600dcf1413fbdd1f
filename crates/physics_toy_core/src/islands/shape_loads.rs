//! What the forces that the last tick left on manifolds say about their bodies.

use super::loads::{Loads, STIFF_ENOUGH, Strain, support};
use crate::{
    bodies::{Bodies, Body, Support},
    common::{Substep, larger, smaller},
    contacts::{
        Bearing, ITERATED_SOFTNESS, Peak, RESTING_LEVEL, ShapePair, Shapes, Spring, Stage,
        widest_near_gap,
    },
    solver::SUPPORTING_SHARE,
};

/// A force is stale if its spring would give by more than this many sizes, and by this many times the
/// overlap that there is. Its load has gone.
const GREAT_GIVE: f64 = 0.1;
const MISMATCH: f64 = 4.0;

/// What one thread has found among its pairs of shapes.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct ShapeLoads {
    pub strains: Vec<Strain>,
    /// The indices of the pairs that bear no weight.
    pub idle: Vec<u32>,
    pub any_resting: bool,
    /// By slot, unless none supports anything.
    marks: Vec<Mark>,
}

/// What a body's manifolds do for it.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    is_supported: bool,
    squeeze: f32,
    borne_at: u8,
}

impl ShapeLoads {
    pub fn clear(&mut self) {
        self.strains.clear();
        self.idle.clear();
        self.any_resting = false;
        self.marks.clear();
    }

    /// Marks the bodies of a part as [`Loads::weigh`] does. The slices start at the slot `first`.
    pub fn mark(&self, first: u32, bodies: &mut [Body], borne_at: &mut [u8]) {
        let marks = self.marks.iter().skip(first as usize).zip(bodies).zip(borne_at);
        for ((mark, body), borne_at) in marks.filter(|((mark, _), _)| mark.is_supported) {
            support(body, Support::Pile, mark.squeeze.into());
            *borne_at |= mark.borne_at;
        }
    }

    /// Takes in a pair that has just been measured.
    #[inline(always)]
    pub fn weigh(&mut self, (index, pair): (u32, &mut ShapePair), bodies: &Bodies, tick: f64) {
        let slots = pair.ends.slots();
        let [a, b] = slots.map(|slot| &bodies[slot]);
        let inverse_mass =
            a.motion.inverse_mass + if pair.ends.with_wall { 0.0 } else { b.motion.inverse_mass };
        let weight = larger(a.weight(), b.weight());
        let size = smaller(a.radius, b.radius);
        let most = STIFF_ENOUGH * size / Spring::compliance(RESTING_LEVEL, tick);
        let mut total = 0.0;
        for Bearing { normal_forces, peak, is_direct, .. } in
            pair.contacts.iter_mut().map(|contact| &mut contact.bearing)
        {
            // As a ball's spring would bear, if it gave as far.
            let softness = if *is_direct { 0.0 } else { ITERATED_SOFTNESS.into() };
            let force = softness * larger(normal_forces[0], normal_forces[1]);
            total += normal_forces[0] + normal_forces[1];
            let steady = smaller(force, peak.force.into());
            let new = peak.after(force as f32, tick as f32);
            let is_strained = (f64::from(new.force) * inverse_mass > most) & (weight > 0.0);
            *peak = if is_strained { new } else { Peak::default() };
            if is_strained | (pair.level > RESTING_LEVEL) & (force > 0.0) {
                let stress = f64::from(new.force) / size;
                self.strains.push(Strain {
                    balls: slots,
                    level: pair.level,
                    stress,
                    steady_stress: steady / size,
                });
            }
        }
        let supports = total * inverse_mass > SUPPORTING_SHARE * weight;
        let bears = supports & (weight > 0.0);
        self.any_resting |= bears;
        if !bears {
            self.idle.push(index);
        }
        if supports {
            if self.marks.is_empty() {
                self.marks.resize(bodies.all.len(), Mark::default());
            }
            for slot in slots {
                let mark = &mut self.marks[slot as usize];
                mark.is_supported = true;
                mark.squeeze = larger(weight, mark.squeeze.into()) as f32;
                mark.borne_at |= u8::from(bears) << pair.level;
            }
        }
    }
}

impl Loads {
    /// Shapes that may touch in this tick take substeps, whatever presses them.
    pub fn seed_shapes(&mut self, pair: &ShapePair, stage: Stage, strongest: f64, tick: f64) {
        let shapes = Shapes::at(stage, pair.ends, 0.0);
        let swing = |slot| {
            stage
                .bodies
                .block(slot)
                .map_or(0.0, |frame| stage.bodies[slot].spin.abs() * frame.reach)
        };
        let (velocity, walls_swing) = shapes.drift();
        let speed = velocity.length() + walls_swing + pair.ends.bodies().map(swing).sum::<f64>();
        if pair.gap
            < speed * tick + widest_near_gap(strongest, shapes.size(), &Substep::whole(tick))
        {
            self.seeds.push(pair.ends.body);
        }
    }
}

/// Call once each body has its level and its raised mass.
#[inline(always)]
pub(super) fn drop_stale_forces(pair: &mut ShapePair, bodies: &Bodies, tick: f64) {
    for contact in pair.contacts.iter_mut().filter(|contact| contact.bearing.peak.force > 0.0) {
        let ends = || pair.ends.bodies().map(|slot| &bodies[slot]);
        let inverse_mass: f64 = ends().map(|body| body.motion.inverse_mass).sum();
        let size = ends().map(|body| body.radius).fold(f64::INFINITY, f64::min);
        let force = contact.bearing.normal_forces.into_iter().fold(0.0, f64::max);
        let give = f64::from(ITERATED_SOFTNESS)
            * force
            * inverse_mass
            * Spring::compliance(pair.level, tick);
        if give > larger(GREAT_GIVE * size, -MISMATCH * contact.manifold.gap()) {
            contact.bearing = Bearing::default();
            pair.is_watched = true;
        }
    }
}
