//! The walls of a step, indexed for search.

use crate::{Wall, WallShape, bounds::Bounds, grid::Grid, wall::Nearest};
use glam::DVec2;

/// How near an end must be to another segment to be joined to it, in ball radii. It covers the
/// rounding of `f32` coordinates; much more would pave over real steps.
const JOIN_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(crate) struct WallSet {
    walls: Vec<Wall>,
    segments: Grid,
    /// The index, a point and the outward direction of each boundary.
    boundaries: Vec<(u32, DVec2, DVec2)>,
}

impl std::ops::Index<u32> for WallSet {
    type Output = Wall;

    fn index(&self, index: u32) -> &Wall {
        &self.walls[index as usize]
    }
}

impl WallSet {
    pub fn update(&mut self, walls: &[Wall]) {
        if self.walls == walls {
            return;
        }
        walls.clone_into(&mut self.walls);
        self.segments.reset(walls.len());
        self.boundaries.clear();
        for (index, wall) in (0..).zip(walls) {
            match wall.shape {
                WallShape::Segment(ends) => self.segments.insert(index, segment_bounds(ends)),
                WallShape::Boundary { point, outward } => {
                    self.boundaries.push((index, point, outward));
                }
            }
        }
    }

    /// A point and the outward direction of each boundary.
    pub fn boundaries(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.boundaries.iter().map(|&(_, point, outward)| (point, outward))
    }

    /// Calls `visit` for each wall that may reach into `area`.
    pub fn for_each_near(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        for &(index, point, outward) in &self.boundaries {
            if crosses(area, point, outward) {
                visit(index);
            }
        }
        self.segments.for_each(area, visit);
    }

    /// Whether [`Self::for_each_near`] would visit this wall.
    pub fn is_near(&self, index: u32, area: &Bounds) -> bool {
        match self[index].shape {
            WallShape::Segment(ends) => segment_bounds(ends).overlaps(area),
            WallShape::Boundary { point, outward } => crosses(area, point, outward),
        }
    }

    /// Whether `nearest` is an end that a joined segment shields, by running from it toward the
    /// ball. A ball sinks a hair into what it rests on, and would otherwise trip on every seam.
    pub fn is_seam(&self, nearest: &Nearest, radius: f64) -> bool {
        let Some(end) = nearest.end else { return false };
        let tolerance = JOIN_TOLERANCE * radius;
        let mut shielded = false;
        self.segments.for_each(&Bounds::around(end, end, tolerance), |index| {
            let shape = self[index].shape;
            if let WallShape::Segment(ends) = shape {
                shielded |= shape.nearest(end).distance <= tolerance
                    && ends.iter().any(|&other| nearest.normal.dot(end - other) > tolerance);
            }
        });
        shielded
    }
}

fn segment_bounds([from, to]: [DVec2; 2]) -> Bounds {
    Bounds::around(from, to, 0.0)
}

fn crosses(area: &Bounds, point: DVec2, outward: DVec2) -> bool {
    let farthest = DVec2::select(outward.cmpgt(DVec2::ZERO), area.max, area.min);
    outward.dot(farthest - point) >= 0.0
}
