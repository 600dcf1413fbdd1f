//! Runs the kernel over all contacts, on as many threads as there are.
//!
//! The balls are cut into parts by index. Contacts within different parts are independent; those
//! across parts come next. Walls come last, so that a load squeezes balls into each other before it
//! does into walls.

use super::{
    batch::{Batch, Packed},
    colouring::Colouring,
};
use crate::{
    common::{LaneWidth, Threads, part_size},
    contacts::Pair,
};
use fearless_simd::dispatch;
use glam::DVec2;

#[derive(Clone, Debug, Default)]
pub(crate) struct ConstraintGraph {
    pub lane_width: LaneWidth,
    pub threads: Threads,
    part_size: usize,
    /// By ball, to save dividing.
    parts: Vec<u16>,
    within_parts: Vec<Colouring>,
    /// Across parts, and on walls.
    others: [Colouring; 2],
}

#[derive(Clone, Copy)]
enum Pass<'a> {
    WarmStart,
    /// With the substeps in a second.
    Solve(f64),
    Relax(f64, &'a [DVec2]),
}

impl ConstraintGraph {
    /// Starts a tick afresh.
    pub(super) fn clear(&mut self, ball_count: usize) {
        self.part_size = part_size(ball_count);
        self.within_parts.resize_with(ball_count.div_ceil(self.part_size), Colouring::default);
        self.parts.clear();
        for (part, colouring) in (0..).zip(&mut self.within_parts) {
            let balls = self.parts.len()..(self.parts.len() + self.part_size).min(ball_count);
            self.parts.resize(balls.end, part);
            colouring.clear(balls);
        }
        self.others.iter_mut().for_each(|colouring| colouring.clear(0..ball_count));
    }

    /// Gives each of these pairs a colour, and a slot in a batch of that colour.
    pub(super) fn colour(&mut self, pairs: &mut [Pair]) {
        pairs.iter_mut().for_each(|pair| self.colouring(pair).assign_colour(pair));
        self.within_parts.iter_mut().chain(&mut self.others).for_each(Colouring::lay_out);
        pairs.iter_mut().for_each(|pair| self.colouring(pair).assign_slot(pair));
    }

    #[inline(always)]
    pub(super) fn colouring(&mut self, pair: &Pair) -> &mut Colouring {
        let [part, others_part] = pair.balls().map(|ball| self.parts[ball as usize]);
        if pair.is_wall || part != others_part {
            &mut self.others[usize::from(pair.is_wall)]
        } else {
            &mut self.within_parts[usize::from(part)]
        }
    }

    /// Warm starts, and then makes one iteration as springs. `rate` is substeps a second.
    pub(super) fn solve(&mut self, motions: &mut [Packed], rate: f64) {
        let width = self.lane_width;
        for colouring in &mut self.others {
            Pass::WarmStart.run(width, &mut colouring.batches, motions);
        }
        let parts = self.within_parts.iter_mut().zip(motions.chunks_mut(self.part_size));
        self.threads.share(parts, |(colouring, motions)| {
            Pass::WarmStart.run(width, &mut colouring.batches, motions);
            Pass::Solve(rate).run(width, &mut colouring.batches, motions);
        });
        for colouring in &mut self.others {
            Pass::Solve(rate).run(width, &mut colouring.batches, motions);
        }
    }

    /// Follows the `travels`, and makes one iteration as if rigid.
    pub(super) fn relax(&mut self, motions: &mut [Packed], travels: &[DVec2], rate: f64) {
        let width = self.lane_width;
        let size = self.part_size;
        let parts =
            self.within_parts.iter_mut().zip(motions.chunks_mut(size)).zip(travels.chunks(size));
        self.threads.share(parts, |((colouring, motions), travels)| {
            Pass::Relax(rate, travels).run(width, &mut colouring.batches, motions);
        });
        for colouring in &mut self.others {
            Pass::Relax(rate, travels).run(width, &mut colouring.batches, motions);
        }
    }
}

impl Pass<'_> {
    #[inline(never)]
    fn run(self, width: LaneWidth, batches: &mut [Batch], motions: &mut [Packed]) {
        dispatch!(width.level(), simd => match self {
            Self::WarmStart => for batch in batches {
                batch.warm_start(simd, motions);
            },
            Self::Solve(rate) => for batch in batches {
                batch.solve(simd, motions, rate);
            },
            Self::Relax(rate, travels) => for batch in batches {
                batch.relax(simd, motions, travels, rate);
            },
        })
    }
}
