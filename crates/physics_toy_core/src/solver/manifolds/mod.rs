//! Solves the resting contacts of blocks, and of whatever else rests on manifolds.
//!
//! Manifolds are measured once a tick, unless they have settled. After that, only those of bodies that
//! have stirred are measured again. They get their colours afresh in each tick, in order of serial.

mod batch;
mod direct;
mod graph;
mod review;
mod settled;

use super::passes::{self, Processor};
use crate::{
    bodies::Bodies,
    common::{Division, LEVELS, Level, Substep, Threads, spare},
    contacts::{
        Bearing, Brief, Ends, Mooring, Overlap, Overlaps, PARTING_GAP, PartContact, Quiet, Seat,
        ShapePair, ShapePairs, Shapes, Stage, Weigher, is_calm,
    },
    joints::Joints,
};
use batch::Constraint;
use direct::Structures;
use graph::Graph;
use settled::Settled;

/// Among more pairs than this, only those of small piles may be solved directly.
const MANY: usize = 512;
/// Fewer than this make no calm pile.
const FEWEST_TO_SETTLE: usize = 255;

#[derive(Clone, Debug, Default)]
pub(crate) struct ManifoldSolver {
    graph: Graph,
    settled: Settled,
    may_settle: bool,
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
    /// Pairs that are moored and have no seat, and those that may now be moored.
    unseated: Vec<u32>,
    settling: Vec<(u32, Constraint)>,
    /// How many settled seats its pairs had as the tick began.
    seated: usize,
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

impl ManifoldSolver {
    /// Measures every pair. No body's acceleration exceeds `strongest`. There must be a weigher for each
    /// thread.
    pub fn begin_tick(
        &mut self,
        pairs: &mut ShapePairs,
        stage: Stage,
        (threads, division): (&Threads, Division),
        (strongest, tick): (f64, f64),
        weighers: impl Iterator<Item = impl Weigher>,
    ) {
        self.graph.divide(division);
        self.is_restless = [!pairs.all.is_empty(); LEVELS];
        pairs.sort();
        let Self { settled, findings, .. } = self;
        let may_settle = pairs.all.len() >= FEWEST_TO_SETTLE;
        let is_sound = may_settle && settled.begin_tick(stage.bodies, (threads, division), tick);
        findings.resize_with(threads.count(), Findings::default);
        findings.iter_mut().for_each(|found| found.seated = 0);
        pairs.briefs.resize(pairs.all.len(), Brief::default());
        let runs = pairs.runs(threads).zip(&mut *findings).zip(weighers);
        threads.share(runs, |(((first, pairs, briefs), found), mut weigher)| {
            for ((index, pair), brief) in (first as u32..).zip(pairs).zip(briefs) {
                if let Some(Quiet { seat, pose, .. }) = brief.quiet
                    && is_sound
                    && settled.holds(Ends::unordered(brief.slots), pose).is_some()
                    && weigher.weigh_quiet(
                        index,
                        brief.slots,
                        seat.level,
                        settled.normal_forces(seat),
                    )
                {
                    found.seated += 1;
                    continue;
                }
                if pair.mooring.is_some() {
                    pair.contacts[0].bearing = settled.bearing(&pair.contacts[0]);
                }
                let is_close = found.stay_moored(pair, may_settle.then_some(settled), stage);
                if is_close.is_none() {
                    pair.measure(&Shapes::at(stage, pair.ends, 0.0), strongest, tick, |_| {});
                }
                weigher.weigh(index, pair);
                let quiet = is_close.and_then(|is_close| quiet(pair, is_close));
                *brief = Brief { slots: pair.ends.slots(), quiet };
            }
        });
        // A pair that has gone leaves a lane that nothing can find.
        if is_sound && findings.iter().map(|found| found.seated).sum::<usize>() == settled.count() {
            findings
                .iter_mut()
                .flat_map(|found| found.left.drain(..))
                .for_each(|seat| settled.leave(seat));
            settled.update(threads);
        } else {
            findings.iter_mut().for_each(|found| found.left.clear());
            if settled.count() > 0 {
                for (pair, brief) in pairs.all.iter_mut().zip(&mut pairs.briefs) {
                    if brief.quiet.is_some() {
                        pair.contacts[0].bearing = settled.bearing(&pair.contacts[0]);
                        brief.rouse(pair);
                    }
                    pair.contacts.iter_mut().for_each(|contact| contact.seat = None);
                }
            }
            settled.clear(division);
        }
        self.may_settle = may_settle;
    }

