//! The largest open space among walls, such as the inside of a room.

use super::ObstacleGrid;
use glam::{UVec2, Vec2};

impl ObstacleGrid {
    /// The corners of the largest box of cells that no segment reaches into, or of an empty box.
    pub(super) fn clearing(&self) -> [Vec2; 2] {
        let layout = &self.layout;
        let size = layout.cell(layout.max) + 1;
        let Some(cells) = largest_rectangle(size, |cell| self.is_empty_at(cell)) else {
            return [Vec2::ZERO; 2];
        };
        let corners = cells.map(|cell| layout.centre(cell));
        // Far from the origin, a centre may be rounded into another cell.
        if corners.map(|corner| layout.cell(corner)) == cells { corners } else { [Vec2::ZERO; 2] }
    }
}

/// The first and last cells of the largest rectangle in which all are clear.
fn largest_rectangle(size: UVec2, is_clear: impl Fn(UVec2) -> bool) -> Option<[UVec2; 2]> {
    let mut largest = None;
    let mut most_area = 0;
    // Clear cells that end in this row, for each column, and a last column that closes all.
    let mut heights = vec![0; size.x as usize + 1];
    // The first column and the height of each rectangle that may grow wider, tallest last.
    let mut open: Vec<(u32, u32)> = Vec::new();
    for row in 0..size.y {
        open.clear();
        for (column, height) in (0..).zip(&mut heights) {
            let grows = column < size.x && is_clear(UVec2::new(column, row));
            *height = if grows { *height + 1 } else { 0 };
            let mut first = column;
            while let Some((start, tall)) = open.pop_if(|(_, tall)| *tall >= *height) {
                first = start;
                if (column - start) * tall > most_area {
                    most_area = (column - start) * tall;
                    largest =
                        Some([UVec2::new(start, row + 1 - tall), UVec2::new(column - 1, row)]);
                }
            }
            open.push((first, *height));
        }
    }
    largest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::particles::{Obstacle, grid::Budget};
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    fn grid_of(segments: impl IntoIterator<Item = [Vec2; 2]>) -> ObstacleGrid {
        let segments = segments.into_iter().map(|ends| {
            let mut segment = Obstacle::default();
            [segment.from, segment.to] = ends;
            segment.reach = 0.1;
            segment
        });
        let budget = Budget { fineness: 16, most_side: 256, most_entries: 100_000 };
        ObstacleGrid::new(Vec::new(), segments.collect(), 0.0, budget)
    }

    #[test]
    fn no_clear_rectangle_is_larger() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let cells = |[first, last]: [UVec2; 2]| {
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| UVec2::new(x, y)))
        };
        for share in (0..=10).cycle().take(110) {
            let clear = [(); 7].map(|()| [(); 5].map(|()| rng.random_ratio(share, 10)));
            let is_clear = |cell: UVec2| clear[cell.x as usize][cell.y as usize];
            let area = |rectangle| cells(rectangle).all(is_clear).then(|| cells(rectangle).count());
            let last = UVec2::new(6, 4);
            let most = cells([UVec2::ZERO, last])
                .flat_map(|first| cells([first, last]).filter_map(move |end| area([first, end])))
                .max();
            assert_eq!(largest_rectangle(last + 1, is_clear).map(area), most.map(Some));
        }
    }

    #[test]
    fn a_wide_room_is_clear_inside() {
        let corners = [[0.0, 0.0], [100.0, 0.0], [100.0, 30.0], [0.0, 30.0]].map(Vec2::from);
        let [low, high] =
            grid_of((0..4).map(|index| [corners[index], corners[(index + 1) % 4]])).clearing();
        assert!(low.abs_diff_eq(corners[0], 5.0) && high.abs_diff_eq(corners[2], 5.0));
    }

    #[test]
    fn no_segment_is_near_a_clearing_however_far_out() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut found = 0;
        for offset in [0.0, 1e4, 1e7, 1e8].repeat(50) {
            let mut point = || offset + Vec2::from([(); 2].map(|()| rng.random_range(0.0..50.0)));
            let grid = grid_of([(); 6].map(|()| [point(), point()]));
            let [low, high] = grid.clearing();
            if low.cmplt(high).all() {
                found += 1;
                grid.for_each_index_near(low, high, |index| panic!("{index} is in {low}..{high}"));
            }
        }
        assert!(found >= 100);
    }
}
