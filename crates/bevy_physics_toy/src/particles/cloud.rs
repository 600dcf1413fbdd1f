//! One entity that owns many particles.

use super::{
    CloudBackend, Effect,
    store::{BEATS_A_SECOND, Span, Store},
};
use crate::{
    AddBehaviour, Behaviour, BehaviourId, Behaviours, KeepState, Layers, Parameter, PhysicsSystems,
    PhysicsTick,
    behaviours::{DRAG, GRAVITY, Gravity, LIFESPAN, LifespanConfig},
    step::Simulation,
    threads,
};
use bevy::prelude::*;
use physics_toy_core::particles::{Flight, Obstacles};
use std::sync::Arc;

/// Puts the new particles of each [`Effect`] that has a [`Cloud`] in that. While it is off they are
/// entities, and those that are in clouds live out their lives.
pub const CLOUDS: BehaviourId = BehaviourId::new("clouds");

/// More seconds of age than this in a tick would upset a cloud's clock.
const FASTEST_AGEING: f64 = 1e6;

/// Makes this entity's [`Effect`] keep its particles in flat buffers, and draw them all at once.
///
/// They obey the gravity, drag, walls and lifespan switches and the clock, and bounce off the arena
/// and still walls. They push nothing and send no messages. Snapshots, checksums and saved scenes
/// leave them out.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Effect, CloudParticles)]
#[non_exhaustive]
pub struct Cloud {
    /// How many particles it has slots for, at 28 bytes each. A slot is free again once all older
    /// particles have died, and a full cloud spawns none. Changing this empties the cloud.
    pub capacity: u32,
}

impl Cloud {
    /// A greater capacity, or one that the GPU's buffers cannot hold, is clamped with a warning.
    pub const MAX_CAPACITY: u32 = 16_000_000;

    /// A cloud with this many slots.
    pub const fn new(capacity: u32) -> Self {
        Self { capacity }
    }
}

/// The particles of a [`Cloud`].
#[derive(Component, Debug, Default)]
pub struct CloudParticles {
    pub(crate) store: Store,
    /// Whether it takes new particles in this tick.
    pub(crate) is_open: bool,
    /// The capacity that was last warned of.
    warned_of: u32,
    obstacles: Arc<Obstacles>,
    /// How many have been added since the last step.
    pub(crate) newborn: u32,
    pub(crate) news: News,
}

/// What the renderer has yet to hear of a cloud.
#[derive(Debug, Default)]
pub(crate) struct News {
    /// Whether the renderer has buffers for this store.
    #[cfg(feature = "draw")]
    pub is_known: bool,
    /// Whether the GPU has the true motions. The store then has each particle's first.
    pub is_on_gpu: bool,
    /// The steps that the GPU is to take.
    pub steps: Vec<Step>,
    /// Otherwise, if the CPU has taken any, how many particles were born in them.
    pub born: Option<u32>,
}

#[derive(Debug)]
#[cfg_attr(not(feature = "draw"), expect(dead_code))]
pub(crate) struct Step {
    pub used: Span,
    pub newborn: u32,
    pub flight: Flight,
    pub obstacles: Arc<Obstacles>,
}

/// One of a cloud's particles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// In world space.
    pub position: Vec2,
    /// Lengths a second.
    pub velocity: Vec2,
    /// Seconds since its birth.
    pub age: f32,
}

impl CloudParticles {
    /// How many are alive.
    pub fn count(&self) -> usize {
        self.store.alive()
    }

    /// How many slots there are, after any clamping.
    pub fn capacity(&self) -> u32 {
        self.store.used.capacity
    }

