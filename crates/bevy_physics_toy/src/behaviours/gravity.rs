//! Gravity.

use crate::{
    common::{ranges::ANY, threads},
    components::Forces,
    forecast::Formulas,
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
            .with_parameter(Parameter::of_resource("y", ANY, |g: &mut Gravity| &mut g.y))
            .with_forecast(add_to_forecast);
    app.init_resource::<Gravity>()
        .keep_resource::<Gravity>()
        .keep_component::<GravityScale>()
        .add_behaviour(behaviour, apply_gravity);
}

impl Gravity {
    fn pull(self, forces: &mut Forces, scale: Option<&GravityScale>) {
        forces.acceleration += self.0 * scale.map_or(1.0, |scale| scale.0);
    }
}

fn apply_gravity(
    gravity: If<Res<Gravity>>,
    mut balls: Query<(&mut Forces, Option<&GravityScale>)>,
) {
    threads::share(&mut balls, |(mut forces, scale)| gravity.pull(&mut forces, scale));
}

fn add_to_forecast(world: &mut World, formulas: &mut Formulas) {
    let scales = formulas.components::<GravityScale>(world);
    if let Some(&gravity) =
        world.get_resource::<Gravity>().filter(|gravity| gravity.0 != Vec2::ZERO)
    {
        formulas.each_tick(move |balls, _| {
            balls
                .iter_mut()
                .zip(&scales)
                .for_each(|(ball, scale)| gravity.pull(&mut ball.forces, scale.as_ref()));
        });
    }
}
