//! Motion in a velocity field, by a method of choice.

use crate::{
    common::ranges,
    components::{Parked, Steering},
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::{math::DVec2, prelude::*};

/// Carries each ball that has a [`VelocityField`] through it.
pub const VELOCITY_FIELD: BehaviourId = BehaviourId::new("velocity-field");

/// Gives a ball a velocity that depends only on where it is. With (x, y) measured from `centre`, it
/// is `flow` + `turn`·(−y, x) + `spread`·(x, y).
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct VelocityField {
    /// In world space.
    pub centre: Vec2,
    /// Lengths a second.
    pub flow: Vec2,
    /// Radians a second, anticlockwise.
    pub turn: f32,
    /// Outward, per second.
    pub spread: f32,
    /// How a tick's step is worked out.
    pub method: Method,
}

physics_toy_core::setters!(VelocityField {
    with_centre(centre: Vec2),
    with_flow(flow: Vec2),
    with_turn(turn: f32),
    with_spread(spread: f32),
    with_method(method: Method),
});

/// A way to step through a [`VelocityField`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Method {
    /// Keeps the velocity of the tick's start. It spirals out of every circle.
    Euler,
    /// The classic fourth-order Runge–Kutta method.
    #[default]
    Rk4,
}

impl VelocityField {
    /// The velocity at a point.
    pub fn at(&self, point: DVec2) -> DVec2 {
        let offset = point - self.centre.as_dvec2();
        self.flow.as_dvec2()
            + offset.perp() * f64::from(self.turn)
            + offset * f64::from(self.spread)
    }

    /// The steady velocity of one step of `seconds` from a point.
    pub fn over_step(&self, from: DVec2, seconds: f64) -> DVec2 {
        let first = self.at(from);
        if self.method == Method::Euler {
            return first;
        }
        let second = self.at(from + first * (0.5 * seconds));
        let third = self.at(from + second * (0.5 * seconds));
        (first + 2.0 * (second + third) + self.at(from + third * seconds)) / 6.0
    }
}

pub(super) fn plugin(app: &mut App) {
    let summary = "Sets a ball's velocity from its position.";
    let in_stage = |stage| Behaviour::new(VELOCITY_FIELD, stage, summary);
    let of_fields = Parameter::of_components::<VelocityField, (), f32>;
    let before = in_stage(PhysicsSystems::Launch)
        .only_with::<VelocityField>()
        .with_parameter(of_fields("turn", ranges::ANY, |field| Some(&mut field.turn)))
        .with_parameter(of_fields("spread", ranges::ANY, |field| Some(&mut field.spread)));
    app.keep_component::<VelocityField>()
        .add_behaviour(before, aim_steps)
        .add_behaviour(in_stage(PhysicsSystems::Report), take_local_velocities);
}

fn aim_steps(mut balls: Query<(Steering, &VelocityField), Without<Parked>>, time: Res<Time>) {
    for (mut ball, field) in &mut balls {
        ball.set_velocity(field.over_step(ball.position(), time.delta_secs_f64()));
    }
}

fn take_local_velocities(mut balls: Query<(Steering, &VelocityField), Without<Parked>>) {
    for (mut ball, field) in &mut balls {
        ball.set_velocity(field.at(ball.position()));
    }
}
