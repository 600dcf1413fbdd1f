//! What says whether two things meet, and how.

use bevy::prelude::*;

/// A ball that passes through other balls, though walls still stop it; or a wall that stops none.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_physics_toy::behaviours::circle_collision"]
pub struct Ghost;

/// Makes a [`Wall`](super::Wall), a [`Chain`](super::Chain) or a [`Ball`](crate::Ball) let balls
/// through, and report them, however fast they pass. Sensors do not sense each other.
///
/// A chain senses all that is inside its closed lines. A ball is still stopped by walls.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_physics_toy::behaviours::sensors"]
pub struct Sensor;

/// A box whose opposite sides are joined for this ball. Balls collide across the join, unless they
/// scatter.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[type_path = "bevy_physics_toy::behaviours::wrap"]
pub struct Wrap {
    /// Where its centre stays, in world space.
    pub bounds: Rect,
    /// Whether it comes back at a random place along that side, as rain does.
    pub scatter: bool,
}

/// How a ball has been handed in for the coming step, which clears it.
#[derive(Component, Default)]
pub(crate) struct Collides {
    pub solid: bool,
    pub mirrors: bool,
    pub senses: bool,
    /// Whether it meets balls across the join of its [`Wrap`](super::Wrap).
    pub wraps: bool,
    /// The number of the arena that holds it.
    pub room: u16,
    /// How many balls the last step took in before it.
    pub added_after: u32,
}