    /// The living, oldest first; or nothing while they are on the GPU.
    pub fn iter(&self) -> Option<impl Iterator<Item = Particle>> {
        let Store { motions, traits, used, .. } = &self.store;
        let now = self.store.clock() as u32;
        let particle = move |slot: usize| {
            let ([x, y, vx, vy], age) = (motions[slot], now.wrapping_sub(traits[slot].born));
            let seconds = (f64::from(age) / BEATS_A_SECOND) as f32;
            (age < traits[slot].life).then_some(Particle {
                position: vec2(x, y),
                velocity: vec2(vx, vy),
                age: seconds,
            })
        };
        (!self.news.is_on_gpu).then(|| used.ranges().into_iter().flatten().filter_map(particle))
    }

    fn step(&mut self, flight: Flight) {
        let (used, newborn) = (self.store.used, std::mem::take(&mut self.newborn));
        if self.news.is_on_gpu {
            return self.news.steps.push(Step {
                used,
                newborn,
                flight,
                obstacles: self.obstacles.clone(),
            });
        }
        for slots in used.ranges() {
            flight.step(&mut self.store.motions[slots], &self.obstacles, Some(threads::fork));
        }
        self.news.born = Some(self.news.born.unwrap_or(0).saturating_add(newborn));
    }
}

pub(super) fn plugin(app: &mut App) {
    let summary = "Keeps an effect's particles in flat buffers, not as entities.";
    let capacity = Parameter::of_components::<Cloud, (), u32>("capacity", 0..=2_000_000, |it| {
        Some(&mut it.capacity)
    });
    let behaviour = Behaviour::new(CLOUDS, PhysicsSystems::Prepare, summary)
        .only_with::<Cloud>()
        .with_parameter(capacity)
        .with_forecast(|_, _| {});
    app.keep_component::<Cloud>().add_behaviour(behaviour, open_clouds).add_systems(
        PhysicsTick,
        step_clouds.after(PhysicsSystems::Step).before(PhysicsSystems::Report),
    );
}

fn open_clouds(
    mut clouds: Query<(Entity, &Cloud, &mut CloudParticles)>,
    backend: Res<CloudBackend>,
) {
    let most =
        backend.device.as_ref().map_or(u32::MAX, |it| it.most_particles).min(Cloud::MAX_CAPACITY);
    for (entity, &Cloud { capacity }, mut particles) in &mut clouds {
        if capacity > most && std::mem::replace(&mut particles.warned_of, capacity) != capacity {
            warn!(
                "Cloud {entity} asks for {capacity} particles, and gets {most}: the most that one can hold here"
            );
        }
        if particles.capacity() != capacity.min(most) {
            (particles.store, particles.news) =
                (Store::with_capacity(capacity.min(most)), default());
        }
        particles.is_open = true;
    }
}

fn step_clouds(
    mut clouds: Query<(&Effect, &mut CloudParticles, Option<&Layers>)>,
    (gravity, lifespans, behaviours): (Res<Gravity>, Res<LifespanConfig>, Res<Behaviours>),
    simulation: Res<Simulation>,
    time: Res<Time>,
) {
    let if_on = |behaviour, value: f32| if behaviours.is_enabled(behaviour) { value } else { 0.0 };
    for (effect, mut particles, layers) in &mut clouds {
        particles.is_open = false;
        let pull = gravity.0 * if_on(GRAVITY, effect.gravity_scale);
        // The effect's own system warns of what is wrong with it.
        if particles.store.used.count == 0 || effect.check().is_err() || !pull.is_finite() {
            continue;
        }
        let (walls, surface, layers) =
            (simulation.walls(), effect.surface.to_core(), Layers::to_core(layers));
        if !particles.obstacles.are_of(walls, effect.radius, surface, layers) {
            particles.obstacles = Arc::new(Obstacles::new(walls, effect.radius, surface, layers));
        }
        particles.step(Flight::new(pull, if_on(DRAG, effect.drag), time.delta_secs_f64()));
        let ageing_rate = if_on(LIFESPAN, lifespans.ageing_rate.max(0.0));
        particles.store.age((time.delta_secs_f64() * f64::from(ageing_rate)).min(FASTEST_AGEING));
    }
}
