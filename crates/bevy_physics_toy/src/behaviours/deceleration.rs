//! Steady slowing to a true stop.
//!
//! It acts for half a tick on either side of the step, so a ball travels at its mean velocity.

use crate::{
    common::ranges,
    components::{Bulk, Forces, Parked, Steering, contact::InSolver},
    pipeline::step::Simulation,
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
    /// The velocity after half a tick, and whether that is a stop.
    fn slow(self, velocity: DVec2, tick: f64) -> (DVec2, bool) {
        let speed = velocity.length();
        let loss = 0.5 * f64::from(self.0.max(0.0)) * tick;
        // A NaN is left for the step to name.
        if speed > loss { (velocity * (1.0 - loss / speed), false) } else { (velocity * 0.0, true) }
    }

    /// The spin after half a tick.
    fn slow_spin(self, spin: f64, radius: f64, tick: f64) -> f64 {
        let loss = 0.5 * f64::from(self.0.max(0.0)) * tick / radius;
        if spin.abs() > loss { spin - loss.copysign(spin) } else { spin * 0.0 }
    }
}

pub(super) fn plugin(app: &mut App) {
    let summary = "Slows balls at a steady rate, until they stop.";
    let in_stage = |stage| Behaviour::new(DECELERATION, stage, summary);
    let rate =
        Parameter::of_components::<Deceleration, (), f32>("rate", ranges::NOT_NEGATIVE, |rate| {
            Some(&mut rate.0)
        });
    // After all of the Forces stage, since it must answer what they add up to.
    let before =
        in_stage(PhysicsSystems::Contacts).only_with::<Deceleration>().with_parameter(rate);
    app.keep_component::<Deceleration>()
        .add_behaviour(before, hold_stopped.pipe(slow_for_half_a_tick))
        .add_behaviour(in_stage(PhysicsSystems::Report), slow_for_half_a_tick);
}

/// A ball that it stops stays put, unless what pulls it is the stronger.
fn hold_stopped(
    mut balls: Query<(&Deceleration, Steering, &mut Forces, &mut InSolver, Bulk), Without<Parked>>,
    simulation: Res<Simulation>,
    time: Res<Time>,
) {
    for (rate, steering, mut forces, mut in_solver, bulk) in &mut balls {
        let pull = simulation.acceleration(&forces, bulk.mass(), &in_solver).length();
        let (_, stops) = rate.slow(steering.velocity(), time.delta_secs_f64());
        if stops && pull > 0.0 && pull <= f64::from(rate.0) {
            forces.acceleration = Vec2::ZERO;
            forces.force = Vec2::ZERO;
            in_solver.asked.gravity_scale = 0.0;
        }
    }
}

fn slow_for_half_a_tick(
    mut balls: Query<(&Deceleration, Steering, Bulk), Without<Parked>>,
    time: Res<Time>,
) {
    for (rate, mut steering, bulk) in &mut balls {
        let velocity = steering.velocity();
        let (slowed, _) = rate.slow(velocity, time.delta_secs_f64());
        if slowed != velocity {
            steering.set_velocity(slowed);
        }
        if steering.spin() != 0.0 {
            let spin = rate.slow_spin(steering.spin(), bulk.reach(), time.delta_secs_f64());
            steering.set_spin(spin);
        }
    }
}
