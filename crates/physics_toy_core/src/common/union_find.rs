//! Sorts items into sets that are linked by pairs.

use super::division::Division;
use std::ops::{DerefMut, Range};

/// A set's root is its first item, so no item's parent comes after it.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnionFind<Parents = Vec<u32>> {
    first: u32,
    parents: Parents,
}

impl UnionFind {
    /// Makes this many sets of one.
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    /// The sets of each part. None may cross parts yet.
    pub fn split(&mut self, division: Division) -> impl Iterator<Item = UnionFind<&mut [u32]>> {
        division.split(&mut self.parents).map(|(first, parents)| UnionFind { first, parents })
    }
}

impl<Parents: DerefMut<Target = [u32]>> UnionFind<Parents> {
    pub fn items(&self) -> Range<u32> {
        self.first..self.first + self.parents.len() as u32
    }

    #[inline(always)]
    pub fn unite(&mut self, items: [u32; 2]) {
        let [one, another] = items.map(|item| self.root(item) as u32);
        self.set_parent(one.max(another), one.min(another));
    }

    /// The first item of its set.
    #[inline(always)]
    pub fn root(&mut self, item: u32) -> usize {
        // Most paths are this short, and so take no branch that is hard to predict.
        let mut root = self.flatten(item);
        while self.parent(root) != root {
            root = self.flatten(root);
        }
        root as usize
    }

    /// Gives an item its grandparent for a parent, and returns that. Done to each item in order, this
    /// finds every root.
    #[inline(always)]
    pub fn flatten(&mut self, item: u32) -> u32 {
        let grandparent = self.parent(self.parent(item));
        self.set_parent(item, grandparent);
        grandparent
    }

    #[inline(always)]
    pub fn parent(&self, item: u32) -> u32 {
        self.parents[(item - self.first) as usize]
    }

    #[inline(always)]
    fn set_parent(&mut self, item: u32, parent: u32) {
        self.parents[(item - self.first) as usize] = parent;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn agrees_with_relabelling_every_item_at_each_link() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut sets: UnionFind = UnionFind::default();
        sets.reset(200);
        let mut labels = Vec::from_iter(0..200);
        for _ in 0..300 {
            let link = [(); 2].map(|()| rng.random_range(0..200));
            sets.unite(link);
            let joined = link.map(|item| labels[item as usize]);
            let first = joined[0].min(joined[1]);
            labels
                .iter_mut()
                .filter(|label| joined.contains(label))
                .for_each(|label| *label = first);
            assert!((0..200).map(|item| sets.root(item)).eq(labels.iter().copied()));
        }
    }
}
