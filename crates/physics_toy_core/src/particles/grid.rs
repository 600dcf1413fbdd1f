//! Obstacles in a grid of plain numbers, which a compute shader can search too.

use super::Obstacle;
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec4};

/// How fine a grid is worth making.
pub(super) struct Budget {
    /// Cells along a side, over the square root of the number of segments.
    pub fineness: u32,
    /// The most cells along a side.
    pub most_side: u32,
    /// The grid gets coarser until its cells hold no more than this many segments in all.
    pub most_entries: usize,
}

/// Where a grid is.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Layout {
    min: Vec2,
    pub(super) max: Vec2,
    cells_per_length: Vec2,
    side: u32,
    boundary_count: u32,
}

/// Obstacles, filed by where they reach in a step.
#[derive(Debug)]
pub struct ObstacleGrid {
    /// Where it is.
    pub layout: Layout,
    /// The boundaries, room by room, and then the segments.
    pub all: Vec<Obstacle>,
    /// Where each cell's entries start in this same list, and where the last one's end. Then the
    /// entries, which index `all`.
    pub cells: Vec<u32>,
    /// For each of `all`: the upper corner of its box, and the negated lower one.
    limits: Vec<Vec4>,
    /// For each column of cells: the top of its highest segment's box.
    skyline: Vec<f32>,
}

impl Default for ObstacleGrid {
    fn default() -> Self {
        Self::new(
            Vec::new(),
            Vec::new(),
            0.0,
            Budget { fineness: 1, most_side: 1, most_entries: 0 },
        )
    }
}

impl ObstacleGrid {
    /// For a step of this many `seconds`.
    pub(super) fn new(
        boundaries: Vec<Obstacle>,
        segments: Vec<Obstacle>,
        seconds: f32,
        budget: Budget,
    ) -> Self {
        let boundary_count = boundaries.len();
        let side = (budget.fineness * segments.len().isqrt() as u32).clamp(1, budget.most_side);
        let all = [boundaries, segments].concat();
        let limits_of = |obstacle: &Obstacle| {
            let Obstacle { from, to, .. } = *obstacle;
            Vec4::from((from.max(to), -from.min(to))) + obstacle.swept_reach(seconds)
        };
        let limits: Vec<_> = all.iter().map(limits_of).collect();
        let extent = limits[boundary_count..].iter().copied().fold(Vec4::MIN, Vec4::max);
        let layout = Layout {
            min: -Vec2::new(extent.z, extent.w),
            max: Vec2::new(extent.x, extent.y),
            side,
            boundary_count: boundary_count as u32,
            ..Layout::default()
        };
        let mut grid = Self { layout, all, cells: Vec::new(), limits, skyline: Vec::new() };
        while !grid.file_segments(seconds, budget.most_entries) {
            grid.layout.side = grid.layout.side.div_ceil(2);
        }
        grid.skyline = vec![f32::MIN; grid.layout.side as usize];
        for limits in &grid.limits[boundary_count..] {
            let columns = grid.layout.column(-limits.z)..=grid.layout.column(limits.x);
            for top in grid.skyline.get_mut(columns).unwrap_or_default() {
                *top = top.max(limits.y);
            }
        }
        grid
    }

    pub(super) fn boundaries(&self) -> &[Obstacle] {
        &self.all[..self.layout.boundary_count as usize]
    }

    pub(super) fn is_empty_at(&self, cell: UVec2) -> bool {
        let index = (cell.y * self.layout.side + cell.x) as usize;
        self.cells[index] == self.cells[index + 1]
    }

    /// A test with no branch, which passes the short paths that are above all segments near them.
    #[inline(always)]
    pub(super) fn is_above(&self, min: Vec2, max: Vec2) -> bool {
        let first = self.layout.column(min.x);
        let last = self.layout.column(max.x);
        (last <= first + 1) & (min.y > self.skyline[first]) & (min.y > self.skyline[last])
    }

    /// A quick test that passes all paths that are not close to a segment.
    #[inline(always)]
    pub(super) fn surely_misses(&self, from: Vec2, to: Vec2) -> bool {
        let path = Vec4::from((from.min(to), -from.max(to)));
        let mut is_clear = true;
        self.for_each_index_near(from, to, |index| {
            is_clear &= !path.cmple(self.limits[index]).all();
        });
        is_clear
    }

    /// Visits the index of each segment that a path may meet, perhaps several times.
    #[inline(always)]
    pub(super) fn for_each_index_near(&self, from: Vec2, to: Vec2, mut visit: impl FnMut(usize)) {
        let min = from.min(to);
        let max = from.max(to);
        if !(min.cmple(self.layout.max) & max.cmpge(self.layout.min)).all() {
            return;
        }
        let first = self.layout.cell(min);
        let last = self.layout.cell(max);
        for row in first.y..last.y + 1 {
            let start = |column| self.cells[(row * self.layout.side + column) as usize] as usize;
            for &index in &self.cells[start(first.x)..start(last.x + 1)] {
                visit(index as usize);
            }
        }
    }

    /// Fails if that would take too many entries.
    fn file_segments(&mut self, seconds: f32, most_entries: usize) -> bool {
        let layout = &mut self.layout;
        layout.cells_per_length =
            Vec2::splat(layout.side as f32 / (layout.max - layout.min).max_element());
        let mut entries = Vec::new();
        for (index, segment) in (0..).zip(&self.all).skip(layout.boundary_count as usize) {
            entries.extend(layout.cells_of(segment, seconds).map(|cell| (cell, index)));
            if entries.len() > most_entries && layout.side > 1 {
                return false;
            }
        }
        entries.sort_unstable();
        let count = layout.side * layout.side + 1;
        let start = |cell| count + entries.partition_point(|entry| entry.0 < cell) as u32;
        self.cells = (0..count).map(start).chain(entries.iter().map(|entry| entry.1)).collect();
        true
    }
}

impl Layout {
    #[inline(always)]
    fn column(&self, x: f32) -> usize {
        (((x - self.min.x) * self.cells_per_length.x) as i32).clamp(0, self.side as i32 - 1)
            as usize
    }

    #[inline(always)]
    pub(super) fn cell(&self, point: Vec2) -> UVec2 {
        let cell = (point - self.min) * self.cells_per_length;
        cell.max(Vec2::ZERO).min(Vec2::splat((self.side - 1) as f32)).as_ivec2().as_uvec2()
    }

    pub(super) fn centre(&self, cell: UVec2) -> Vec2 {
        self.min + (cell.as_vec2() + 0.5) / self.cells_per_length
    }

    /// Every cell that a segment may reach into: in each row, those beside its piece in that row.
    fn cells_of(&self, segment: &Obstacle, seconds: f32) -> impl Iterator<Item = u32> {
        let Obstacle { from, to, .. } = *segment;
        let height = 1.0 / self.cells_per_length.y;
        // With a margin for rounding.
        let reach = segment.swept_reach(seconds) + 0.01 / self.cells_per_length;
        let rows = self.cell(from.min(to) - reach).y..=self.cell(from.max(to) + reach).y;
        rows.flat_map(move |row| {
            let bottom = self.min.y + height * row as f32;
            let at = |y: f32| from.lerp(to, ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0));
            let [one, other] = if from.y == to.y {
                [from, to]
            } else {
                [at(bottom - reach.y), at(bottom + height + reach.y)]
            };
            let columns = self.cell(one.min(other) - reach).x..=self.cell(one.max(other) + reach).x;
            columns.map(move |column| row * self.side + column)
        })
    }
}