    /// What a manifold bears between ticks.
    pub fn bearing(&self, contact: &PartContact) -> Bearing {
        self.settled.bearing(contact)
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
        let Self { graph, settled, may_settle, structures, is_restless, findings, .. } = self;
        let level = substep.level;
        if pairs.sort_newcomers() {
            *is_restless = [true; LEVELS];
        }
        if !is_restless[usize::from(level)] {
            return graph.is_used(level) || settled.is_used(level);
        }
        findings.resize_with(threads.count(), Findings::default);
        let work = pairs.runs(threads).zip(&mut *findings);
        threads.share(work, |((first, pairs, briefs), findings)| {
            let is_spared = |brief: &Brief| {
                brief.quiet_at().is_some_and(|quiet_at| substep.start == 0.0 || quiet_at != level)
            };
            for (place, pair) in pairs.iter_mut().enumerate() {
                if briefs.get(place).is_some_and(is_spared) {
                    continue;
                }
                let index = (first + place) as u32;
                // The first level is sorted before any is solved.
                if level == 0 && pair.mooring.is_some() {
                    findings.follow_level(pair, stage, (strongest, substep.tick));
                }
                if pair.level == level {
                    findings.look_at(
                        (index, pair),
                        (stage, graph, settled, *may_settle),
                        (substep, strongest),
                    );
                }
                if let Some(brief) = briefs.get_mut(place).filter(|_| pair.mooring.is_none()) {
                    brief.rouse(pair);
                }
            }
        });

        is_restless[usize::from(level)] = false;
        let are_many = pairs.all.len() > MANY;
        for seat in findings.iter_mut().flat_map(|found| found.left.drain(..)) {
            if seat.is_settled {
                settled.leave(seat);
            } else {
                graph.batch_mut(seat).set(seat.lane.into(), &Constraint::default());
            }
        }
        // Those that have colours take them first.
        for index in findings.iter_mut().flat_map(|found| found.unseated.drain(..)) {
            let pair = &mut pairs.all[index as usize];
            let Mooring { pose, colour } = pair.mooring.take().unwrap_or_default();
            pair.is_watched = !settled.seat(pair, (pose, Some(colour)), stage, substep);
            is_restless[usize::from(level)] |= pair.is_watched;
        }
        for found in findings {
            is_restless[usize::from(level)] |= std::mem::take(&mut found.is_restless);
            overlaps.found.append(&mut found.overlaps);
            let known = found.constraints.len();
            for (index, constraint) in found.settling.drain(..) {
                let pair = &mut pairs.all[index as usize];
                if !settled.seat(pair, (settled.pose_of(pair.ends), None), stage, substep) {
                    found.constraints.push((index, 0, constraint));
                }
            }
            if found.constraints.len() > known {
                found.constraints.sort_by_key(|&(pair, ..)| pair);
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
                graph.batch_mut(seat).set(seat.lane.into(), constraint);
            }
            found.constraints.clear();
        }
        graph.is_used(level) || settled.is_used(level)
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
        self.settled.graph.run(stage, substep, bodies, processor);
        self.graph.run(stage, substep, bodies, processor);
    }

