//! The walls of a step, indexed for search.

use crate::{Wall, WallShape, bounds::Bounds, grid::Grid, wall::Nearest};
use glam::DVec2;
use std::ops::ControlFlow;

/// How near an end must be to another segment to be joined to it, in ball radii. It covers the
/// rounding of `f32` coordinates; much more would pave over real steps.
const JOIN_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(crate) struct WallSet {
    walls: Vec<Wall>,
    bounds: Vec<Bounds>,
    segments: Grid,
    boundaries: Vec<Boundary>,
    /// A box that no boundary reaches into, which spares most balls a test against each.
    open: Bounds,
    /// The length of the step that `bounds` cover.
    tick: f64,
    /// Seconds into the step at which this substep starts.
    pub now: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Boundary {
    index: u32,
    bounds: Bounds,
    pub point: DVec2,
    pub outward: DVec2,
}

impl std::ops::Index<u32> for WallSet {
    type Output = Wall;

    fn index(&self, index: u32) -> &Wall {
        &self.walls[index as usize]
    }
}

impl WallSet {
    pub fn update(&mut self, walls: &[Wall], tick: f64) {
        self.now = 0.0;
        if self.walls == walls && self.tick == tick {
            return;
        }
        self.tick = tick;
        walls.clone_into(&mut self.walls);
        self.bounds.clear();
        self.bounds.extend(walls.iter().map(|wall| bounds(wall, tick)));
        let mut segments = Vec::new();
        self.boundaries.clear();
        for ((index, wall), &bounds) in (0..).zip(walls).zip(&self.bounds) {
            match wall.shape {
                WallShape::Segment(_) => segments.push(index),
                WallShape::Boundary { point, outward } => {
                    let point = point - outward * wall.radius;
                    self.boundaries.push(Boundary { index, bounds, point, outward });
                }
            }
        }
        self.segments.rebuild(&self.bounds, &segments);
        self.open = self
            .boundaries
            .iter()
            .fold(Bounds::ALL, |open, boundary| open.without(&boundary.bounds));
    }

    /// A wall's surface nearest to `centre`, at `time` seconds into the substep.
    #[inline(always)]
    pub fn nearest(&self, index: u32, centre: DVec2, time: f64) -> Nearest {
        self[index].nearest(centre, self.now + time)
    }

    /// The boundaries that may reach into `area`, and perhaps others.
    #[inline(always)]
    pub fn boundaries(&self, area: &Bounds) -> &[Boundary] {
        if self.open.contains(area) { &[] } else { &self.boundaries }
    }

    /// Calls `visit` for each wall that may reach into `area`.
    #[inline(always)]
    pub fn for_each_near(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        for boundary in
            self.boundaries(area).iter().filter(|boundary| boundary.bounds.overlaps(area))
        {
            visit(boundary.index);
        }
        let _ = self.segments.search(area, 0, |index| {
            visit(index);
            ControlFlow::Continue(())
        });
    }

    /// Whether [`Self::for_each_near`] would visit this wall.
    pub fn is_near(&self, index: u32, area: &Bounds) -> bool {
        self.bounds[index as usize].overlaps(area)
    }

    /// Whether `nearest` is an end that a joined segment shields, by running from it toward the
    /// ball. A ball sinks a hair into what it rests on, and would otherwise trip on every seam.
    pub fn is_seam(&self, index: u32, nearest: &Nearest, radius: f64, time: f64) -> bool {
        let Some(end) = nearest.end else { return false };
        let tolerance = JOIN_TOLERANCE * radius;
        let mut shielded = false;
        self.for_each_near(&Bounds::around(end, end, tolerance), |other| {
            let shape = self[other].shape_at(self.now + time);
            if let WallShape::Segment(ends) = shape
                && self[other].radius >= self[index].radius
            {
                shielded |= shape.nearest(end).distance <= tolerance
                    && ends.iter().any(|&other| nearest.normal.dot(end - other) > tolerance);
            }
        });
        shielded
    }
}

/// A box round all that the wall sweeps in a step.
fn bounds(wall: &Wall, tick: f64) -> Bounds {
    match (wall.shape, wall.motion) {
        (WallShape::Segment([from, to]), None) => Bounds::around(from, to, wall.radius),
        (WallShape::Segment(ends), Some(motion)) => {
            // An arc strays from its chord by at most this share of its radius.
            let angle = motion.spin * tick;
            let bulge = (angle * angle / 8.0).min(2.0);
            let [from, to] = ends.map(|end| {
                let margin = wall.radius + bulge * end.distance(motion.pivot);
                Bounds::around(end, motion.carry(end, tick), margin)
            });
            from.union(&to)
        }
        // It is endless, except on its open side if it faces along an axis.
        (WallShape::Boundary { point, outward }, _) => {
            let point = point - outward * wall.radius;
            Bounds::between(
                DVec2::select(outward.cmpeq(DVec2::ONE), point, DVec2::NEG_INFINITY),
                DVec2::select(outward.cmpeq(DVec2::NEG_ONE), point, DVec2::INFINITY),
            )
        }
    }
}
