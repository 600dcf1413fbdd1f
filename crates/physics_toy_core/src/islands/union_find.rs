//! Sorts balls into sets that are linked by pairs.

#[derive(Clone, Debug, Default)]
pub(super) struct UnionFind(Vec<u32>);

impl UnionFind {
    /// Makes this many sets of one.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    #[inline(always)]
    pub fn unite(&mut self, items: [u32; 2]) {
        let [one, another] = items.map(|item| self.root(item));
        self.0[one.max(another)] = one.min(another) as u32;
    }

    /// The first item of its set.
    #[inline(always)]
    pub fn root(&mut self, item: u32) -> usize {
        let mut item = item as usize;
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn agrees_with_relabelling_every_item_at_each_link() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut sets = UnionFind::default();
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
