//! The simulation's source of chance.

use super::KeepState;
use crate::{
    common::angles::unit_vector,
    schedule::{PhysicsSystems, PhysicsTick},
};
use bevy::{math::DVec2, prelude::*};
use rand::{Rng, RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::f64::consts::TAU;

/// A seeded `rand` generator that gives the same numbers on every platform.
///
/// Each tick starts a fresh sequence from [`Self::seed`], so that one number is all the state there
/// is to save, and what the game draws between ticks does not change a run.
#[derive(Resource, Clone, Debug, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[reflect(Resource, Default)]
#[type_path = "bevy_physics_toy::random"]
pub struct PhysicsRng {
    #[deref]
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    generator: Xoshiro256PlusPlus,
    seed: u64,
}

impl Default for PhysicsRng {
    fn default() -> Self {
        Self::seeded(0)
    }
}

impl PhysicsRng {
    /// A generator at the start of this seed's run.
    pub fn seeded(seed: u64) -> Self {
        // Inverted, so that the first tick does not repeat what was drawn before it.
        Self { generator: Xoshiro256PlusPlus::seed_from_u64(!seed), seed }
    }

    /// The seed that would give the rest of this run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A unit vector, with every direction equally likely.
    pub fn direction(&mut self) -> DVec2 {
        unit_vector(self.random_range(0.0..TAU))
    }

    /// A number from `low` to `high`. Unlike `random_range`, it never panics.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random::<f32>()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.keep_resource::<PhysicsRng>()
        .add_systems(PhysicsTick, start_sequence.in_set(PhysicsSystems::Prepare));
}

fn start_sequence(world: &mut World) {
    let mut rng = world.get_resource_or_init::<PhysicsRng>();
    rng.generator = Xoshiro256PlusPlus::seed_from_u64(rng.seed);
    rng.seed = rng.generator.next_u64();
}
