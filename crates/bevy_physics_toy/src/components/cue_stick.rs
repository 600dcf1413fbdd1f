//! A stick that is seen to swing.

use super::Tip;
use crate::common::{ranges, serial::Serial};
use bevy::prelude::*;

/// A stick that travels to its ball, strikes it, and despawns.
///
/// It is placed relative to its ball, so it always points at it, never pokes through, and
/// touches nothing else. The plugin sets its `Transform`: the origin at the tip, +x toward the ball.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Transform, Serial)]
#[type_path = "bevy_physics_toy::behaviours::cue_shot"]
pub struct CueStick {
    /// The ball that it will strike. If that goes, so does the stick.
    #[entities]
    pub ball: Entity,
    /// The way that it points, and that the ball will go.
    pub direction: Dir2,
    /// From the tip to the ball's surface.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub gap: f32,
    /// Lengths a second, above zero.
    #[reflect(@ranges::POSITIVE)]
    pub speed: f32,
    /// With a tip, it gives the ball a [`CueStroke`](super::CueStroke). With none, it hands over its own speed and direction.
    pub tip: Option<Tip>,
    /// Whether it is on its way. Until then it waits, and can be aimed.
    pub swinging: bool,
    /// How far it travelled in the last tick.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) last_travel: f32,
}

impl CueStick {
    /// How long a stick with a [`Paint`](crate::Paint) is drawn, in radii of its ball.
    pub const DRAWN_LENGTH: f32 = 20.0;

    /// A stick that waits to be swung.
    pub const fn aimed(ball: Entity, direction: Dir2, gap: f32, speed: f32) -> Self {
        Self { ball, direction, gap, speed, tip: None, swinging: false, last_travel: 0.0 }
    }

    /// The same stick, on its way.
    pub const fn swung(mut self) -> Self {
        self.swinging = true;
        self
    }
}
