//! A counting-sort grid of boxes, with one level for each power-of-two size in use.
//!
//! A box is filed once, by its lower corner, on the level whose cells just hold it, and each level's
//! cells wrap round a small table. So one huge, fast or distant ball costs the others nothing.

use super::bounds::Bounds;
use glam::{IVec2, Vec2};
use std::ops::{ControlFlow, Range};

/// Boxes tested at a time, with no branch between them.
const BATCH: usize = 4;

/// The longest run of slots that is scanned with no chance to break off.
const SHORT_RUN: usize = 24;

/// One level for each exponent of an `f32`.
const EXPONENTS: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// From fine to coarse.
    levels: Vec<Level>,
    /// The first slot of each bucket, level after level.
    starts: Vec<u32>,
    /// By slot. The boxes and items end in a batch of padding.
    boxes: Vec<Bounds>,
    items: Vec<u32>,
    buckets: Vec<u32>,
    /// By item.
    places: Vec<Place>,
    /// Items whose boxes have outgrown their cells. Every search tests them all.
    strays: Vec<(u32, Bounds)>,
}

#[derive(Clone, Debug)]
struct Level {
    cells_per_length: f32,
    first_bucket: usize,
    /// A power of two.
    bucket_count: usize,
    /// Buckets from one row of cells to the next. Odd, so that a column uses every bucket.
    row_stride: usize,
    slots: Range<usize>,
    /// How far any box reaches below, and above, the corner that it was filed by.
    reach_below: f32,
    reach_above: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    corner: Vec2,
    level: u8,
    is_stray: bool,
    /// Its slot, or its index among the strays. While building, its bucket.
    index: u32,
}

impl Level {
    /// Truncation doubles the cells on the axes, but keeps their order, which is all that matters.
    fn cell(&self, point: Vec2) -> IVec2 {
        (point * self.cells_per_length).as_ivec2()
    }

    fn bucket(&self, x: i32, y: i32) -> usize {
        (x as usize).wrapping_add((y as usize).wrapping_mul(self.row_stride))
            & (self.bucket_count - 1)
    }
}

impl Grid {
    /// Files `items`, which are indices into `boxes`.
    pub fn rebuild(&mut self, boxes: &[Bounds], items: &[u32]) {
        let filed = || items.iter().map(|&item| (item, &boxes[item as usize]));
        let level_of = self.plan_levels(filed().map(|(_, bounds)| bounds));
        self.strays.clear();
        self.places.resize(boxes.len(), Place::default());
        self.boxes.resize(items.len() + BATCH, Bounds::EMPTY);
        self.items.resize(items.len() + BATCH, 0);
        self.buckets.resize(items.len(), 0);
        let levels = &mut self.levels[..];
        let starts = &mut self.starts[..];
        let places = &mut self.places[..];

        for (item, bounds) in filed() {
            let side = bounds.longest_side();
            let level_index = level_of[exponent(side)];
            let level = &mut levels[usize::from(level_index)];
            if side > level.reach_above {
                level.reach_above = side;
            }
            let cell = level.cell(bounds.min());
            let index = (level.first_bucket + level.bucket(cell.x, cell.y)) as u32;
            places[item as usize] =
                Place { corner: bounds.min(), level: level_index, is_stray: false, index };
        }

        // Each count becomes its bucket's end, and then counts down to its start.
        items.iter().for_each(|&item| starts[places[item as usize].index as usize] += 1);
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        let slot_boxes = &mut self.boxes[..];
        let slot_items = &mut self.items[..];
        let slot_buckets = &mut self.buckets[..];
        for (item, bounds) in filed() {
            let bucket = places[item as usize].index;
            let slot = starts[bucket as usize] - 1;
            starts[bucket as usize] = slot;
            places[item as usize].index = slot;
            let slot = slot as usize;
            slot_boxes[slot] = *bounds;
            slot_items[slot] = item;
            slot_buckets[slot] = bucket;
        }
    }

