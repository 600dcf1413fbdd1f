//! Steady slowing to a true stop.
//!
//! It acts for half a tick on either side of the step, so a ball travels at its mean velocity.

use crate::{
    common::ranges,
    components::{Ball, Forces, Mass, Parked, Steering},
    forecast::Formulas,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::{math::DVec2, prelude::*};

/// Slows each ball that has a [`Deceleration`].
pub const DECELERATION: BehaviourId = BehaviourId::new("deceleration");

/// Slows a ball by this many lengths a second, each second, as the ground does in a game that is
/// seen from above. The rim of a spinning ball slows at the same rate. Once it has stopped, a weaker pull than this does not move it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Deceleration(#[reflect(@ranges::NOT_NEGATIVE)] pub f32);

impl Deceleration {
    /// The velocity after half a tick.
    fn slow(self, velocity: DVec2, forces: &mut Forces, mass: f64, tick: f64) -> DVec2 {
        let speed = velocity.length();
        let grip = f64::from(self.0.max(0.0));
        if speed > 0.5 * grip * tick {
            return velocity * (1.0 - 0.5 * grip * tick / speed);
        }
        if forces.to_core(mass).acceleration.length() <= grip {
            (forces.acceleration, forces.force) = default();
        }
        // A NaN is left for the step to name.
        velocity * 0.0
    }

    /// The spin after half a tick.
    fn slow_spin(self, spin: f64, radius: f64, tick: f64) -> f64 {
        let loss = 0.5 * f64::from(self.0.max(0.0)) * tick / radius;
        if spin.abs() > loss { spin - loss.copysign(spin) } else { spin * 0.0 }
    }
}

pub(super) fn plugin(app: &mut App) {
    let summary = "Slows balls at a steady rate, until they stop.";
    let in_stage =
        |stage| Behaviour::new(DECELERATION, stage, summary).with_forecast(add_to_forecast);
    let rate =
        Parameter::of_components::<Deceleration, (), f32>("rate", ranges::NOT_NEGATIVE, |rate| {
            Some(&mut rate.0)
        });
    // After all of the Forces stage, since it must answer what they add up to.
    let before =
        in_stage(PhysicsSystems::Contacts).only_with::<Deceleration>().with_parameter(rate);
    app.keep_component::<Deceleration>()
        .add_behaviour(before, slow_for_half_a_tick)
        .add_behaviour(in_stage(PhysicsSystems::Report), slow_for_half_a_tick);
}

fn slow_for_half_a_tick(
    mut balls: Query<(&Deceleration, Steering, &mut Forces, &Ball, Option<&Mass>), Without<Parked>>,
    time: Res<Time>,
) {
    for (rate, mut steering, mut forces, ball, mass) in &mut balls {
        let velocity = steering.velocity();
        let slowed = rate.slow(velocity, &mut forces, ball.mass(mass), time.delta_secs_f64());
        if slowed != velocity {
            steering.set_velocity(slowed);
        }
        if steering.spin() != 0.0 {
            let spin = rate.slow_spin(steering.spin(), ball.radius.into(), time.delta_secs_f64());
            steering.set_spin(spin);
        }
    }
}

fn add_to_forecast(world: &mut World, formulas: &mut Formulas) {
    let rates = formulas.components::<Deceleration>(world);
    formulas.each_tick(move |balls, seconds| {
        for (ball, rate) in balls.iter_mut().zip(&rates).filter(|(ball, _)| !ball.parked) {
            let (Some(rate), mass) = (rate, ball.mass()) else { continue };
            ball.velocity = rate.slow(ball.velocity, &mut ball.forces, mass, seconds);
            ball.spin = rate.slow_spin(ball.spin, ball.radius(), seconds);
        }
    });
}