    /// Gives each manifold its forces back. A quiet pair is left alone if the tick is a whole step, and it
    /// touches as it did.
    pub fn end_tick(&mut self, pairs: &mut ShapePairs, is_whole_step: bool, threads: &Threads) {
        let (graph, settled) = (&self.graph, &self.settled);
        let is_unchanged = |Quiet { seat, touched, is_close, .. }| {
            is_whole_step && touched == (is_close || settled.normal_forces(seat) != [0.0; 2])
        };
        threads.share(pairs.runs(threads), |(_, pairs, briefs)| {
            for (place, pair) in pairs.iter_mut().enumerate() {
                match briefs.get_mut(place) {
                    Some(brief) if brief.quiet.is_some_and(is_unchanged) => continue,
                    Some(brief) => brief.rouse(pair),
                    None => {}
                }
                read_forces(pair, graph, settled);
                for contact in &mut pair.contacts {
                    contact.seat = contact.seat.filter(|seat| seat.is_settled);
                    contact.bearing = contact.bearing.lasting();
                    pair.touched.now |= contact.bearing.normal_force() > 0.0;
                }
            }
        });
        self.resting = graph.count() + settled.count();
        self.graph.clear();
        self.structures.iter_mut().for_each(Structures::clear);
        spare::release(&mut pairs.all);
        spare::release(&mut pairs.briefs);
    }
}

#[inline(always)]
fn read_forces(pair: &mut ShapePair, graph: &Graph, settled: &Settled) {
    for contact in &mut pair.contacts {
        if let Some(seat) = contact.seat {
            let batch = if seat.is_settled { &settled.graph } else { graph }.batch(seat);
            batch.read(seat.lane.into(), &mut contact.bearing);
        }
    }
}

/// For a moored pair that has been weighed. One that is not quiet is told whether it `is_close`.
#[inline(always)]
fn quiet(pair: &mut ShapePair, is_close: bool) -> Option<Quiet> {
    let contact = &pair.contacts[0];
    let seat = contact.seat.filter(|_| contact.bearing.peak.force == 0.0 && !pair.touched.now);
    pair.touched.now |= is_close && seat.is_none();
    Some(Quiet { seat: seat?, pose: pair.mooring?.pose, touched: pair.touched.before, is_close })
}

impl Findings {
    /// As a tick begins. Unless the pair loses its mooring, it says whether that is close enough to touch.
    #[inline(always)]
    fn stay_moored(
        &mut self,
        pair: &mut ShapePair,
        settled: Option<&Settled>,
        stage: Stage,
    ) -> Option<bool> {
        let Mooring { pose, .. } = pair.mooring?;
        let contact = &mut pair.contacts[0];
        self.seated += usize::from(contact.seat.is_some());
        let size = settled.and_then(|settled| {
            if contact.seat.is_none() {
                contact.manifold =
                    settled.placed(pair.ends, settled.measure(pair.ends, pose, stage)?);
                pair.gap = contact.manifold.gap();
            }
            settled.holds(pair.ends, pose)
        });
        let Some(size) = size else {
            self.unmoor(pair);
            return None;
        };
        pair.is_watched = false;
        pair.is_flying = false;
        Some(pair.gap <= if pair.touched.before { PARTING_GAP * size } else { 0.0 })
    }

    /// Takes a moored pair out of a lane of a level that its pile has left.
    fn follow_level(&mut self, pair: &mut ShapePair, stage: Stage, (strongest, tick): (f64, f64)) {
        if is_calm(pair.level) {
            self.left.extend(pair.contacts[0].seat.take_if(|seat| seat.level != pair.level));
        } else {
            self.unmoor(pair);
            pair.measure(&Shapes::at(stage, pair.ends, 0.0), strongest, tick, |_| {});
        }
    }

    fn unmoor(&mut self, pair: &mut ShapePair) {
        if pair.mooring.take().is_some() {
            self.left.extend(pair.contacts[0].seat.take());
        }
    }

    #[inline(always)]
    fn look_at(
        &mut self,
        (index, pair): (u32, &mut ShapePair),
        (stage, graph, settled, may_settle): (Stage, &Graph, &Settled, bool),
        (substep, strongest): (&Substep, f64),
    ) {
        let is_at_start = substep.start == 0.0;
        let is_calm = is_at_start && is_calm(substep.level);
        let is_moored = pair.mooring.is_some();
        if is_moored && is_calm && !pair.is_watched {
            return self.unseated.extend(pair.contacts[0].seat.is_none().then_some(index));
        }
        let is_first = is_at_start && pair.gap > f64::NEG_INFINITY;
        let is_stirred = is_stirred(pair.ends, stage);
        if !(is_first || pair.is_watched || is_stirred) {
            return;
        }
        let shapes = Shapes::at(stage, pair.ends, substep.start);
        if !is_first {
            read_forces(pair, graph, settled);
        }
        if !is_first || is_moored {
            self.unmoor(pair);
            pair.measure(&shapes, strongest, substep.tick, |seat| self.left.push(seat));
        }
        let known = self.constraints.len();
        let rest = |contact: usize, constraint: &Constraint| {
            self.constraints.push((index, contact as u32, *constraint));
        };
        review::review(pair, (stage, &shapes), substep, &mut self.overlaps, rest);
        self.is_restless |= pair.is_watched || is_stirred;
        let is_ready =
            may_settle && is_calm && is_first && !pair.is_watched && pair.contacts.len() == 1;
        if is_ready
            && self.constraints.len() > known
            && settled.holds(pair.ends, settled.pose_of(pair.ends)).is_some()
        {
            self.settling
                .extend(self.constraints.pop().map(|(.., constraint)| (index, constraint)));
        }
    }
}
