//! The pairs that need attention in each substep: all but those between two calm balls.

use super::Bed;
use crate::contacts::Pair;

#[derive(Clone, Debug, Default)]
pub(crate) struct WatchList {
    /// Indices of pairs, in order.
    pub indices: Vec<u32>,
    /// How many pairs, and how many restless balls, there were when it was last updated.
    pairs_seen: usize,
    restless_seen: usize,
}

impl WatchList {
    pub fn clear(&mut self) {
        self.indices.clear();
        self.pairs_seen = 0;
    }

    /// Takes in new pairs, and those of newly roused balls.
    pub fn update(&mut self, pairs: &[Pair], bed: &Bed) {
        if self.restless_seen != bed.restless().len() {
            self.clear();
        }
        for (index, pair) in (self.pairs_seen as u32..).zip(&pairs[self.pairs_seen..]) {
            if pair.is_wall || !(bed.is_calm(pair.ball) & bed.is_calm(pair.other)) {
                self.indices.push(index);
            }
        }
        (self.pairs_seen, self.restless_seen) = (pairs.len(), bed.restless().len());
    }

    pub fn of<'a>(&'a self, pairs: &'a [Pair]) -> impl Iterator<Item = &'a Pair> + Clone {
        self.indices.iter().map(|&index| &pairs[index as usize])
    }
}
