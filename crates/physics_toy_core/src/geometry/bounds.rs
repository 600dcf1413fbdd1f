//! Axis-aligned boxes, rounded outward to `f32` so that a test is one vector instruction.

use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

/// The lower corner, then the negated upper corner.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds(Vec4);

impl Bounds {
    /// Adds nothing to a union, and overlaps no finite box.
    pub const EMPTY: Self = Self(Vec4::INFINITY);

    /// Contains every box.
    pub const ALL: Self = Self(Vec4::NEG_INFINITY);

    /// Everything within `margin` of the line between two points.
    #[inline]
    pub fn around(from: DVec2, to: DVec2, margin: f64) -> Self {
        Self::between(from.min(to) - margin, from.max(to) + margin)
    }

    #[inline]
    pub fn between(min: DVec2, max: DVec2) -> Self {
        let rounded =
            Vec4::new(min.x as f32, min.y as f32, -max.x as f32, -max.y as f32).min(Vec4::MAX);
        Self(rounded - rounded.abs() * f32::EPSILON)
    }

    pub fn min(&self) -> Vec2 {
        self.0.xy()
    }

    pub fn max(&self) -> Vec2 {
        -self.0.zw()
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The part of this box that is strictly clear of a box with just one finite side. Any other
    /// leaves nothing.
    pub fn without(&self, half_plane: &Self) -> Self {
        let finite = half_plane.0.is_finite_mask();
        if finite.bitmask().count_ones() != 1 {
            return Self::EMPTY;
        }
        let limits = Vec4::select(finite, (-half_plane.0).map(f32::next_up), Vec4::NEG_INFINITY);
        Self(self.0.max(limits.zwxy()))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.cmple(-other.0.zwxy()).all()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.0.cmple(other.0).all()
    }

    pub fn longest_side(&self) -> f32 {
        (self.max() - self.min()).max_element()
    }
}
