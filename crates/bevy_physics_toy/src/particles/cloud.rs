//! One entity that owns many particles.

use super::{
    Effect,
    launch::head_start,
    store::{BEATS_A_SECOND, Span, Store},
};
use crate::common::threads;
use bevy::prelude::*;
use physics_toy_core::{
    WallSet,
    particles::{Collider, Flight, Obstacles},
};

/// Motions that the GPU has lost are worked out again in steps of about this many seconds, but in
/// no more steps than this.
#[cfg(feature = "draw")]
const CATCH_UP_STEP: f64 = 1.0 / 16.0;
#[cfg(feature = "draw")]
const MOST_CATCH_UP_STEPS: f64 = 64.0;

/// Makes this entity's [`Effect`] keep its particles in flat buffers, and draw them all at once.
///
/// They obey the gravity, drag, walls and lifespan switches and the clock, and bounce off arenas and
/// walls, still or moving. They push nothing and send no messages. Snapshots, checksums and saved
/// scenes leave them out, and a clone of the entity starts with none. While the entity is
/// [`Parked`](crate::Parked) or disabled, they neither move nor age.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Effect, CloudParticles)]
#[non_exhaustive]
pub struct Cloud {
    /// How many particles it has slots for, at 28 bytes each. A slot is free again once all older
    /// particles have died. In a full cloud a steady flow stops, and a burst takes the place of the
    /// oldest particles. Changing this empties the cloud.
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
    pub(crate) obstacles: Obstacles,
    /// What acted on them in the last step.
    forces: CloudForces,
    /// How many have been added since the last step.
    pub(crate) newborn: u32,
    /// How many of those, the youngest, are of the steady flow. They are still at their source.
    pub(crate) flowing: u32,
    pub(crate) news: News,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CloudForces {
    pub acceleration: Vec2,
    /// Linear, per second.
    pub drag: f32,
}

impl CloudForces {
    fn flight(self, seconds: f64) -> Flight {
        Flight::new(self.acceleration, self.drag, seconds)
    }
}

/// What the renderer has yet to hear of a cloud.
#[derive(Debug, Default)]
pub(crate) struct News {
    /// Whether the renderer has buffers for this store.
    #[cfg(feature = "draw")]
    pub is_known: bool,
    /// While the GPU has the true motions, the store's `flown` when it took them over. The store
    /// has each particle's motion as of then, or as of its birth.
    pub on_gpu_since: Option<f64>,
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
    pub obstacles: Obstacles,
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
            let [x, y, vx, vy] = motions[slot];
            let age = now.wrapping_sub(traits[slot].born);
            let seconds = (f64::from(age) / BEATS_A_SECOND) as f32;
            (age < traits[slot].life).then_some(Particle {
                position: vec2(x, y),
                velocity: vec2(vx, vy),
                age: seconds,
            })
        };
        self.news
            .on_gpu_since
            .is_none()
            .then(|| used.ranges().into_iter().flatten().filter_map(particle))
    }

    /// Takes the cloud back from a GPU that has lost its motions, and works them out again. Free
    /// flight under steady forces comes out the same; bounces are off today's still walls.
    #[cfg(feature = "draw")]
    pub(crate) fn catch_up(&mut self) {
        let Some(since) = std::mem::take(&mut self.news).on_gpu_since else { return };
        let mut obstacles = self.obstacles.clone();
        obstacles.moving = None;
        let now = self.store.flown;
        self.store.for_each_brood(|motions, launched| {
            let missed = now - launched.max(since);
            let steps = (missed / CATCH_UP_STEP).ceil().min(MOST_CATCH_UP_STEPS);
            for _ in 0..steps as u32 {
                self.forces.flight(missed / steps).step(
                    motions,
                    &obstacles,
                    threads::compute_pool(),
                );
            }
        });
    }

    /// Has it take new particles in this tick. A change of capacity empties it.
    pub(crate) fn open(&mut self, entity: Entity, capacity: u32, most: u32) {
        if capacity > most && std::mem::replace(&mut self.warned_of, capacity) != capacity {
            warn!(
                "Cloud {entity} asks for {capacity} particles, and gets {most}: the most that one can hold here"
            );
        }
        if self.capacity() != capacity.min(most) {
            let store = Store::with_capacity(capacity.min(most));
            *self = Self { store, warned_of: self.warned_of, ..default() };
        }
        self.is_open = true;
    }

    /// Moves the steady flow's new particles on from their source, each as far as the first wall.
    pub(crate) fn give_head_starts(&mut self, walls: &WallSet, collider: Collider, tick: f32) {
        let count = std::mem::take(&mut self.flowing);
        let slots = self.store.used.youngest(count).ranges().into_iter().flatten();
        for (index, slot) in (0..).zip(slots) {
            let [x, y, vx, vy] = &mut self.store.motions[slot];
            let source = vec2(*x, *y);
            let travel = vec2(*vx, *vy) * head_start(index, count, tick);
            let radius = collider.radius.into();
            let share = walls.clear_share(source.into(), travel.into(), radius, collider.layers);
            [*x, *y] = (source + travel * share as f32).to_array();
        }
    }

    pub(crate) fn step(&mut self, forces: CloudForces, seconds: f64) {
        self.forces = forces;
        let flight = forces.flight(seconds);
        let used = self.store.used;
        let newborn = std::mem::take(&mut self.newborn);
        self.store.flown += seconds;
        if self.news.on_gpu_since.is_some() {
            let obstacles = self.obstacles.clone();
            return self.news.steps.push(Step { used, newborn, flight, obstacles });
        }
        for slots in used.ranges() {
            flight.step(&mut self.store.motions[slots], &self.obstacles, threads::compute_pool());
        }
        self.news.born = Some(self.news.born.unwrap_or(0).saturating_add(newborn));
    }
}
