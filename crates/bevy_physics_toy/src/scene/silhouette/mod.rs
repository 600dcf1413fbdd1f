//! What a drawing or a model covers, as areas and bare lines, and the outline of that.
//!
//! All points lie on one grid of whole numbers, so that pieces which share an edge still share it
//! after any number of cuts.

mod budget;
mod chains;
mod cutter;

pub(super) use cutter::Cutter;
use i_overlay::i_float::int::point::IntPoint;

/// Steps of the grid across the drawing.
const STEPS: f64 = (1 << 30) as f64;

/// The widest crack that is only a file's rounding, in steps: about 1/100,000 of the drawing.
pub(super) const HAIR: i64 = 10_000;

pub(super) type GridPoint = IntPoint<i64>;

/// Closed loops that do not cross: outer ones anticlockwise, and holes clockwise.
pub(super) type Area = Vec<Vec<GridPoint>>;

/// Its areas may overlap each other and its lines.
#[derive(Default)]
pub(super) struct Silhouette {
    pub areas: Vec<Area>,
    /// A closed one ends with the point that it starts with.
    pub lines: Vec<Vec<GridPoint>>,
}

impl Silhouette {
    pub fn add(&mut self, other: Self) {
        self.areas.extend(other.areas);
        self.lines.extend(other.lines);
    }
}

/// Lays the grid over a drawing.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    centre: kurbo::Point,
    /// The drawing's longer side, in its own units.
    pub size: f64,
}

impl Grid {
    /// Nothing, if the bounds are a point or are not finite.
    pub fn over(bounds: kurbo::Rect) -> Option<Self> {
        let size = bounds.width().max(bounds.height());
        (size.is_normal() && size > 0.0).then_some(Self { centre: bounds.center(), size })
    }

    pub fn snap(&self, point: kurbo::Point) -> GridPoint {
        /// Within the range of i_overlay's arithmetic.
        const FARTHEST: f64 = (1_u64 << 58) as f64;
        let steps = ((point - self.centre) * (STEPS / self.size)).round();
        let [x, y] = [steps.x, steps.y].map(|steps| steps.clamp(-FARTHEST, FARTHEST) as i64);
        GridPoint::new(x, y)
    }

    /// A length in the drawing, in steps.
    pub fn steps(&self, length: f64) -> i64 {
        (length * STEPS / self.size) as i64
    }

    /// The drawing's own point for one of an outline, whose unit is the grid's size.
    pub fn unsnap(&self, point: bevy::math::Vec2) -> kurbo::Point {
        self.centre + kurbo::Vec2::new(point.x.into(), point.y.into()) * self.size
    }
}

/// In steps, for sums that need not be exact.
pub(super) fn inexact(point: GridPoint) -> kurbo::Point {
    kurbo::Point::new(point.x as f64, point.y as f64)
}

/// The edges of a closed loop.
fn sides<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}
