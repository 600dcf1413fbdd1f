//! The pairs that need attention in each substep: all but those between two calm balls.

use super::SolverBodies;
use crate::contacts::Pair;

#[derive(Clone, Debug, Default)]
pub(crate) struct WatchList {
    /// Indices of pairs, in order.
    pub indices: Vec<u32>,
    /// How many pairs, and how many active balls, there were when it was last updated.
    pairs_seen: usize,
    active_seen: usize,
}

impl WatchList {
    pub fn clear(&mut self) {
        self.indices.clear();
        self.pairs_seen = 0;
    }

    /// Takes in new pairs, and those of newly activated balls.
    pub fn update(&mut self, pairs: &[Pair], solver_bodies: &SolverBodies) {
        if self.active_seen != solver_bodies.active().len() {
            self.clear();
        }
        for (index, pair) in (self.pairs_seen as u32..).zip(&pairs[self.pairs_seen..]) {
            if pair.is_wall
                || !(solver_bodies.is_calm(pair.ball) & solver_bodies.is_calm(pair.other))
            {
                self.indices.push(index);
            }
        }
        self.pairs_seen = pairs.len();
        self.active_seen = solver_bodies.active().len();
    }

    pub fn of<'a>(&'a self, pairs: &'a [Pair]) -> impl Iterator<Item = &'a Pair> + Clone {
        self.indices.iter().map(|&index| &pairs[index as usize])
    }
}
