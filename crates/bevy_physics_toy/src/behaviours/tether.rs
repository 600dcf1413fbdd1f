//! Balls on strings.
//!
//! This is the RATTLE method, which lets a pendulum swing for ever: a pull before the step that ends
//! it on the circle, and one after it that leaves no speed along the string.

use crate::{
    common::ranges,
    components::{Ball, Forces, Mass, Parked, Steering, contact::InSolver},
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::{math::DVec2, prelude::*};

/// Keeps each ball that has a [`Tether`] within its reach.
pub const TETHER: BehaviourId = BehaviourId::new("tether");

/// A string from a fixed point to a ball's centre. It never stretches or pushes, and touches nothing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct Tether {
    /// In world space.
    pub anchor: Vec2,
    /// Above zero.
    #[reflect(@ranges::POSITIVE)]
    pub length: f32,
    /// The acceleration that it gives in this tick.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pull: DVec2,
}

impl Tether {
    /// A string of this length.
    pub const fn new(anchor: Vec2, length: f32) -> Self {
        Self { anchor, length, pull: DVec2::ZERO }
    }
}

pub(super) fn plugin(app: &mut App) {
    let in_stage = |stage| Behaviour::new(TETHER, stage, "Hangs balls on strings.");
    let length =
        Parameter::of_components::<Tether, (), f32>("length", ranges::POSITIVE, |tether| {
            Some(&mut tether.length)
        });
    // After all of the Forces stage, since it must answer what they add up to.
    let before = in_stage(PhysicsSystems::Contacts).only_with::<Tether>().with_parameter(length);
    app.keep_component::<Tether>()
        .add_behaviour(before, pull_strings)
        .add_behaviour(in_stage(PhysicsSystems::Report), stop_stretching);
}

fn pull_strings(
    mut balls: Query<
        (&mut Tether, Steering, &mut Forces, &InSolver, &Ball, Option<&Mass>),
        Without<Parked>,
    >,
    simulation: Res<Simulation>,
    time: Res<Time>,
) {
    let dt = time.delta_secs_f64();
    for (mut tether, mut steering, mut forces, in_solver, ball, mass) in &mut balls {
        let anchor = tether.anchor.as_dvec2();
        let length = f64::from(tether.length);
        let outward = (steering.position() - anchor).normalize_or_zero();
        if steering.position().distance(anchor) > 1.001 * length && length > 0.0 {
            // It was put out of reach, and pulling it in within a tick would fling it.
            steering.jump_to(anchor + outward * length);
        }
        let acceleration = simulation.acceleration(&forces, ball.mass(mass), in_solver);
        let unheld =
            steering.position() - anchor + (steering.velocity() + 0.5 * acceleration * dt) * dt;
        let reach = (length * length - outward.perp_dot(unheld).powi(2)).max(0.0).sqrt();
        let excess = (outward.dot(unheld) - reach).max(0.0);
        let pull = (-outward * (2.0 * excess / (dt * dt))).as_vec2();
        forces.acceleration += pull;
        tether.pull = pull.into();
    }
}

fn stop_stretching(mut balls: Query<(&Tether, Steering), Without<Parked>>, time: Res<Time>) {
    for (tether, mut ball) in balls.iter_mut().filter(|(tether, _)| tether.pull != DVec2::ZERO) {
        // The second half of the pull belongs along the string as it now lies.
        let velocity = ball.velocity() - tether.pull * (0.5 * time.delta_secs_f64());
        let outward = (ball.position() - tether.anchor.as_dvec2()).normalize_or_zero();
        ball.set_velocity(velocity - outward * outward.dot(velocity).max(0.0));
    }
}
