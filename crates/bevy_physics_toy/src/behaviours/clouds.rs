//! Particles that live in flat buffers.

use super::{DRAG, GRAVITY, Gravity, LIFESPAN, LifespanConfig};
use crate::{
    components::{Layers, Parked},
    particles::{Cloud, CloudBackend, CloudParticles, Effect, cloud::CloudForces},
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId, Behaviours, Parameter},
    schedule::{PhysicsSystems, PhysicsTick},
    state::KeepState,
};
use bevy::prelude::*;
use physics_toy_core::particles::Collider;

/// Puts the new particles of each [`Effect`] that has a [`Cloud`] in that. While it is off they are
/// entities, and those that are in clouds live out their lives.
pub const CLOUDS: BehaviourId = BehaviourId::new("clouds");

/// More seconds of age than this in a tick would upset a cloud's clock.
const FASTEST_AGEING: f64 = 1e6;

pub(super) fn plugin(app: &mut App) {
    let summary = "Keeps an effect's particles in flat buffers, not as entities.";
    let capacity = Parameter::of_components::<Cloud, (), u32>("capacity", 0..=2_000_000, |cloud| {
        Some(&mut cloud.capacity)
    });
    let behaviour = Behaviour::new(CLOUDS, PhysicsSystems::Prepare, summary)
        .only_with::<Cloud>()
        .with_parameter(capacity);
    app.keep_component::<Cloud>().add_behaviour(behaviour, open_clouds).add_systems(
        PhysicsTick,
        step_clouds.after(PhysicsSystems::Step).before(PhysicsSystems::Report),
    );
}

fn open_clouds(
    mut clouds: Query<(Entity, &Cloud, &mut CloudParticles), Without<Parked>>,
    backend: Option<Res<CloudBackend>>,
) {
    let device = backend.as_ref().and_then(|backend| backend.device.as_ref());
    let most = device.map_or(u32::MAX, |device| device.most_particles).min(Cloud::MAX_CAPACITY);
    for (entity, &Cloud { capacity }, mut particles) in &mut clouds {
        particles.open(entity, capacity, most);
    }
}

fn step_clouds(
    mut clouds: Query<(&Effect, &mut CloudParticles, Option<&Layers>, Has<Parked>)>,
    gravity: Option<Res<Gravity>>,
    lifespans: Option<Res<LifespanConfig>>,
    behaviours: Res<Behaviours>,
    simulation: Res<Simulation>,
    time: Res<Time>,
) {
    let if_on = |behaviour, value: f32| if behaviours.is_enabled(behaviour) { value } else { 0.0 };
    let gravity = gravity.map_or(Vec2::ZERO, |gravity| gravity.0);
    let ageing_rate = if_on(LIFESPAN, LifespanConfig::or_default(lifespans).ageing_rate.max(0.0));
    let ageing = (time.delta_secs_f64() * f64::from(ageing_rate)).min(FASTEST_AGEING);
    for (effect, mut particles, layers, is_parked) in &mut clouds {
        particles.is_open = false;
        let collider = Collider {
            radius: effect.radius,
            surface: effect.surface.to_core(),
            layers: Layers::to_core(layers),
        };
        particles.give_head_starts(simulation.walls(), collider, time.delta_secs());
        let acceleration = gravity * if_on(GRAVITY, effect.gravity_scale);
        // The effect's own system warns of what is wrong with it.
        let is_sound = effect.check().is_ok() && acceleration.is_finite();
        if particles.store.used.count == 0 || is_parked || !is_sound {
            continue;
        }
        particles.obstacles.update(simulation.walls(), collider, time.delta_secs());
        let forces = CloudForces { acceleration, drag: if_on(DRAG, effect.drag) };
        particles.step(forces, time.delta_secs_f64());
        particles.store.age(ageing);
    }
}
