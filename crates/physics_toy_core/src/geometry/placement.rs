//! Where a shape is, and how it is turned.

use glam::DVec2;

/// Below this many radians, a short series is exact and several times as quick.
const SMALL_ANGLE: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub origin: DVec2,
    /// Where its own x axis points.
    pub heading: DVec2,
}

impl Default for Placement {
    fn default() -> Self {
        Self { origin: DVec2::ZERO, heading: DVec2::X }
    }
}

impl Placement {
    #[inline(always)]
    pub fn to_world(self, point: DVec2) -> DVec2 {
        self.origin + self.heading.rotate(point)
    }

    #[inline(always)]
    pub fn to_local(self, point: DVec2) -> DVec2 {
        self.turn_back(point - self.origin)
    }

    #[inline(always)]
    pub fn turn_back(self, vector: DVec2) -> DVec2 {
        DVec2::new(self.heading.dot(vector), self.heading.perp_dot(vector))
    }

    /// Another placement, in this one's own space.
    #[inline(always)]
    pub fn view_of(self, other: Self) -> Self {
        Self { origin: self.to_local(other.origin), heading: self.turn_back(other.heading) }
    }
}

/// The unit vector at this many radians, with the same bits on every platform.
#[inline(always)]
pub(crate) fn heading(angle: f64) -> DVec2 {
    if angle.abs() < SMALL_ANGLE {
        let square = angle * angle;
        let cos = 1.0 - square * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0)));
        let sin = 1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0)));
        return DVec2::new(cos, sin * angle);
    }
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}
