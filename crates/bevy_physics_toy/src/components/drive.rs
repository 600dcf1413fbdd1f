//! What moves a wall.

use super::{Spin, Velocity, pose::Pose, swipe::Swipe};
use crate::common::ranges;
use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};

/// What is left of a journey is rounding if it is less than this share of the place.
const ARRIVED: f64 = 1e-12;

/// Moves a wall straight to a place and stops it there, as a paddle follows a hand. It takes the
/// place of the wall's [`Velocity`].
///
/// If the game moves the place in each frame, the wall goes no faster than the place does. So a
/// swipe gives the same hit at any frame rate.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Swipe)]
#[type_path = "bevy_physics_toy::behaviours::moving_walls"]
pub struct SlideTo {
    /// The translation to reach.
    pub position: Vec2,
    /// Lengths a second. It may be infinite, to arrive within a frame or a tick, whichever is longer.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub speed: f32,
}

/// Turns a wall the shorter way to an angle and stops it there, as a flipper does. It takes the
/// place of the wall's [`Spin`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Swipe)]
#[type_path = "bevy_physics_toy::behaviours::moving_walls"]
pub struct TurnTo {
    /// The rotation to reach, in radians anticlockwise.
    pub angle: f32,
    /// Radians a second. It may be infinite, to arrive within a frame or a tick, whichever is longer.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub speed: f32,
}

#[derive(QueryData)]
pub(crate) struct DriveData {
    velocity: &'static Velocity,
    spin: &'static Spin,
    slide_to: Option<&'static SlideTo>,
    turn_to: Option<&'static TurnTo>,
    swipe: Option<&'static Swipe>,
}

/// What moves a wall.
#[derive(Clone, Copy)]
pub(crate) struct Drive(Vec2, f32, Option<SlideTo>, Option<TurnTo>);

impl DriveDataItem<'_, '_> {
    pub fn drive(&self) -> Option<Drive> {
        let swipe = || self.swipe.copied().unwrap_or_default();
        let slide_to = self.slide_to.map(|&slide| swipe().pace_slide(slide));
        let turn_to = self.turn_to.map(|&turn| swipe().pace_turn(turn));
        let drive = Drive(self.velocity.0, self.spin.0, slide_to, turn_to);
        (!matches!(drive, Drive(Vec2::ZERO, 0.0, None, None))).then_some(drive)
    }
}

impl Drive {
    /// The velocity and spin for this tick, unless it stands still.
    pub fn motion(self, pose: &Pose, seconds: f64) -> Option<(DVec2, f64)> {
        let Self(velocity, spin, slide_to, turn_to) = self;
        let velocity = slide_to.map_or(velocity.into(), |SlideTo { position, speed }| {
            let left = position.as_dvec2() - pose.position;
            if left.length() <= ARRIVED * (1.0 + pose.position.length()) {
                return DVec2::ZERO;
            }
            (left / seconds).clamp_length_max(speed.max(0.0).into())
        });
        let spin = turn_to.map_or(spin.into(), |TurnTo { angle, speed }| {
            let left =
                (f64::from(angle).to_degrees() - pose.degrees + 180.0).rem_euclid(360.0) - 180.0;
            if left.abs() <= ARRIVED * (360.0 + pose.degrees.abs()) {
                return 0.0;
            }
            let fastest = f64::from(speed.max(0.0));
            (left.to_radians() / seconds).clamp(-fastest, fastest)
        });
        (velocity != DVec2::ZERO || spin != 0.0).then_some((velocity, spin))
    }
}
