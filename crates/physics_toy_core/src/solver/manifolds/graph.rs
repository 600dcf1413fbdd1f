//! Batches of manifolds, by colour.

use super::batch::Batch;
use crate::{
    bodies::{Bodies, Body},
    common::{Division, LEVELS, Level, Substep},
    contacts::{Ends, Seat, Spring},
    solver::passes::{MANY_BATCHES, Processor, Stage},
};
use fearless_simd::{Simd, dispatch};

/// Manifolds on walls take the colours from this one up, and so are solved last.
pub(super) const FIRST_ON_WALLS: u32 = 48;

/// Those for which no colour is free are solved one at a time, after all others.
const SERIAL: u8 = 64;

/// The manifolds whose bodies are both in one range of slots, by level and then by colour.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
struct Part([Vec<Vec<Batch>>; LEVELS]);

#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    /// One for each range of slots, then one for manifolds across ranges.
    parts: Vec<Part>,
    division: Division,
    /// By slot: a bit for each colour that is taken.
    taken: Vec<u64>,
    /// By level: a bit for each colour in use.
    used: [u128; LEVELS],
}

impl Graph {
    /// It must be empty.
    pub fn divide(&mut self, division: Division) {
        self.division = division;
        self.parts.resize_with(division.parts + 1, Part::default);
    }

    pub fn clear(&mut self) {
        self.parts.iter_mut().flat_map(|part| &mut part.0).flatten().for_each(Vec::clear);
        self.taken.clear();
        self.used = [0; LEVELS];
    }

    pub fn is_used(&self, level: Level) -> bool {
        self.used[usize::from(level)] != 0
    }

    /// How many manifolds rest.
    pub fn count(&self) -> usize {
        let batches = self.parts.iter().flat_map(|part| &part.0).flatten().flatten();
        batches.map(Batch::active_count).sum()
    }

    pub fn is_divided(&self, division: Division) -> bool {
        !self.parts.is_empty() && self.division == division
    }

    #[inline(always)]
    pub fn is_seated(&self, slot: u32) -> bool {
        self.taken.get(slot as usize).is_some_and(|&taken| taken != 0)
    }

    /// A bit for each. `slots` is how many there are in all.
    #[inline(always)]
    pub fn free_colours(&mut self, ends: Ends, slots: usize) -> u64 {
        if self.taken.len() < slots {
            self.taken.resize(slots, 0);
        }
        let [one, another] = ends.slots();
        let on_walls = u64::MAX << FIRST_ON_WALLS;
        let barred = if ends.with_wall { !on_walls } else { on_walls };
        !(self.taken[one as usize] | self.taken[another as usize] | barred)
    }

    pub fn free(&mut self, seat: Seat, slots: [u32; 2]) {
        slots.into_iter().for_each(|slot| self.taken[slot as usize] &= !(1 << seat.colour));
    }

    /// The batches of each part, by level and then by colour.
    pub fn parts(&mut self) -> impl Iterator<Item = &mut [Vec<Vec<Batch>>; LEVELS]> {
        self.parts.iter_mut().map(|part| &mut part.0)
    }

    #[inline(always)]
    pub fn new_seat(&mut self, ends: Ends, level: Level, slots: usize) -> Seat {
        let colour = self.free_colours(ends, slots).trailing_zeros() as u8;
        self.seat_in(colour, ends, level)
    }

    /// The colour must be free.
    #[inline(always)]
    pub fn seat_in(&mut self, colour: u8, ends: Ends, level: Level) -> Seat {
        let [one, another] = ends.slots();
        let range = self.division.part_of(one);
        let is_within = colour != SERIAL && range == self.division.part_of(another);
        if colour != SERIAL {
            self.taken[one as usize] |= 1 << colour;
            self.taken[another as usize] |= 1 << colour;
        }
        self.used[usize::from(level)] |= 1 << colour;

        let part = if is_within { range } else { self.division.parts };
        let first = if is_within { self.division.first(range) } else { 0 };
        let colours = &mut self.parts[part].0[usize::from(level)];
        if colours.len() <= usize::from(colour) {
            colours.resize_with(usize::from(colour) + 1, Vec::new);
        }
        let batches = &mut colours[usize::from(colour)];
        if colour == SERIAL || batches.last().is_none_or(Batch::is_full) {
            batches.push(Batch::default());
        }
        let batch = batches.len() - 1;
        let lane = batches[batch].push([one - first, another - first]);
        Seat {
            is_settled: false,
            level,
            part: part as u8,
            colour,
            lane: lane as u8,
            batch: batch as u32,
        }
    }

    #[inline(always)]
    pub fn batch(&self, seat: Seat) -> &Batch {
        let colours = &self.parts[usize::from(seat.part)].0[usize::from(seat.level)];
        &colours[usize::from(seat.colour)][seat.batch as usize]
    }

    #[inline(always)]
    pub fn batch_mut(&mut self, seat: Seat) -> &mut Batch {
        let colours = &mut self.parts[usize::from(seat.part)].0[usize::from(seat.level)];
        &mut colours[usize::from(seat.colour)][seat.batch as usize]
    }

    pub fn run(
        &mut self,
        stage: Stage,
        substep: &Substep,
        bodies: &mut Bodies,
        processor: &Processor,
    ) {
        let level = usize::from(substep.level);
        let mut colours = self.used[level];
        let Some((across, ranges)) = self.parts.split_last_mut().filter(|_| colours != 0) else {
            return;
        };
        let width = processor.lane_width.level();
        while colours != 0 {
            let colour = colours.trailing_zeros() as usize;
            colours &= colours - 1;
            let run = |part: &mut Part, bodies: &mut [Body]| {
                if let Some(batches) = part.0[level].get_mut(colour) {
                    run_batches(width, stage, substep, batches, bodies);
                }
            };
            let count = |part: &Part| part.0[level].get(colour).map_or(0, Vec::len);
            let is_large = 2 * ranges.iter().map(count).sum::<usize>() >= MANY_BATCHES;
            let parts = ranges.iter_mut().zip(self.division.split(&mut bodies.all));
            processor
                .threads
                .only_if(is_large)
                .share(parts, |(part, (_, bodies))| run(part, bodies));
            run(across, &mut bodies.all);
        }
    }
}

#[inline(never)]
fn run_batches(
    width: fearless_simd::Level,
    stage: Stage,
    substep: &Substep,
    batches: &mut [Batch],
    bodies: &mut [Body],
) {
    let spring = Spring::of_manifolds(substep.level);
    dispatch!(width, simd => run_lanes(simd, stage, (spring, substep.length), batches, bodies))
}

#[inline(always)]
fn run_lanes<S: Simd>(
    simd: S,
    stage: Stage,
    (spring, seconds): (Spring, f64),
    batches: &mut [Batch],
    bodies: &mut [Body],
) {
    match stage {
        Stage::WarmStart => {
            for batch in batches {
                batch.warm_start(simd, bodies, seconds);
            }
        }
        Stage::Solve => {
            for batch in batches {
                batch.solve(simd, bodies, spring, seconds);
            }
        }
        Stage::Relax => {
            for batch in batches {
                batch.relax(simd, bodies, spring, seconds);
            }
        }
    }
}
