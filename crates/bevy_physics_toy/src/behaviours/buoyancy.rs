//! Archimedes' principle.

use super::Liquid;
use crate::{
    common::serial::Serial,
    components::{
        Angle, BodyState, Bulk, Forces, Parked, contact::InSolver, frames::Places,
        immersion::Immersion,
    },
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
};
use bevy::{math::DVec2, prelude::*};

/// Pushes each body up by the weight of the [`Liquid`] that it displaces, at the middle of that. A body's
/// density is its mass over its area, so one of half the liquid's floats half under.
pub const BUOYANCY: BehaviourId = BehaviourId::new("buoyancy");

/// The damping ratio of a body that bobs or rocks at the surface, for the waves that it makes.
const WAVE_DAMPING: f64 = 0.15;

pub(super) fn plugin(app: &mut App) {
    let summary = "Lifts a body by the weight of the liquid that it displaces.";
    let behaviour = Behaviour::new(BUOYANCY, PhysicsSystems::Forces, summary).only_with::<Liquid>();
    app.add_behaviour(behaviour, buoy_up);
}

fn buoy_up(
    liquids: Query<(&Serial, Entity, &Liquid), Without<Parked>>,
    places: Places,
    mut bodies: Query<(&mut Forces, Bulk, &BodyState, Option<&Angle>, &InSolver)>,
    simulation: Res<Simulation>,
    time: Res<Time>,
) {
    for (_, entity, liquid) in
        liquids.iter().sort::<&Serial>().filter(|(.., liquid)| liquid.buoyant)
    {
        let Ok(to_world) = places.to_world(entity) else { continue };
        let density = f64::from(liquid.density.max(0.0));
        for (mut forces, bulk, state, angle, body) in &mut bodies {
            let gravity = simulation.asked.gravity * f64::from(body.asked.gravity_scale);
            let Some(wet) = Immersion::of((&bulk, state, angle), (liquid.bounds, &to_world)) else {
                continue;
            };
            let Some(down) = gravity.try_normalize() else { continue };
            let lift = -gravity * (density * wet.area / bulk.mass());
            // How fast it would bob, and the share of that which a tick can follow.
            let bobbing = (gravity.length() * density * wet.waterline(down) / bulk.mass()).sqrt();
            let followed = 1.0 / (1.0 + (bobbing * time.delta_secs_f64()).powi(2));
            let damping = 2.0 * WAVE_DAMPING * bobbing * followed;
            let damped: DVec2 = down * (damping * down.dot(state.velocity));
            forces.acceleration += ((lift + gravity) * followed - gravity - damped).as_vec2();
            if bulk.shape().is_some() {
                let righting = wet.arm.perp_dot(lift) * bulk.mass() * followed;
                forces.torque += (righting - damping * bulk.inertia() * state.spin) as f32;
            }
        }
    }
}
