//! The constraint graph. A constraint takes the first colour that is free at both its balls, and
//! keeps it while it rests.
//!
//! Colours are solved one after another, so a colour is part of the state. Constraints of one colour
//! share no ball, so their order and their threads change no result. They are filed by part: a range
//! of slots that one thread works on.

use super::batch::{Batch, Constraint};
use crate::{
    bodies::Bodies,
    common::{Division, LANES, LEVELS, Level, Substep, Threads, spare},
    contacts::Touched,
};

/// A ball with more contacts than this has the rest solved one at a time, in order of serial. So
/// are all in islands that take one substep, which keeps their past from mattering.
const COLOURS: u8 = 64;

/// A pass over fewer constraints than this does not repay a thread.
const MANY: usize = 512;

/// Where a constraint is, within its level and its part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(super) colour: u8,
    pub(super) batch: u32,
    pub(super) lane: u8,
}

/// The constraints whose balls are both in one range of slots.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(crate) struct Part {
    /// The first slot.
    pub first: u32,
    /// Whether its batches have one constraint each, and no colour.
    is_serial: bool,
    /// By level, and then by colour.
    pub(super) batches: [Vec<Vec<Batch>>; LEVELS],
    /// By level: constraints that need looking at.
    pub(super) flagged: [Vec<Place>; LEVELS],
}

impl Part {
    /// Calls `visit` with the slots of each constraint.
    #[inline(always)]
    pub fn for_each_pair(&self, mut visit: impl FnMut([u32; 2])) {
        for batches in self.batches.iter().flatten() {
            for batch in batches {
                batch.lanes().for_each(|lane| visit(batch.ends(lane).map(|end| self.first + end)));
            }
        }
    }

