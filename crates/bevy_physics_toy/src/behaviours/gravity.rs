//! Gravity.

use crate::{
    common::{faults::Quiet, ranges::ANY},
    components::contact::InSolver,
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Accelerates every ball by [`Gravity`] times its [`GravityScale`].
pub const GRAVITY: BehaviourId = BehaviourId::new("gravity");

/// Lengths a second squared, in any direction. The default is the Earth's, in metres; a game in
/// pixels wants about a hundred times that. Without this resource there is no gravity.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
pub struct Gravity(pub Vec2);

impl Default for Gravity {
    fn default() -> Self {
        Self(Vec2::new(0.0, -9.81))
    }
}

/// Multiplies [`Gravity`] for one ball: 0 floats, and less than 0 rises.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct GravityScale(pub f32);

impl Default for GravityScale {
    fn default() -> Self {
        Self(1.0)
    }
}

pub(super) fn plugin(app: &mut App) {
    let behaviour =
        Behaviour::new(GRAVITY, PhysicsSystems::Forces, "Pulls every ball the same way.")
            .with_parameter(Parameter::of_resource("x", ANY, |g: &mut Gravity| &mut g.x))
            .with_parameter(Parameter::of_resource("y", ANY, |g: &mut Gravity| &mut g.y));
    app.init_resource::<Gravity>()
        .keep_resource::<Gravity>()
        .keep_component::<GravityScale>()
        .add_behaviour(behaviour, apply_gravity);
}

fn apply_gravity(
    gravity: If<Res<Gravity>>,
    mut simulation: ResMut<Simulation>,
    mut scaled: Query<(&mut InSolver, &GravityScale)>,
    quiet: Option<Res<Quiet>>,
) {
    let gravity = &*gravity;
    if gravity.is_finite() {
        simulation.asked.gravity = gravity.as_dvec2();
    } else if gravity.is_changed() && quiet.is_none() {
        warn!("Gravity is left out of the simulation: it must be finite");
    }
    scaled.iter_mut().for_each(|(mut ball, scale)| ball.asked.gravity_scale = scale.0);
}
