//! A hashed grid of boxes, with one level for each power-of-two size in use.
//!
//! A box is filed once, by its lower corner, on the level whose cells just hold it. So one huge,
//! fast or distant ball costs the others nothing.

use crate::bounds::Bounds;
use glam::{DVec2, I64Vec2};
use std::ops::ControlFlow;

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    levels: Vec<Level>,
    /// The newest entry of each bucket. The length is a power of two.
    buckets: Vec<u32>,
    /// Buckets from one row of cells to the next. Odd, so that columns use every bucket.
    row_stride: i64,
    entries: Vec<Entry>,
    /// Each item's current entry.
    entry_of: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Level {
    exponent: i32,
    cells_per_length: f64,
    longest_side: f64,
    bounds: Bounds,
    count: u32,
    newest: u32,
}

#[derive(Clone, Debug)]
struct Entry {
    bounds: Bounds,
    /// Tells apart the cells that share a bucket.
    cell_tag: u32,
    item: u32,
    older_in_bucket: u32,
    older_in_level: u32,
}

impl Level {
    /// Truncation doubles the cells on the axes, but keeps their order, which is all that matters.
    fn cell(&self, point: DVec2) -> I64Vec2 {
        (point * self.cells_per_length).as_i64vec2()
    }

    fn tag(&self, y: i64) -> u32 {
        (y as u32) << 11 | (self.exponent as u32 & 0x7ff)
    }
}

impl Grid {
    /// Empties the grid, ready for items numbered below `item_count`.
    pub fn reset(&mut self, item_count: usize) {
        let bucket_count = (4 * item_count).next_power_of_two();
        self.levels.clear();
        self.entries.clear();
        self.buckets.clear();
        self.buckets.resize(bucket_count, NONE);
        self.entry_of.clear();
        self.entry_of.resize(item_count, NONE);
        self.row_stride = bucket_count.isqrt() as i64 | 1;
    }

    /// Files `item` under `bounds`, in place of any box that it had.
    pub fn insert(&mut self, item: u32, bounds: Bounds) {
        let index = self.entries.len() as u32;
        let replaced = std::mem::replace(&mut self.entry_of[item as usize], index);
        if let Some(entry) = self.entries.get_mut(replaced as usize) {
            entry.bounds = Bounds::EMPTY;
        }

        let level_index = self.level_for(bounds.longest_side());
        let level = &self.levels[level_index];
        let cell = level.cell(bounds.min);
        let bucket = self.bucket(level, cell.x, cell.y);
        self.entries.push(Entry {
            bounds,
            cell_tag: level.tag(cell.y),
            item,
            older_in_bucket: self.buckets[bucket],
            older_in_level: level.newest,
        });
        self.buckets[bucket] = index;

        let level = &mut self.levels[level_index];
        level.longest_side = level.longest_side.max(bounds.longest_side());
        level.bounds = level.bounds.union(&bounds);
        level.count += 1;
        level.newest = index;
    }

    /// Calls `visit` once for each item whose box overlaps `area`.
    pub fn for_each(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        let _ = self.try_for_each(area, |item| {
            visit(item);
            ControlFlow::Continue(())
        });
    }

    /// Like [`Self::for_each`], until `visit` breaks.
    pub fn try_for_each(
        &self,
        area: &Bounds,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for level in self.levels.iter().filter(|level| level.bounds.overlaps(area)) {
            let first = level.cell((area.min - level.longest_side).max(level.bounds.min));
            let last = level.cell(area.max.min(level.bounds.max));
            let span = last.saturating_sub(first).saturating_add(I64Vec2::ONE);

            // A wide search of a sparse level is quicker entry by entry. This also keeps a row
            // of the search too short to visit a bucket twice.
            let worth_it = i64::from(level.count).min(self.buckets.len() as i64).min(1 << 20);
            if span.x.saturating_mul(span.y) > worth_it {
                let mut index = level.newest;
                while let Some(entry) = self.entries.get(index as usize) {
                    if entry.bounds.overlaps(area) {
                        visit(entry.item)?;
                    }
                    index = entry.older_in_level;
                }
                continue;
            }

            for y in (0..span.y).map(|row| first.y + row) {
                let tag = level.tag(y);
                for x in (0..span.x).map(|column| first.x + column) {
                    let mut index = self.buckets[self.bucket(level, x, y)];
                    while let Some(entry) = self.entries.get(index as usize) {
                        if (entry.cell_tag == tag) & entry.bounds.overlaps(area) {
                            visit(entry.item)?;
                        }
                        index = entry.older_in_bucket;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn bucket(&self, level: &Level, x: i64, y: i64) -> usize {
        const LEVEL_SCATTER: i64 = 0x9e37_79b9;
        let row = y.wrapping_mul(self.row_stride);
        let slot = x.wrapping_add(row).wrapping_add(i64::from(level.exponent) * LEVEL_SCATTER);
        slot as usize & (self.buckets.len() - 1)
    }

    fn level_for(&mut self, side: f64) -> usize {
        let exponent = libm::frexp(side).1.clamp(-1000, 1000);
        self.levels.iter().position(|level| level.exponent == exponent).unwrap_or_else(|| {
            self.levels.push(Level {
                exponent,
                cells_per_length: libm::ldexp(1.0, -exponent),
                longest_side: 0.0,
                bounds: Bounds::EMPTY,
                count: 0,
                newest: NONE,
            });
            self.levels.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    fn random_box(rng: &mut Xoshiro256PlusPlus) -> Bounds {
        let spread = if rng.random_range(0..50) == 0 { 1e30 } else { 40.0 };
        let corner = DVec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0)) * spread;
        Bounds::around(corner, corner, libm::exp2(rng.random_range(-3.0..4.0)))
    }

    #[test]
    fn finds_each_overlapping_box_once_whatever_the_sizes_and_moves() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for count in [1, 2, 7, 600] {
            let mut grid = Grid::default();
            grid.reset(count);
            let mut boxes = vec![Bounds::EMPTY; count];
            for _ in 0..1500 {
                let item = rng.random_range(0..count);
                boxes[item] = random_box(&mut rng);
                grid.insert(item as u32, boxes[item]);

                let area = random_box(&mut rng);
                let mut found = Vec::new();
                grid.for_each(&area, |item| found.push(item as usize));
                found.sort_unstable();
                let expected: Vec<_> = (0..count).filter(|&i| boxes[i].overlaps(&area)).collect();
                assert_eq!(found, expected);
            }
        }
    }
}
