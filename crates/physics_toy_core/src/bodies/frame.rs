//! How a block or a jointed ball is turned, and the room that a block takes.

use super::body::Body;
use crate::{
    common::{Fault, larger},
    geometry::{BlockShape, Bounds, Placement, heading},
};
use glam::DVec2;
use std::sync::Arc;

/// What turns a block, or a ball that has a joint: dω/dt = `acceleration` − `drag`·ω.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Torque {
    /// Radians a second squared, anticlockwise.
    pub acceleration: f64,
    /// Per second.
    pub drag: f64,
}

impl Torque {
    pub(crate) fn check(&self) -> Result<(), Fault> {
        Fault::NotFinite("torque").unless(self.acceleration.is_finite())?;
        Fault::Negative("drag").unless((0.0..f64::INFINITY).contains(&self.drag))
    }

    pub(crate) fn spin_after(&self, spin: f64, seconds: f64) -> f64 {
        if self.drag == 0.0 {
            return spin + self.acceleration * seconds;
        }
        let lost = -libm::expm1(-self.drag * seconds);
        spin + (self.acceleration / self.drag - spin) * lost
    }
}

/// Between ticks it is at its `angle`, and does not turn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    /// A ball has none.
    pub shape: Option<Arc<BlockShape>>,
    /// These three are as the tick began.
    pub angle: f64,
    heading: DVec2,
    /// The corners of the box round its shape, from its centre.
    extent: [DVec2; 2],
    /// How far from its centre turning moves any of its outline. A ball's stays put.
    pub reach: f64,

    /// Radians since the tick began, as of `time`.
    turned: f64,
    time: f64,
    /// The steady spin at which it is drifting.
    pub rate: f64,
    /// No point of its outline has gone further than this, by the end of its substep.
    pub travel: f64,
    /// Whether its manifolds no longer follow from those that the tick began with.
    pub is_stirred: bool,
    pub is_in_large_pile: bool,

    pub torque: Torque,
    /// The angular acceleration that its joints gave it last.
    pub pull: f64,
    /// Of all its joints.
    pub joints_hash: u64,
    /// Its assembly, and its index there.
    pub member: [u32; 2],
    /// The angle at which the step began.
    pub start_angle: f64,
}

impl Frame {
    /// Leaves it at rest at this angle.
    pub fn set_angle(&mut self, angle: f64) {
        self.angle = angle;
        self.heading = heading(angle);
        if let Some(shape) = &self.shape {
            self.extent = shape.extent(self.heading);
            self.reach = shape.reach();
        }
        self.turned = 0.0;
        self.time = 0.0;
        self.rate = 0.0;
        self.travel = 0.0;
        self.is_stirred = false;
        self.is_in_large_pile = false;
        self.pull = 0.0;
    }

    #[inline(always)]
    fn turned_at(&self, time: f64) -> f64 {
        self.turned + self.rate * (time - self.time)
    }

    #[inline(always)]
    pub fn angle_at(&self, time: f64) -> f64 {
        self.angle + self.turned_at(time)
    }

    #[inline(always)]
    pub fn heading_at(&self, time: f64) -> DVec2 {
        match self.turned_at(time) {
            0.0 => self.heading,
            turned => self.heading.rotate(heading(turned)),
        }
    }

    #[inline(always)]
    pub fn placement_at(&self, body: &Body, time: f64) -> Placement {
        Placement { origin: body.position_at(time), heading: self.heading_at(time) }
    }

    /// Has it turn steadily from `time` on.
    #[inline(always)]
    pub fn set_rate(&mut self, time: f64, rate: f64) {
        self.turned = self.turned_at(time);
        self.time = time;
        self.rate = rate;
    }

    /// A box round a block, while its centre goes between two points and it turns this much more than
    /// it has by `time`.
    #[inline(always)]
    pub fn bounds(&self, [from, to]: [DVec2; 2], (time, turn): (f64, f64), margin: f64) -> Bounds {
        let turned = self.turned_at(time);
        let swing = self.reach * larger(turned.abs(), (turned + turn).abs());
        let low = (self.extent[0] - swing).max(DVec2::splat(-self.reach));
        let high = (self.extent[1] + swing).min(DVec2::splat(self.reach));
        Bounds::between(from.min(to) + low - margin, from.max(to) + high + margin)
    }
}
