//! Lets the caller drop or change a contact before it is solved.

use crate::common::Id;
use glam::DVec2;

/// A contact of a hooked body or wall, which is about to be solved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PendingContact {
    /// Two bodies in rising order, or a body and then a wall.
    pub ids: [Id; 2],
    /// Where they touch, or are about to.
    pub point: DVec2,
    /// A unit vector from the first to the second.
    pub normal: DVec2,
    /// The first's velocity there, as the second sees it.
    pub velocity: DVec2,
    /// Negative where they overlap.
    pub gap: f64,
    /// The hook may change this and the rest. A value that is out of range is ignored.
    pub is_solid: bool,
    /// From 0 to 1.
    pub restitution: f64,
    /// From 0 up.
    pub friction: f64,
    /// The speed along the normal's left at which friction drives the first past the second.
    pub surface_speed: f64,
}

/// It may be asked about a contact several times in a step, on any thread, and in no set order.
pub type Hook<'a> = &'a (dyn Fn(&mut PendingContact) + Sync);
