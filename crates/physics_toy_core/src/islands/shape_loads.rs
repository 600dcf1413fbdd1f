//! What the forces that the last tick left on manifolds say about their bodies.

use super::loads::{Loads, Strain, support};
use crate::{
    bodies::{Bodies, Body, Support},
    common::{Level, Substep, larger, smaller},
    contacts::{
        Bearing, ITERATED_SOFTNESS, Peak, RESTING_LEVEL, ShapePair, Shapes, Spring, Stage, Weigher,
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
}

/// Weighs one thread's pairs.
pub(super) struct Scales<'a> {
    pub loads: &'a mut ShapeLoads,
    pub bodies: &'a Bodies,
    pub tick: f64,
    /// The most force times inverse mass that is no strain, for each unit of size.
    pub most_load: f64,
}

/// What a pair's loads are measured against.
struct Bulk {
    inverse_mass: f64,
    weight: f64,
    size: f64,
}

impl Scales<'_> {
    #[inline(always)]
    fn bulk(&self, slots: [u32; 2], with_wall: bool) -> Bulk {
        let [a, b] = slots.map(|slot| &self.bodies[slot]);
        Bulk {
            inverse_mass: a.motion.inverse_mass
                + if with_wall { 0.0 } else { b.motion.inverse_mass },
            weight: larger(a.weight(), b.weight()),
            size: smaller(a.radius, b.radius),
        }
    }

    #[inline(always)]
    fn is_strained(&self, bulk: &Bulk, peak: Peak) -> bool {
        let most = self.most_load * bulk.size;
        (f64::from(peak.force) * bulk.inverse_mass > most) & (bulk.weight > 0.0)
    }

    /// `total` is the sum of the pair's normal forces.
    #[inline(always)]
    fn count(&mut self, index: u32, slots: [u32; 2], level: Level, bulk: &Bulk, total: f64) {
        let ShapeLoads { idle, any_resting, marks, .. } = self.loads;
        let supports = total * bulk.inverse_mass > SUPPORTING_SHARE * bulk.weight;
        let bears = supports & (bulk.weight > 0.0);
        *any_resting |= bears;
        if !bears {
            idle.push(index);
        }
        if supports {
            if marks.is_empty() {
                marks.resize(self.bodies.all.len(), Mark::default());
            }
            for slot in slots {
                let mark = &mut marks[slot as usize];
                mark.is_supported = true;
                mark.squeeze = larger(bulk.weight, mark.squeeze.into()) as f32;
                mark.borne_at |= u8::from(bears) << level;
            }
        }
    }
}

/// As a ball's spring would bear, if it gave as far.
#[inline(always)]
fn spring_force([first, second]: [f64; 2], is_direct: bool) -> f64 {
    larger(first, second) * if is_direct { 0.0 } else { ITERATED_SOFTNESS.into() }
}

impl Weigher for Scales<'_> {
    #[inline(always)]
    fn weigh(&mut self, index: u32, pair: &mut ShapePair) {
        let slots = pair.ends.slots();
        let bulk = self.bulk(slots, pair.ends.with_wall);
        let mut total = 0.0;
        for bearing in pair.contacts.iter_mut().map(|contact| &mut contact.bearing) {
            let force = spring_force(bearing.normal_forces, bearing.is_direct);
            total += bearing.normal_force();
            let steady = smaller(force, bearing.peak.force.into());
            let new = bearing.peak.after(force as f32, self.tick as f32);
            let is_strained = self.is_strained(&bulk, new);
            bearing.peak = if is_strained { new } else { Peak::default() };
            if is_strained | (pair.level > RESTING_LEVEL) & (force > 0.0) {
                self.loads.strains.push(Strain {
                    balls: slots,
                    level: pair.level,
                    stress: f64::from(new.force) / bulk.size,
                    steady_stress: steady / bulk.size,
                });
            }
        }
        self.count(index, slots, pair.level, &bulk, total);
    }

    #[inline(always)]
    fn weigh_quiet(&mut self, index: u32, slots: [u32; 2], level: Level, forces: [f64; 2]) -> bool {
        let bulk = self.bulk(slots, false);
        let peak = Peak { force: spring_force(forces, false) as f32, age: 0.0 };
        let is_quiet = !self.is_strained(&bulk, peak);
        if is_quiet {
            self.count(index, slots, level, &bulk, forces[0] + forces[1]);
        }
        is_quiet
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
