//! Balls that also spin about the axes in the plane, as on a pool table.

use crate::common::Fault;
use glam::DVec2;

/// What makes a [`Ball`](crate::Ball) a sphere on a table. Each of its impacts is a true one in
/// three dimensions. While it is on the cloth, the table then takes away any vertical speed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sphere {
    /// Radians a second about x and y.
    pub roll: DVec2,
    /// Against another ball, its friction is higher by `cling`·exp(−`cling_fade`·slip speed).
    pub cling: f64,
    /// In seconds per length.
    pub cling_fade: f64,
}

impl Sphere {
    pub(crate) fn check(&self) -> Result<(), Fault> {
        let usable = |value: f64| (0.0..f64::INFINITY).contains(&value);
        Fault::NotFinite("roll").unless(self.roll.is_finite())?;
        Fault::Negative("cling").unless(usable(self.cling) && usable(self.cling_fade))
    }

    /// The friction that it adds at this slip speed.
    pub(crate) fn cling_at(&self, slip_speed: f64) -> f64 {
        if self.cling == 0.0 { 0.0 } else { self.cling * libm::exp(-self.cling_fade * slip_speed) }
    }
}