    /// Makes the levels and their empty buckets, and returns the level for each exponent.
    fn plan_levels<'a>(&mut self, boxes: impl Iterator<Item = &'a Bounds>) -> [u8; EXPONENTS] {
        let mut counts = [0_u32; EXPONENTS];
        boxes.for_each(|bounds| counts[exponent(bounds.longest_side())] += 1);

        let mut level_of = [0; EXPONENTS];
        let mut buckets = 0;
        let mut slots = 0;
        self.levels.clear();
        for (exponent, count) in counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            let bucket_count = (count as usize + count as usize / 2).next_power_of_two();
            level_of[exponent] = self.levels.len() as u8;
            self.levels.push(Level {
                cells_per_length: libm::ldexpf(1.0, 126 - exponent as i32),
                first_bucket: buckets,
                bucket_count,
                row_stride: bucket_count.isqrt() | 1,
                slots: slots..slots + count as usize,
                reach_below: 0.0,
                reach_above: 0.0,
            });
            buckets += bucket_count;
            slots += count as usize;
        }
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        level_of
    }

    /// Whether so many boxes have left their cells that a rebuild would be quicker than searches.
    pub fn is_worn(&self) -> bool {
        self.strays.len() > 16 + self.buckets.len().isqrt()
    }

    /// Files an item that was not filed.
    pub fn add(&mut self, item: u32, bounds: Bounds) {
        self.places.resize(self.places.len().max(item as usize + 1), Place::default());
        let index = self.strays.len() as u32;
        self.places[item as usize] = Place { is_stray: true, index, ..Place::default() };
        self.strays.push((item, bounds));
    }

    /// Gives a filed item another box.
    pub fn replace(&mut self, item: u32, bounds: Bounds) {
        let place = &mut self.places[item as usize];
        if place.is_stray {
            self.strays[place.index as usize].1 = bounds;
            return;
        }
        let level = &mut self.levels[usize::from(place.level)];
        let below = (place.corner - bounds.min()).max_element();
        let above = (bounds.max() - place.corner).max_element();
        if (below.max(0.0) + above.max(0.0)) * level.cells_per_length <= 2.0 {
            level.reach_below = level.reach_below.max(below);
            level.reach_above = level.reach_above.max(above);
            self.boxes[place.index as usize] = bounds;
        } else {
            self.boxes[place.index as usize] = Bounds::EMPTY;
            place.is_stray = true;
            place.index = self.strays.len() as u32;
            self.strays.push((item, bounds));
        }
    }

    /// Finds each overlapping pair once, in a grid that has just been rebuilt. It looks from the items
    /// in these `slots`, of which there is one for each.
    ///
    /// Most go straight into `pairs`. Where an item has many neighbours, or may have some on other
    /// levels or across the table's seam, `search` gets the item, its box, and the slots to skip in
    /// a [`Self::search`] that finds the rest.
    ///
    /// It stops early if `goes_on`, which may drop some of the pairs, says so.
    pub fn find_pairs(
        &self,
        slots: Range<usize>,
        pairs: &mut Vec<[u32; 2]>,
        mut search: impl FnMut(&mut Vec<[u32; 2]>, u32, &Bounds, usize),
        mut goes_on: impl FnMut(&mut Vec<[u32; 2]>) -> bool,
    ) {
        let mut found = [[0; 2]; 2 * (SHORT_RUN + BATCH)];
        for level in &self.levels {
            let stride = level.row_stride;
            let clear_of_seam = level.first_bucket + stride + 1
                ..(level.first_bucket + level.bucket_count).saturating_sub(stride + 2);
            for slot in level.slots.start.max(slots.start)..level.slots.end.min(slots.end) {
                if slot.is_multiple_of(64) && !goes_on(pairs) {
                    return;
                }
                let item = self.items[slot];
                let area = &self.boxes[slot];
                let bucket = self.buckets[slot] as usize;
                // No box is larger than a cell, so later neighbours are in two runs of slots: on
                // to the next cell, and the three cells above.
                let start = |offset: usize| self.starts[bucket + offset] as usize;
                let runs = clear_of_seam
                    .contains(&bucket)
                    .then(|| [slot + 1..start(2), start(stride - 1)..start(stride + 2)]);
                let Some(runs) =
                    runs.filter(|[a, b]| stride >= 3 && a.len().max(b.len()) <= SHORT_RUN)
                else {
                    search(pairs, item, area, slot + 1);
                    continue;
                };
                let mut count = 0;
                for Range { mut start, end } in runs {
                    loop {
                        let batch = self.boxes[start..start + BATCH]
                            .iter()
                            .zip(&self.items[start..start + BATCH]);
                        for (lane, (bounds, &other)) in batch.enumerate() {
                            found[count] = [item, other];
                            count += usize::from(bounds.overlaps(area) & (start + lane < end));
                        }
                        start += BATCH;
                        if start >= end {
                            break;
                        }
                    }
                }
                // Copying a fixed number, and then dropping the surplus, takes no branch on `count`.
                let length = pairs.len() + count;
                if count <= BATCH {
                    pairs.extend_from_slice(&found[..BATCH])
                } else {
                    pairs.extend_from_slice(&found[..count])
                }
                pairs.truncate(length);
                if level.slots.end < self.buckets.len() {
                    search(pairs, item, area, level.slots.end);
                }
            }
        }
    }

    /// Calls `visit` once for each item whose box overlaps `area`, until it breaks. It passes over
    /// the first `skip` slots.
    #[inline(always)]
    pub fn search(
        &self,
        area: &Bounds,
        skip: usize,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for level in &self.levels {
            if level.slots.end <= skip {
                continue;
            }
            let first = level.cell(area.min() - level.reach_above);
            let last = level.cell(area.max() + level.reach_below);
            let columns = (last.x.abs_diff(first.x) as usize).saturating_add(1);
            let rows = (last.y.abs_diff(first.y) as usize).saturating_add(1);
            let mut scan =
                |slots: Range<usize>| self.scan(slots.start.max(skip)..slots.end, area, &mut visit);

            // A search this large would visit some buckets twice.
            if columns > level.row_stride
                || rows.saturating_mul(level.row_stride) > level.bucket_count
            {
                scan(level.slots.clone())?;
                continue;
            }
            let start_of = |bucket: usize| self.starts[level.first_bucket + bucket] as usize;
            for row in 0..rows {
                let from = level.bucket(first.x, first.y + row as i32);
                let to = from + columns;
                scan(start_of(from)..start_of(to.min(level.bucket_count)))?;
                if to > level.bucket_count {
                    scan(start_of(0)..start_of(to - level.bucket_count))?;
                }
            }
        }
        self.strays
            .iter()
            .filter(|(_, bounds)| bounds.overlaps(area))
            .try_for_each(|&(item, _)| visit(item))
    }

    #[inline(always)]
    fn scan(
        &self,
        slots: Range<usize>,
        area: &Bounds,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut first = slots.start;
        while first < slots.end {
            let mut hits = 0_u32;
            for (lane, bounds) in self.boxes[first..first + BATCH].iter().enumerate() {
                hits |= u32::from(bounds.overlaps(area)) << lane;
            }
            hits &= (1 << (slots.end - first).min(BATCH)) - 1;
            while hits != 0 {
                visit(self.items[first + hits.trailing_zeros() as usize])?;
                hits &= hits - 1;
            }
            first += BATCH;
        }
        ControlFlow::Continue(())
    }
}

