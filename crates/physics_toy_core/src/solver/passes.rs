//! Runs the kernel over the constraints of one level, colour by colour.

use super::{
    batch::Batch,
    graph::{ConstraintGraph, Part, Place, flag},
};
use crate::{
    bodies::{Bodies, Body},
    common::{LANES, LaneWidth, Level, Substep, Threads},
    contacts::Spring,
};
use fearless_simd::{Simd, dispatch};

/// A colour with fewer batches than this does not repay a second thread.
pub(super) const MANY_BATCHES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    WarmStart,
    Solve,
    Relax,
}

/// What a pass runs on. Neither changes a result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Processor {
    pub threads: Threads,
    pub lane_width: LaneWidth,
}

#[derive(Clone, Copy)]
pub(super) struct Pass {
    stage: Stage,
    level: Level,
    seconds: f64,
}

impl ConstraintGraph {
    pub(super) fn run(&mut self, pass: Pass, bodies: &mut Bodies, processor: &Processor) {
        if self.count_at(pass.level) == 0 {
            return;
        }
        self.sort_serial(pass.level, bodies);
        let division = self.division;
        let level = usize::from(pass.level);
        let (ranges, [across, serial]) = self.parts_mut() else { return };
        let colours = ranges.iter().chain([&*across]).map(|part| part.batches[level].len());
        let width = processor.lane_width.level();
        for colour in 0..colours.max().unwrap_or(0) {
            let count = |part: &Part| part.batches[level].get(colour).map_or(0, Vec::len);
            let is_large = ranges.iter().map(count).sum::<usize>() >= MANY_BATCHES;
            let parts = ranges.iter_mut().zip(division.split(&mut bodies.all));
            let threads = processor.threads.only_if(is_large);
            threads.share(parts, |(part, (_, bodies))| pass.run(width, part, colour, bodies));
            pass.run(width, across, colour, &mut bodies.all);
        }
        pass.run(width, serial, 0, &mut bodies.all);
    }

    /// Measures every constraint, and sets its masses and limits for the tick. Those that need a
    /// review are flagged.
    pub fn prepare(&mut self, bodies: &Bodies, tick: f64, processor: &Processor) {
        if self.count() == 0 {
            return;
        }
        let width = processor.lane_width.level();
        let threads = processor.threads.only_if(self.count() > MANY_BATCHES * LANES);
        let (ranges, others) = self.parts_mut();
        threads.share(ranges, |part| prepare_part(width, part, &bodies.all, tick));
        others.iter_mut().for_each(|part| prepare_part(width, part, &bodies.all, tick));
    }

    /// Forgets which constraints the last relaxing flagged.
    pub fn clear_flags(&mut self) {
        self.parts.iter_mut().flat_map(|part| &mut part.flagged).for_each(Vec::clear);
    }
}

#[inline(never)]
fn prepare_part(width: fearless_simd::Level, part: &mut Part, bodies: &[Body], tick: f64) {
    let bodies = bodies.get(part.first as usize..).unwrap_or_default();
    dispatch!(width, simd => for ((level, colours), flagged) in (0..).zip(&mut part.batches).zip(&mut part.flagged) {
        let substep = Substep::nth(0, level, tick);
        for (colour, batches) in (0..).zip(colours) {
            for (index, batch) in (0..).zip(batches) {
                flag(flagged, colour, index, batch.prepare_all(simd, bodies, &substep));
            }
        }
    })
}

impl Pass {
    pub fn new(stage: Stage, substep: &Substep) -> Self {
        Self { stage, level: substep.level, seconds: substep.length }
    }

    #[inline(never)]
    fn run(self, width: fearless_simd::Level, part: &mut Part, colour: usize, bodies: &mut [Body]) {
        let level = usize::from(self.level);
        let Some(batches) = part.batches[level].get_mut(colour) else { return };
        let flagged = &mut part.flagged[level];
        dispatch!(width, simd => self.run_lanes(simd, batches, flagged, colour as u8, bodies))
    }

    /// Its arguments are values, so that what follows from them is worked out just once.
    #[inline(always)]
    fn run_lanes<S: Simd>(
        self,
        simd: S,
        batches: &mut [Batch],
        flagged: &mut Vec<Place>,
        colour: u8,
        bodies: &mut [Body],
    ) {
        let spring = Spring::at(self.level);
        match self.stage {
            Stage::WarmStart => {
                for batch in batches {
                    batch.warm_start(simd, bodies, self.seconds);
                }
            }
            Stage::Solve => {
                for batch in batches {
                    batch.solve(simd, bodies, spring, self.seconds);
                }
            }
            Stage::Relax => {
                for (index, batch) in (0..).zip(batches) {
                    flag(flagged, colour, index, batch.relax(simd, bodies, spring, self.seconds));
                }
            }
        }
    }
}
