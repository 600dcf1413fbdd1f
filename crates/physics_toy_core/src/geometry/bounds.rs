//! Axis-aligned boxes, rounded outward to `f32` so that a test is one vector instruction.

use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

/// The lower corner, then the negated upper corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

    /// Rounded outward to a lattice whose pitch is a power of two, at most `coarsest`.
    #[inline(always)]
    pub fn snapped(self, coarsest: f32) -> Self {
        let pitch = f32::from_bits((coarsest.to_bits() >> 23).clamp(32, 222) << 23);
        // Adding this leaves no bit below the pitch. It is several times as quick as `floor`.
        let rounder = pitch * (1.5 / f32::EPSILON);
        Self(((self.0 - 0.5 * pitch + rounder) - rounder).min(self.0))
    }

    /// Larger by this on every side.
    pub fn inflated(&self, margin: f64) -> Self {
        Self(self.0 - margin as f32)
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

    /// The largest part of this box that lies to one side of `other`.
    pub fn beside(&self, other: &Self) -> Self {
        if !self.overlaps(other) {
            return *self;
        }
        let side = |side: usize| {
            let mut part = self.0;
            part[side] = (-other.0[side ^ 2]).next_up();
            Self(part)
        };
        let area = |part: &Self| (part.max() - part.min()).max(Vec2::ZERO).element_product();
        (0..4).map(side).max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(Self::EMPTY)
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.cmple(-other.0.zwxy()).all()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.0.cmple(other.0).all()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    pub fn longest_side(&self) -> f32 {
        (self.max() - self.min()).max_element()
    }
}
