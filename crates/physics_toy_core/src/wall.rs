//! Walls and their geometry.

use crate::{Fault, Id, Surface, sweep};
use glam::DVec2;

/// Something that balls bounce off, and cannot push.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// Its name.
    pub id: Id,
    /// Where it is at the start of the step.
    pub shape: WallShape,
    /// How far it reaches beyond its shape. It makes a segment a capsule, and a point a circle.
    pub radius: f64,
    /// How it bounces and grips.
    pub surface: Surface,
    /// How a segment moves during the step. A boundary stays where it is.
    pub motion: Option<WallMotion>,
    /// How far above a [`Sphere`](crate::Sphere)'s centre it touches, in radii, from −1 to 1.
    pub nose: f64,
}

/// Steady travel and turning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallMotion {
    /// The point that it turns about, at the start of the step.
    pub pivot: DVec2,
    /// The pivot's, in lengths a second.
    pub velocity: DVec2,
    /// Radians a second, anticlockwise.
    pub spin: f64,
}

impl WallMotion {
    /// Where a point that moves with the wall is after `seconds`.
    pub(crate) fn carry(&self, point: DVec2, seconds: f64) -> DVec2 {
        self.pivot + self.velocity * seconds + self.turn(point - self.pivot, seconds)
    }

    /// The reverse of [`Self::carry`].
    pub(crate) fn carry_back(&self, point: DVec2, seconds: f64) -> DVec2 {
        self.pivot + self.turn(point - self.pivot - self.velocity * seconds, -seconds)
    }

    fn velocity_of(&self, point: DVec2, seconds: f64) -> DVec2 {
        self.velocity + (point - self.pivot - self.velocity * seconds).perp() * self.spin
    }

    fn turn(&self, offset: DVec2, seconds: f64) -> DVec2 {
        let (sin, cos) = libm::sincos(self.spin * seconds);
        DVec2::new(cos, sin).rotate(offset)
    }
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
    /// Of the wall's surface there.
    pub velocity: DVec2,
}

impl Wall {
    /// A still wall with no thickness.
    pub fn new(id: Id, shape: WallShape, surface: Surface) -> Self {
        Self { id, shape, radius: 0.0, surface, motion: None, nose: 0.0 }
    }

    /// Where it is this far into the step.
    #[inline(always)]
    pub(crate) fn shape_at(&self, seconds: f64) -> WallShape {
        match (self.shape, &self.motion) {
            (WallShape::Segment(ends), Some(motion)) => {
                WallShape::Segment(ends.map(|end| motion.carry(end, seconds)))
            }
            (shape, _) => shape,
        }
    }

    /// Its surface nearest to `centre`, this far into the step.
    #[inline(always)]
    pub(crate) fn nearest(&self, centre: DVec2, seconds: f64) -> Nearest {
        let mut nearest = self.shape_at(seconds).nearest(centre);
        nearest.distance -= self.radius;
        if let Some(motion) = &self.motion {
            nearest.velocity =
                motion.velocity_of(centre + nearest.normal * nearest.distance, seconds);
        }
        nearest
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let finite = match self.shape {
            WallShape::Segment([from, to]) => from.is_finite() && to.is_finite(),
            WallShape::Boundary { point, outward } => point.is_finite() && outward.is_finite(),
        };
        Fault::NotFinite("position").unless(finite)?;
        Fault::Negative("radius").unless((0.0..f64::INFINITY).contains(&self.radius))?;
        if let Some(WallMotion { pivot, velocity, spin }) = self.motion {
            Fault::NotFinite("velocity").unless(pivot.is_finite() && velocity.is_finite())?;
            Fault::NotFinite("spin").unless(spin.is_finite())?;
        }
        Fault::NotAFraction("nose's height").unless(self.nose.abs() <= 1.0)?;
        self.surface.check()
    }
}

impl WallShape {
    /// Much quicker than [`Self::nearest`] for a shape that is further than `limit`.
    #[inline]
    pub(crate) fn distance_if_within(&self, point: DVec2, limit: f64) -> Option<f64> {
        let is_far = |[from, to]: [DVec2; 2]| {
            (from.min(to) - point).max(point - from.max(to)).max_element() > limit
        };
        if matches!(*self, Self::Segment(ends) if is_far(ends)) {
            return None;
        }
        Some(self.nearest(point).distance).filter(|&distance| distance < limit)
    }

    pub(crate) fn nearest(&self, centre: DVec2) -> Nearest {
        let still =
            |normal, distance, end| Nearest { normal, distance, end, velocity: DVec2::ZERO };
        match *self {
            Self::Boundary { point, outward } => still(outward, outward.dot(point - centre), None),
            Self::Segment([from, to]) => {
                let span = to - from;
                let along = span.dot(centre - from);
                let across = span.perp().normalize_or(DVec2::NEG_Y);
                if along > 0.0 && along < span.length_squared() {
                    let distance = across.dot(from - centre);
                    let normal = if distance < 0.0 { -across } else { across };
                    return still(normal, distance.abs(), None);
                }
                let end = if along <= 0.0 { from } else { to };
                let offset = end - centre;
                still(offset.normalize_or(across), offset.length(), Some(end))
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
