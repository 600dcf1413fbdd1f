//! The components that make a ball a sphere on a table.

use crate::{common::ranges, state::KeepState};
use bevy::{math::DVec2, prelude::*};
use physics_toy_core::{self as core, Sphere};

/// A ball's spin about x and y, in radians a second; [`Spin`](crate::Spin) is that about z. A ball
/// that rolls toward +x has a positive y. Friction in its impacts then acts up and down too.
///
/// [`Cloth`](crate::behaviours::Cloth) gives one to each ball that it acts on.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Hop)]
#[type_path = "bevy_physics_toy::sphere"]
pub struct Roll(pub DVec2);

/// How a ball that has a [`Roll`] is off the [`Cloth`](crate::behaviours::Cloth), for
/// [`JUMPS`](crate::behaviours::JUMPS). The default is on it. Its `Transform` shows none of this.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Hop {
    /// Of its lowest point. It is negative in a pocket.
    pub height: f64,
    /// Its upward speed.
    pub climb: f64,
}

impl From<Hop> for core::Hop {
    fn from(Hop { height, climb }: Hop) -> Self {
        Self { height, climb }
    }
}

impl From<core::Hop> for Hop {
    fn from(core::Hop { height, climb }: core::Hop) -> Self {
        Self { height, climb }
    }
}

/// Friction between balls that is higher at low slip speeds, which is what throws a pool ball off
/// its line. It adds `friction`·exp(−`fade`·slip speed) to that of the [`Surface`](crate::Surface).
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Roll)]
#[type_path = "bevy_physics_toy::sphere"]
pub struct Cling {
    /// The extra friction with no slip.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub friction: f32,
    /// In seconds per length.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub fade: f32,
}

impl Cling {
    /// Alciatore's fit for pool balls, in metres. This is the default.
    pub const POOL: Self = Self { friction: 0.108, fade: 1.088 };
}

impl Default for Cling {
    fn default() -> Self {
        Self::POOL
    }
}

pub(crate) fn to_core(roll: DVec2, cling: Option<&Cling>) -> Sphere {
    let (cling, cling_fade) =
        cling.map_or((0.0, 0.0), |cling| (cling.friction.into(), cling.fade.into()));
    Sphere { roll, cling, cling_fade }
}

pub(crate) fn plugin(app: &mut App) {
    app.keep_component::<Roll>().keep_component::<Hop>().keep_component::<Cling>();
}
