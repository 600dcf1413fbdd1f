//! What says whether two things meet, and how.

use bevy::prelude::*;
use physics_toy_core::BallHandle;

/// A ball or a block that passes through all others, though walls still stop it; or a wall that stops none.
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

/// A ball's tie to its copy in the solver.
#[derive(Component, Default)]
pub(crate) struct InSolver {
    pub handle: BallHandle,
    /// What behaviours have asked for the coming step, which clears it.
    pub asked: Treatment,
    /// What the solver was last told.
    pub given: Treatment,
    /// A bit for each optional component that it had then, since no change marks a removal.
    pub optional: u8,
    /// Whether the solver has [`Forces`](super::Forces) of it, which must be taken back.
    pub is_pushed: bool,
    /// Whether the solver has been told it afresh, and so has forgotten its [`Angle`](super::Angle).
    pub is_rebuilt: bool,
    /// Whether the last step moved it.
    pub is_moving: bool,
}

/// How a ball differs from the usual one. Behaviours touch only the balls that do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Treatment {
    pub gravity_scale: f32,
    /// The number of the arena that holds it.
    pub room: u16,
    pub is_ghost: bool,
    pub mirrors: bool,
    pub senses: bool,
    /// Whether it meets balls across the join of its [`Wrap`].
    pub wraps: bool,
    pub is_locked: bool,
    pub is_hooked: bool,
    pub rolling_resistance: f32,
}

impl Treatment {
    pub fn apply(self, body: physics_toy_core::Ball) -> physics_toy_core::Ball {
        let body =
            if self.is_locked { body.with_inertia(f64::INFINITY).with_spin(0.0) } else { body };
        body.with_gravity_scale(self.gravity_scale.into())
            .with_solid(!self.is_ghost)
            .with_mirrors(self.mirrors)
            .with_senses(self.senses)
            .with_room(self.room)
            .with_hook(self.is_hooked)
            .with_rolling_resistance(self.rolling_resistance)
    }
}

impl Default for Treatment {
    #[inline(always)]
    fn default() -> Self {
        Self {
            gravity_scale: 1.0,
            room: 0,
            is_ghost: false,
            mirrors: false,
            senses: false,
            wraps: false,
            is_locked: false,
            is_hooked: false,
            rolling_resistance: 0.0,
        }
    }
}
