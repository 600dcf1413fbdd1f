//! How a body asks to be drawn. Without the `draw` feature and a renderer, these do nothing.

use crate::{common::ranges, state::keep_looks};
use bevy::prelude::*;

/// Has the plugin draw this [`Ball`](crate::Ball), [`Block`](crate::Block), [`Joint`](crate::Joint) or
/// [`CueStick`](super::CueStick).
///
/// It obeys the entity's `RenderLayers`, and its own or its parents' `Visibility`. All balls on the
/// same layers are drawn together, at the z of the highest one. A ball with a
/// [`Lifespan`](crate::behaviours::Lifespan) fades.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[non_exhaustive]
#[type_path = "bevy_physics_toy::paint"]
pub struct Paint {
    /// Its colour, or that of the stick's butt.
    pub color: Color,
    /// What the ball looks like.
    pub style: PaintStyle,
}

/// What a painted ball looks like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
#[type_path = "bevy_physics_toy::paint"]
pub enum PaintStyle {
    /// A shaded sphere with a shadow.
    #[default]
    Solid,
    /// A light that adds to what is behind it, and smears as it moves.
    Glow,
    /// A line as wide as the ball, and the longer the faster it goes.
    Streak,
}

impl Paint {
    /// Paint of this colour and style.
    pub fn new(color: impl Into<Color>, style: PaintStyle) -> Self {
        Self { color: color.into(), style }
    }

    /// A shaded sphere with a shadow.
    pub fn solid(color: impl Into<Color>) -> Self {
        Self::new(color, PaintStyle::Solid)
    }

    /// A light that adds to what is behind it.
    pub fn glow(color: impl Into<Color>) -> Self {
        Self::new(color, PaintStyle::Glow)
    }

    /// A bright colour for the `index`th of many things, far from its neighbours' colours.
    pub fn nth_color(index: usize) -> Color {
        const GOLDEN_ANGLE: f32 = 137.5;
        Color::hsl(((index % 1000) as f32 * GOLDEN_ANGLE + 20.0) % 360.0, 0.75, 0.58)
    }
}

/// Has the plugin draw this [`Wall`](crate::behaviours::Wall), [`Chain`](crate::behaviours::Chain),
/// [`Arena`](crate::behaviours::Arena) or [`Liquid`](crate::behaviours::Liquid).
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Outline")
)]
#[reflect(Component)]
#[non_exhaustive]
// The name under which games have saved it.
#[type_path = "bevy_physics_toy::paint"]
#[type_name = "Outline"]
pub struct WallPaint {
    /// The line's colour.
    pub color: Color,
    /// In world units, whatever the scale. It is only for show.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub width: f32,
    /// The colour inside a liquid, a box, or a chain's closed lines. Lines within lines are holes.
    /// With none, a box is filled with the line's colour.
    pub fill: Option<Color>,
}

impl WallPaint {
    /// A line of this colour and width.
    pub fn new(color: impl Into<Color>, width: f32) -> Self {
        Self { color: color.into(), width, fill: None }
    }

    /// The same outline, filled with a colour.
    pub fn filled(self, fill: impl Into<Color>) -> Self {
        Self { fill: Some(fill.into()), ..self }
    }

    /// The grey line of a wall that is given no colour, for a view this large.
    #[cfg(feature = "scene")]
    pub(crate) fn plain(view: Vec2) -> Self {
        Self::new(Color::srgb(0.62, 0.67, 0.76), 0.004 * view.max_element())
    }
}

pub(crate) fn plugin(app: &mut App) {
    keep_looks::<Paint>(app);
    keep_looks::<WallPaint>(app);
}
