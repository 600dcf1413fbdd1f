//! Walls and their geometry.

use crate::{Fault, Id, Surface, sweep};
use glam::DVec2;

/// Something immovable that balls bounce off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// Its name.
    pub id: Id,
    /// Where it is.
    pub shape: WallShape,
    /// How it bounces and grips.
    pub surface: Surface,
}

/// The shape of a [`Wall`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WallShape {
    /// A line between two points, two-sided and with no thickness.
    Segment([DVec2; 2]),
    /// Solid everywhere beyond an endless line. A ball that is found beyond it is put back.
    Boundary {
        /// Any point on the line.
        point: DVec2,
        /// A unit vector from the open side into the solid side.
        outward: DVec2,
    },
}

/// The part of a wall that is nearest to a point.
pub(crate) struct Nearest {
    /// A unit vector from the point into the wall.
    pub normal: DVec2,
    /// Negative beyond a boundary.
    pub distance: f64,
    /// The segment's end, if that is the nearest part.
    pub end: Option<DVec2>,
}

impl Wall {
    pub(crate) fn check(&self) -> Result<(), Fault> {
        let finite = match self.shape {
            WallShape::Segment([from, to]) => from.is_finite() && to.is_finite(),
            WallShape::Boundary { point, outward } => point.is_finite() && outward.is_finite(),
        };
        Fault::NotFinite("position").unless(finite)?;
        self.surface.check()
    }
}

impl WallShape {
    pub(crate) fn nearest(&self, centre: DVec2) -> Nearest {
        match *self {
            Self::Boundary { point, outward } => {
                Nearest { normal: outward, distance: outward.dot(point - centre), end: None }
            }
            Self::Segment([from, to]) => {
                let span = to - from;
                let along = span.dot(centre - from);
                let across = span.perp().normalize_or(DVec2::NEG_Y);
                if along > 0.0 && along < span.length_squared() {
                    let distance = across.dot(from - centre);
                    let normal = if distance < 0.0 { -across } else { across };
                    return Nearest { normal, distance: distance.abs(), end: None };
                }
                let end = if along <= 0.0 { from } else { to };
                let offset = end - centre;
                Nearest {
                    normal: offset.normalize_or(across),
                    distance: offset.length(),
                    end: Some(end),
                }
            }
        }
    }

    /// Seconds until a point at `centre` comes within `reach`.
    pub(crate) fn time_to_reach(&self, centre: DVec2, velocity: DVec2, reach: f64) -> Option<f64> {
        match *self {
            Self::Boundary { point, outward } => {
                sweep::time_to_line(outward.dot(point - centre), outward.dot(velocity), reach)
            }
            Self::Segment(ends) => {
                sweep::time_to_segment(ends.map(|end| end - centre), velocity, reach)
            }
        }
    }
}
