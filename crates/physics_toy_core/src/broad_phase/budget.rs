//! Limits the work that a step may spend on pairs of balls.
//!
//! Where every ball crosses the whole scene in a tick, each may meet every other. The work would then
//! grow as the square of their number, and again with every impact.

/// A search may find this many balls for nothing, so that an ordinary scene spends none.
const FREE_FINDS: usize = 32;

/// As may a substep look at this many pairs for each ball.
const FREE_PAIRS_PER_BALL: usize = 16;

const BASE_WORK: usize = 1 << 22;
const BASE_PAIRS: usize = 1 << 20;
const PER_BALL: usize = 64;

/// With more pairs than this, the balls are a crowd. Those that do not overlap have a quarter as many.
pub(crate) fn most_uncrowded_pairs(balls: usize) -> usize {
    FREE_PAIRS_PER_BALL * balls + 2048
}

/// The most pairs that are listed in a crowd.
pub(crate) fn most_pairs(balls: usize) -> usize {
    BASE_PAIRS + PER_BALL * balls
}

/// How many more pairs a step may look at. Once it is spent, balls meet only walls.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PairBudget(usize);

impl PairBudget {
    pub fn for_balls(count: usize) -> Self {
        Self(BASE_WORK + PER_BALL * count)
    }

    pub fn is_spent(self) -> bool {
        self.0 == 0
    }

    pub fn pay_for_search(&mut self, found: usize) {
        self.0 = self.0.saturating_sub(found.saturating_sub(FREE_FINDS));
    }

    pub fn pay_for_substep(&mut self, pairs: usize, balls: usize) {
        self.0 = self.0.saturating_sub(pairs.saturating_sub(FREE_PAIRS_PER_BALL * balls));
    }
}