fn exponent(side: f32) -> usize {
    (side.to_bits() >> 23) as usize % EXPONENTS
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec2;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    fn random_box(rng: &mut Xoshiro256PlusPlus) -> Bounds {
        let spread = if rng.random_range(0..50) == 0 { 1e30 } else { 60.0 };
        let corner = DVec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0)) * spread;
        Bounds::around(corner, corner, libm::exp2(rng.random_range(-1.0..3.0)))
    }

    fn found(grid: &Grid, area: &Bounds, skip: usize) -> Vec<usize> {
        let mut found = Vec::new();
        let _ = grid.search(area, skip, |item| {
            found.push(item as usize);
            ControlFlow::Continue(())
        });
        found.sort_unstable();
        found
    }

    #[test]
    fn finds_each_overlapping_box_once_whatever_the_sizes_and_growth() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut grid = Grid::default();
        for count in [3000, 1, 2, 7, 20, 60, 300] {
            let mut boxes: Vec<_> = (0..count).map(|_| random_box(&mut rng)).collect();
            grid.rebuild(&boxes, &Vec::from_iter(0..count as u32));

            let mut pairs = Vec::new();
            grid.find_pairs(
                0..count,
                &mut pairs,
                |pairs, item, area, skip| {
                    pairs.extend(
                        found(&grid, area, skip).into_iter().map(|other| [item, other as u32]),
                    );
                },
                |_| true,
            );
            pairs.iter_mut().for_each(|pair| pair.sort_unstable());
            pairs.sort_unstable();
            let all = (0..count as u32).flat_map(|a| (a + 1..count as u32).map(move |b| [a, b]));
            let expected: Vec<_> =
                all.filter(|&[a, b]| boxes[a as usize].overlaps(&boxes[b as usize])).collect();
            assert_eq!(pairs, expected);

            for _ in 0..1000 {
                let item = rng.random_range(0..count);
                let corner =
                    if rng.random() { boxes[item].min() } else { boxes[item].max() }.as_dvec2();
                boxes[item] =
                    boxes[item].union(&Bounds::around(corner, corner, rng.random_range(0.0..3.0)));
                grid.replace(item as u32, boxes[item]);

                let area = random_box(&mut rng);
                let expected: Vec<_> =
                    (0..count).filter(|&index| boxes[index].overlaps(&area)).collect();
                assert_eq!(found(&grid, &area, 0), expected);
            }
        }
    }
}