    /// Calls `visit` for each batch, with its level and the place of its first lane. It returns a
    /// bit for each lane to flag.
    #[inline(always)]
    pub fn visit(&mut self, mut visit: impl FnMut(Level, &mut Batch) -> u8) {
        for ((level, colours), flagged) in (0..).zip(&mut self.batches).zip(&mut self.flagged) {
            for (colour, batches) in (0..).zip(colours) {
                for (index, batch) in (0..).zip(batches) {
                    flag(flagged, colour, index, visit(level, batch));
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn flag(flagged: &mut Vec<Place>, colour: u8, batch: u32, mut lanes: u8) {
    while lanes != 0 {
        flagged.push(Place { colour, batch, lane: lanes.trailing_zeros() as u8 });
        lanes &= lanes - 1;
    }
}

/// A constraint, and where it belongs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filed {
    pub constraint: Constraint,
    pub level: Level,
    pub colour: Option<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct ConstraintGraph {
    /// One for each range of slots, then one for constraints across ranges, then the serial one.
    pub(super) parts: Vec<Part>,
    pub(super) division: Division,
    /// By slot: a bit for each colour that is taken.
    taken: Vec<u64>,
    counts: [usize; LEVELS],
    /// By level: whether the serial constraints may be out of order.
    is_unsorted: [bool; LEVELS],
    /// About how many constraints have been added out of the order of their slots.
    pub strays: usize,
}

impl Default for ConstraintGraph {
    fn default() -> Self {
        let mut graph = Self {
            parts: Vec::new(),
            division: Division::default(),
            taken: Vec::new(),
            counts: [0; LEVELS],
            is_unsorted: [false; LEVELS],
            strays: 0,
        };
        graph.divide(Division::default());
        graph
    }
}

impl ConstraintGraph {
    /// Empties it, and divides the slots afresh.
    pub fn divide(&mut self, division: Division) {
        let parts = division.parts;
        self.division = division;
        self.parts.resize_with(parts + 2, Part::default);
        for (index, part) in self.parts.iter_mut().enumerate() {
            part.first = if index < parts { division.first(index) } else { 0 };
            part.is_serial = index == parts + 1;
            part.batches.iter_mut().flatten().for_each(Vec::clear);
            part.flagged.iter_mut().for_each(Vec::clear);
        }
        self.taken.fill(0);
        self.counts = [0; LEVELS];
    }

    /// As [`Part::visit`] for each part, whose first slot `visit` gets too.
    #[inline(always)]
    pub fn visit(
        &mut self,
        threads: &Threads,
        visit: impl Fn(Level, &mut Batch, u32) -> u8 + Sync,
    ) {
        if self.count() == 0 {
            return;
        }
        let threads = threads.only_if(self.count() > MANY);
        let visit_part = |part: &mut Part| {
            let first = part.first;
            part.visit(|level, batch| visit(level, batch, first));
        };
        let (ranges, others) = self.parts_mut();
        threads.share(ranges, visit_part);
        others.iter_mut().for_each(visit_part);
    }

    /// Flags the constraints for which a test of their level and balls passes.
    #[inline(always)]
    pub fn flag_if(&mut self, threads: &Threads, test: impl Fn(Level, [u32; 2]) -> bool + Sync) {
        self.visit(threads, |level, batch, first| {
            let passes = |lane| test(level, batch.ends(lane).map(|end| first + end));
            batch.lanes().map(|lane| u8::from(passes(lane)) << lane).sum()
        });
    }

    /// Lets `change` change how each flagged constraint has touched, and clears the flags.
    pub fn touch_flagged(&mut self, mut change: impl FnMut([u32; 2], &mut Touched)) {
        for Part { first, batches, flagged, .. } in &mut self.parts {
            for (colours, flagged) in batches.iter_mut().zip(flagged) {
                for Place { colour, batch, lane } in flagged.drain(..) {
                    let batch = &mut colours[usize::from(colour)][batch as usize];
                    let Constraint { balls, mut touched, .. } =
                        batch.constraint(lane.into(), *first);
                    change(balls, &mut touched);
                    batch.set_touched(lane.into(), touched);
                }
            }
        }
    }

    /// Those of the ranges, and the two others.
    pub fn parts(&self) -> (&[Part], &[Part]) {
        self.parts.split_at(self.parts.len() - 2)
    }

    pub fn parts_mut(&mut self) -> (&mut [Part], &mut [Part]) {
        let ranges = self.parts.len() - 2;
        self.parts.split_at_mut(ranges)
    }

    pub fn count(&self) -> usize {
        self.counts.iter().sum()
    }

    pub fn count_at(&self, level: Level) -> usize {
        self.counts[usize::from(level)]
    }

    pub fn iter(&self) -> impl Iterator<Item = Filed> + Clone {
        self.parts.iter().flat_map(|part| {
            (0..).zip(&part.batches).flat_map(move |(level, colours)| {
                (0..).zip(colours).flat_map(move |(colour, batches)| {
                    let colour = (!part.is_serial).then_some(colour);
                    batches.iter().flat_map(move |batch| {
                        batch.lanes().map(move |lane| Filed {
                            constraint: batch.constraint(lane, part.first),
                            level,
                            colour,
                        })
                    })
                })
            })
        })
    }

    /// Whether a constraint between these balls could have this colour.
    pub fn is_free(&self, balls: [u32; 2], colour: u8) -> bool {
        colour < COLOURS && self.taken_at(balls) >> colour & 1 == 0
    }

    /// The colour for a new constraint.
    pub fn first_free(&self, balls: [u32; 2], level: Level) -> Option<u8> {
        Some(self.taken_at(balls).trailing_ones() as u8).filter(|&free| free < COLOURS && level > 0)
    }

    fn taken_at(&self, balls: [u32; 2]) -> u64 {
        balls.iter().filter_map(|&ball| self.taken.get(ball as usize)).fold(0, |all, one| all | one)
    }

    /// Its colour must be free. With a substep, it is ready to be solved in that.
    pub fn add(&mut self, filed: &Filed, bodies: &Bodies, substep: Option<&Substep>) {
        let Filed { constraint, level, colour } = *filed;
        let level = usize::from(level);
        let ranges = self.parts.len() - 2;
        let [range, others_range] = constraint.balls.map(|ball| self.division.part_of(ball));
        let part = match colour {
            None => ranges + 1,
            Some(_) if range != others_range => ranges,
            Some(_) => range,
        };
        self.counts[level] += 1;
        self.strays += 1;
        self.is_unsorted[level] |= colour.is_none();
        if let Some(colour) = colour {
            debug_assert!(self.is_free(constraint.balls, colour));
            self.taken.resize(self.taken.len().max(bodies.all.len()), 0);
            constraint.balls.iter().for_each(|&ball| self.taken[ball as usize] |= 1 << colour);
        }

        let Part { first, is_serial, batches, .. } = &mut self.parts[part];
        let colours = &mut batches[level];
        let colour = usize::from(colour.unwrap_or(0));
        colours.resize_with(colours.len().max(colour + 1), Vec::new);
        let batches = &mut colours[colour];
        if *is_serial || batches.last().is_none_or(|batch| batch.lanes().end == LANES) {
            batches.push(Batch::default());
        }
        let index = batches.len() - 1;
        let lane = batches[index].push(&constraint, *first, bodies);
        if let Some(substep) = substep {
            batches[index].prepare(lane, &bodies.all[*first as usize..], substep);
        }
    }

    /// Looks at each flagged constraint of a level, in no set order, and takes out those that
    /// `takes` says so of. That gets the batch, the lane and the part's first slot too.
    pub fn take_flagged(
        &mut self,
        level: Level,
        mut takes: impl FnMut(Filed, (&Batch, usize, u32)) -> bool,
    ) {
        let index = usize::from(level);
        for Part { first, is_serial, batches, flagged } in &mut self.parts {
            // From the back, since the last of a colour fills each gap.
            debug_assert!(flagged[index].is_sorted());
            while let Some(Place { colour, batch, lane }) = flagged[index].pop() {
                let batches = &mut batches[index][usize::from(colour)];
                let batch = batch as usize;
                let lane = usize::from(lane);
                let constraint = batches[batch].constraint(lane, *first);
                let colour = (!*is_serial).then_some(colour);
                if !takes(Filed { constraint, level, colour }, (&batches[batch], lane, *first)) {
                    continue;
                }
                self.counts[index] -= 1;
                self.is_unsorted[index] |= *is_serial;
                for ball in constraint.balls.iter().filter(|_| !*is_serial) {
                    self.taken[*ball as usize] &= !(1 << colour.unwrap_or(0));
                }
                let last = batches.len() - 1;
                let filler = batches[last];
                batches[batch].copy_lane(lane, &filler, filler.lanes().end - 1);
                batches[last].pop();
                if batches[last].lanes().is_empty() {
                    batches.pop();
                }
            }
        }
    }

    pub fn take_all_flagged(&mut self, mut take: impl FnMut(Filed)) {
        for level in 0..LEVELS as Level {
            self.take_flagged(level, |filed, _| {
                take(filed);
                true
            });
        }
    }

    /// Gives back the room of levels that a large pile has left.
    pub fn release_spare(&mut self) {
        for Part { batches, flagged, .. } in &mut self.parts {
            batches.iter_mut().flatten().for_each(spare::release);
            flagged.iter_mut().for_each(spare::release);
        }
    }

    /// Flags each constraint with no colour that could have one.
    pub fn flag_uncoloured(&mut self) {
        let taken = &self.taken;
        let Some(part) = self.parts.last_mut() else { return };
        part.visit(|level, batch| {
            let at = |ball: u32| taken.get(ball as usize).copied().unwrap_or(0);
            let [one, another] = batch.ends(0).map(at);
            u8::from(level > 0 && one | another != u64::MAX)
        });
    }

    /// Puts the constraints with no colour in order of serial. None may be flagged.
    pub(super) fn sort_serial(&mut self, level: Level, bodies: &Bodies) {
        let level = usize::from(level);
        if std::mem::take(&mut self.is_unsorted[level])
            && let Some(batches) =
                self.parts.last_mut().and_then(|part| part.batches[level].first_mut())
        {
            batches.sort_unstable_by_key(|batch| batch.ends(0).map(|ball| bodies.serial(ball)));
        }
    }
}
