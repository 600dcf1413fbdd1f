//! Solves the resting contacts of blocks, and of whatever else rests on manifolds.
//!
//! Manifolds are measured once a tick. After that, only those of bodies that have stirred are measured
//! again, so a still pile costs little more than its kernel.

mod batch;
mod direct;
mod graph;
mod review;

use super::passes::{self, Processor};
use crate::{
    bodies::Bodies,
    common::{Division, LEVELS, Level, Substep, Threads, spare},
    contacts::{Ends, Overlap, Overlaps, Seat, ShapePair, ShapePairs, Shapes, Stage},
    joints::Joints,
};
use batch::Constraint;
use direct::Structures;
use graph::Graph;

/// A pass over fewer pairs than this does not repay a thread.
const MANY: usize = 512;

#[derive(Clone, Debug, Default)]
pub(crate) struct ManifoldSolver {
    graph: Graph,
    structures: [Structures; LEVELS],
    /// By level: whether any pair may need looking at in its next substep.
    is_restless: [bool; LEVELS],
    /// How many manifolds rested as the last tick ended.
    pub resting: usize,
    /// One for each thread.
    findings: Vec<Findings>,
}

/// What one thread has found among its pairs, in their order.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
struct Findings {
    /// With the index of the pair, and of the manifold in that.
    constraints: Vec<(u32, u32, Constraint)>,
    left: Vec<Seat>,
    overlaps: Vec<Overlap>,
    is_restless: bool,
}

/// Whether a pair's manifolds may no longer follow from those that were last measured.
#[inline(always)]
pub(crate) fn is_stirred(ends: Ends, stage: Stage) -> bool {
    let of_body = |slot| stage.bodies.block(slot).is_none_or(|frame| frame.is_stirred);
    ends.slots().into_iter().any(of_body)
        || ends.with_wall && stage.walls[ends.other].motion.is_some()
}

