//! Gravity along a tilted board.

use super::Gravity;
use crate::{
    common::ranges,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// While there is a [`Tilt`], sets [`Gravity`] to the pull along that board.
pub const TILT: BehaviourId = BehaviourId::new("tilt");

/// Makes the world a board that is seen from above, and can be tilted.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct Tilt {
    /// It points downhill, and its length is the board's angle in degrees.
    pub degrees: Vec2,
    /// The pull straight down, in lengths a second squared. The default is 9.81.
    pub gravity: f32,
}

physics_toy_core::setters!(Tilt {
    with_degrees(degrees: Vec2),
    with_gravity(gravity: f32),
});

impl Default for Tilt {
    fn default() -> Self {
        Self { degrees: Vec2::ZERO, gravity: 9.81 }
    }
}

impl Tilt {
    /// g·sin(angle), downhill.
    pub fn pull(&self) -> Vec2 {
        self.degrees.normalize_or_zero()
            * self.gravity
            * libm::sinf(self.degrees.length().to_radians())
    }
}

pub(super) fn plugin(app: &mut App) {
    let of_tilt = Parameter::of_resource::<Tilt, f32>;
    let behaviour =
        Behaviour::new(TILT, PhysicsSystems::Launch, "Sets gravity from the board's tilt.")
            .only_with::<Tilt>()
            .with_parameter(of_tilt("degrees right", -45.0..=45.0, |tilt| &mut tilt.degrees.x))
            .with_parameter(of_tilt("degrees up", -45.0..=45.0, |tilt| &mut tilt.degrees.y))
            .with_parameter(of_tilt("full gravity", ranges::NOT_NEGATIVE, |tilt| {
                &mut tilt.gravity
            }));
    app.keep_resource::<Tilt>().add_behaviour(behaviour, follow_tilt);
}

fn follow_tilt(mut commands: Commands, tilt: If<Res<Tilt>>, gravity: Option<ResMut<Gravity>>) {
    match gravity {
        Some(mut gravity) => _ = gravity.set_if_neq(Gravity(tilt.pull())),
        None => commands.insert_resource(Gravity(tilt.pull())),
    }
}
