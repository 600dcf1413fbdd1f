//! How a body asks to be drawn. Without the `draw` feature and a renderer, these do nothing.

use bevy::prelude::*;

/// Has the plugin draw this [`Ball`](crate::Ball) or [`CueStick`](crate::behaviours::CueStick).
///
/// All balls are drawn together, at the z of the highest one. A ball with a
/// [`Lifespan`](crate::behaviours::Lifespan) fades.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paint {
    /// The ball's colour, or that of the stick's butt.
    pub color: Color,
    /// Whether the ball is a light, which streaks as it moves, or a shaded sphere.
    pub glow: bool,
}

impl Paint {
    /// A shaded sphere with a shadow.
    pub fn solid(color: impl Into<Color>) -> Self {
        Self { color: color.into(), glow: false }
    }

    /// A light that adds to what is behind it.
    pub fn glow(color: impl Into<Color>) -> Self {
        Self { color: color.into(), glow: true }
    }
}

/// Has the plugin draw this [`Wall`](crate::behaviours::Wall), or the sides of this
/// [`Arena`](crate::behaviours::Arena).
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The line's colour.
    pub color: Color,
    /// In world units. It is only for show: walls have no thickness.
    pub width: f32,
}

impl Outline {
    /// A line of this colour and width.
    pub fn new(color: impl Into<Color>, width: f32) -> Self {
        Self { color: color.into(), width }
    }
}
