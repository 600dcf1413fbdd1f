//! The list of the pairs that rest on manifolds.
//!
//! A large pile's pairs do not fit in the cache. So each has a brief, and a tick reads no more than that
//! of one that is quiet. Briefs change no result, and any may be dropped between steps.

use super::shape_pair::{Seat, ShapePair};
use crate::common::{Level, Threads};

/// They take their colours in this order, so serials fix it.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShapePairs {
    pub all: Vec<ShapePair>,
    /// In a tick, one for each that there was as it began.
    pub briefs: Vec<Brief>,
    /// How many have been put in their places.
    placed: usize,
    /// Whether some were placed in mid-tick, after all the others.
    has_latecomers: bool,
}

/// Enough of a [`ShapePair`] to spare most passes from reading it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Brief {
    pub slots: [u32; 2],
    pub quiet: Option<Quiet>,
}

/// A pair that is seated in a calm pile, and under no strain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quiet {
    pub seat: Seat,
    /// That of its mooring.
    pub pose: [f32; 3],
    /// Whether it touched in the last step.
    pub touched: bool,
    /// Whether it touches even if it bears nothing. The pair has not been told.
    pub is_close: bool,
}

/// Takes in what each pair bears as a tick begins, while that is in the cache.
pub(crate) trait Weigher: Send {
    fn weigh(&mut self, index: u32, pair: &mut ShapePair);

    /// The same for a quiet pair with these normal forces. If they strain it, this does nothing and says no.
    fn weigh_quiet(&mut self, index: u32, slots: [u32; 2], level: Level, forces: [f64; 2]) -> bool;
}

impl Brief {
    #[inline(always)]
    pub fn quiet_at(&self) -> Option<Level> {
        self.quiet.map(|quiet| quiet.seat.level)
    }

    /// In a tick, has its pair stand for itself from now on.
    #[inline(always)]
    pub fn rouse(&mut self, pair: &mut ShapePair) {
        if let Some(quiet) = self.quiet.take() {
            pair.touched.now |= quiet.is_close;
        }
    }
}

impl ShapePairs {
    /// Puts those that have been added in order among themselves. Says whether there were any.
    pub fn sort_newcomers(&mut self) -> bool {
        let newcomers = &mut self.all[self.placed..];
        newcomers.sort_unstable_by_key(ShapePair::key);
        let are_any = !newcomers.is_empty();
        self.has_latecomers |= are_any;
        self.placed = self.all.len();
        are_any
    }

    #[inline(always)]
    pub fn has_newcomers(&self) -> bool {
        self.placed < self.all.len()
    }

    /// Shares them out in runs, each with the index of its first, and the briefs of as many as have them.
    pub fn runs<'a>(
        &'a mut self,
        threads: &Threads,
    ) -> impl Iterator<Item = (usize, &'a mut [ShapePair], &'a mut [Brief])> + use<'a> {
        let size = self.run_length(threads);
        let mut briefs = self.briefs.chunks_mut(size);
        let runs = (0..).step_by(size).zip(self.all.chunks_mut(size));
        runs.map(move |(first, pairs)| (first, pairs, briefs.next().unwrap_or_default()))
    }

    fn run_length(&self, threads: &Threads) -> usize {
        /// A shorter run does not repay a thread.
        const SHORTEST: usize = 512;
        self.all.len().div_ceil(threads.count()).max(SHORTEST)
    }

    pub fn sort(&mut self) {
        self.sort_newcomers();
        if std::mem::take(&mut self.has_latecomers) && !self.all.is_sorted_by_key(ShapePair::key) {
            self.all.sort_by_key(ShapePair::key);
            self.briefs.clear();
        }
    }

    /// `stays` says from its slots alone that a pair is kept, which spares reading it.
    pub fn retain(
        &mut self,
        stays: impl Fn([u32; 2]) -> bool,
        keep: impl FnMut(&ShapePair) -> bool,
    ) {
        self.sort_newcomers();
        let first = self.briefs.iter().take_while(|brief| stays(brief.slots)).count();
        self.retain_from(first, keep);
    }

    /// Among those on walls, which come last.
    pub fn retain_on_walls(&mut self, keep: impl FnMut(&ShapePair) -> bool) {
        self.sort();
        self.retain_from(self.all.partition_point(|pair| !pair.ends.with_wall), keep);
    }

    fn retain_from(&mut self, first: usize, mut keep: impl FnMut(&ShapePair) -> bool) {
        let Some(kept) = self.all[first..].iter().position(|pair| !keep(pair)) else { return };
        let mut is_first = true;
        let goes = |pair: &mut ShapePair| std::mem::take(&mut is_first) || !keep(pair);
        self.all.extract_if(first + kept.., goes).for_each(drop);
        self.briefs.truncate(first + kept);
        self.placed = self.all.len();
    }
}
