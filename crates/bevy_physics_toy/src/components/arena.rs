//! The box that holds balls in.

use super::Surface;
use crate::common::serial::Serial;
use bevy::prelude::*;

/// A box that no ball can leave. A ball that is found outside is put back.
///
/// Its `Transform` and its parents place it. A side that is `None` is open, and the sides next to it
/// run on for ever.
///
/// Among several, each ball stays in the one that it started in, or is put in the nearest. Set the
/// ball's `Transform` to move it to another.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Serial, Transform)]
#[non_exhaustive]
#[type_path = "bevy_physics_toy::behaviours::arena"]
pub struct Arena {
    /// The inside, relative to the entity's `Transform`.
    pub bounds: Rect,
    /// The side at the least x.
    pub left: Option<Surface>,
    /// The side at the greatest x.
    pub right: Option<Surface>,
    /// The side at the least y.
    pub bottom: Option<Surface>,
    /// The side at the greatest y.
    pub top: Option<Surface>,
}

physics_toy_core::setters!(Arena {
    with_left(left: impl Into<Option<Surface>>),
    with_right(right: impl Into<Option<Surface>>),
    with_bottom(bottom: impl Into<Option<Surface>>),
    with_top(top: impl Into<Option<Surface>>),
});

impl Arena {
    /// A closed box with the same surface all round.
    pub const fn new(bounds: Rect, surface: Surface) -> Self {
        let side = Some(surface);
        Self { bounds, left: side, right: side, bottom: side, top: side }
    }

    /// Each side's surface, a corner on it, and the way out through it.
    pub(crate) fn sides(&self) -> [(Option<Surface>, Vec2, Vec2); 4] {
        let Rect { min, max } = self.bounds;
        [
            (self.left, min, Vec2::NEG_X),
            (self.right, max, Vec2::X),
            (self.bottom, min, Vec2::NEG_Y),
            (self.top, max, Vec2::Y),
        ]
    }
}