/// Shares out the pairs in runs, each with the index of its first.
fn runs<'a>(
    pairs: &'a mut [ShapePair],
    threads: &Threads,
) -> impl Iterator<Item = (usize, &'a mut [ShapePair])> + use<'a> {
    let size = pairs.len().div_ceil(threads.count()).max(MANY);
    (0..).step_by(size).zip(pairs.chunks_mut(size))
}

impl ManifoldSolver {
    /// Measures every pair. No body's acceleration exceeds `strongest`.
    pub fn begin_tick(
        &mut self,
        pairs: &mut ShapePairs,
        stage: Stage,
        (threads, division): (&Threads, Division),
        strongest: f64,
        tick: f64,
    ) {
        self.graph.divide(division);
        self.is_restless = [!pairs.all.is_empty(); LEVELS];
        pairs.sort();
        threads.share(runs(&mut pairs.all, threads), |(_, pairs)| {
            for pair in pairs {
                pair.measure(&Shapes::at(stage, pair.ends, 0.0), strongest, tick, |_| {});
            }
        });
    }

    /// Has the next substep of a level look for pairs that have stirred.
    pub fn stir(&mut self, level: Level) {
        self.is_restless[usize::from(level)] = true;
    }

    pub fn is_restless(&self, level: Level) -> bool {
        self.is_restless[usize::from(level)]
    }

    /// Brings the constraints of a level up to date. Says whether it has any.
    pub fn sort_pairs(
        &mut self,
        pairs: &mut ShapePairs,
        (stage, overlaps): (Stage, &mut Overlaps),
        (substep, strongest): (&Substep, f64),
        threads: &Threads,
    ) -> bool {
        let Self { graph, structures, is_restless, findings, .. } = self;
        let level = substep.level;
        if pairs.sort_newcomers() {
            *is_restless = [true; LEVELS];
        }
        if !is_restless[usize::from(level)] {
            return graph.is_used(level);
        }
        findings.resize_with(threads.count(), Findings::default);
        let work = runs(&mut pairs.all, threads).zip(&mut *findings);
        threads.share(work, |((first, pairs), findings)| {
            for (index, pair) in (first as u32..).zip(pairs).filter(|(_, pair)| pair.level == level)
            {
                findings.look_at((index, pair), (stage, graph), (substep, strongest));
            }
        });

        is_restless[usize::from(level)] = false;
        let are_many = pairs.all.len() > MANY;
        for found in findings {
            is_restless[usize::from(level)] |= std::mem::take(&mut found.is_restless);
            overlaps.found.append(&mut found.overlaps);
            for seat in found.left.drain(..) {
                graph.batch_mut(seat, level).set(seat.lane.into(), &Constraint::default());
            }
            for (pair, index, constraint) in &found.constraints {
                let ShapePair { ends, contacts, .. } = &mut pairs.all[*pair as usize];
                let new = || {
                    let seat = graph.new_seat(*ends, level, stage.bodies.all.len());
                    let is_small = |slot| {
                        stage.bodies.block(slot).is_some_and(|frame| !frame.is_in_large_pile)
                    };
                    if !are_many || ends.bodies().any(is_small) {
                        structures[usize::from(level)].add(*ends, seat);
                    }
                    seat
                };
                let seat = *contacts[*index as usize].seat.get_or_insert_with(new);
                graph.batch_mut(seat, level).set(seat.lane.into(), constraint);
            }
            found.constraints.clear();
        }
        graph.is_used(level)
    }

    /// Call before a substep's first pass.
    pub(super) fn find_structures(&mut self, level: Level, bodies: &Bodies, joints: &Joints) {
        self.structures[usize::from(level)].update(&mut self.graph, level, bodies, joints);
    }

    /// Call after its iteration.
    pub(super) fn solve_structures(
        &mut self,
        substep: &Substep,
        bodies: &mut Bodies,
        joints: &Joints,
    ) {
        self.structures[usize::from(substep.level)].solve(&mut self.graph, substep, bodies, joints);
    }

    pub(super) fn run(
        &mut self,
        stage: passes::Stage,
        substep: &Substep,
        bodies: &mut Bodies,
        processor: &Processor,
    ) {
        self.graph.run(stage, substep, bodies, processor);
    }

    /// Gives each manifold its forces back.
    pub fn end_tick(&mut self, pairs: &mut ShapePairs, threads: &Threads) {
        let graph = &self.graph;
        threads.share(runs(&mut pairs.all, threads), |(_, pairs)| {
            for pair in pairs {
                read_forces(pair, graph);
                for contact in &mut pair.contacts {
                    contact.seat = None;
                    if contact.bearing.normal_force() == 0.0 {
                        contact.bearing = Default::default();
                    }
                }
                pair.touched.now |= pair.normal_force() > 0.0;
            }
        });
        self.resting = graph.count();
        self.graph.clear();
        self.structures.iter_mut().for_each(Structures::clear);
        spare::release(&mut pairs.all);
    }
}

#[inline(always)]
fn read_forces(pair: &mut ShapePair, graph: &Graph) {
    for contact in &mut pair.contacts {
        if let Some(seat) = contact.seat {
            graph.batch(seat, pair.level).read(seat.lane.into(), &mut contact.bearing);
        }
    }
}

impl Findings {
    #[inline(always)]
    fn look_at(
        &mut self,
        (index, pair): (u32, &mut ShapePair),
        (stage, graph): (Stage, &Graph),
        (substep, strongest): (&Substep, f64),
    ) {
        let is_first = substep.start == 0.0 && pair.gap > f64::NEG_INFINITY;
        let is_stirred = is_stirred(pair.ends, stage);
        if !(is_first || pair.is_watched || is_stirred) {
            return;
        }
        let shapes = Shapes::at(stage, pair.ends, substep.start);
        if !is_first {
            read_forces(pair, graph);
            pair.measure(&shapes, strongest, substep.tick, |seat| self.left.push(seat));
        }
        let rest = |contact: usize, constraint: &Constraint| {
            self.constraints.push((index, contact as u32, *constraint));
        };
        review::review(pair, (stage, &shapes), substep, &mut self.overlaps, rest);
        self.is_restless |= pair.is_watched || is_stirred;
    }
}
