//! The simulation's source of chance.

use bevy::prelude::*;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

/// A seeded `rand` generator that gives the same numbers on every platform.
///
/// A run repeats exactly as long as only behaviours draw from it.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct PhysicsRng(Xoshiro256PlusPlus);

impl PhysicsRng {
    /// A generator at the start of this seed's sequence.
    pub fn seeded(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }
}
