//! A stable order for things, which `Entity` and query order do not give.

use bevy::prelude::*;
use physics_toy_core::Id;
use std::sync::atomic::{AtomicU64, Ordering};

/// Rises with each thing spawned. Only the order of serials may affect a result, never their values,
/// because all worlds in a process draw on one counter.
#[derive(Component, Debug)]
pub(crate) struct Serial(u64);

impl Serial {
    /// The walls that one entity can own: a segment, and an arena's four sides.
    const PARTS: u64 = 5;

    /// Its place in the order.
    pub fn order(&self) -> u64 {
        self.0
    }

    /// The solver's name for its ball, or for one of its walls.
    pub fn id(&self, entity: Entity, part: usize) -> Id {
        Id { serial: self.0 + part as u64, owner: entity.to_bits() }
    }
}

/// The entity that a solver's id was made for.
pub(crate) fn owner(id: Id) -> Entity {
    Entity::from_bits(id.owner)
}

impl Default for Serial {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(Self::PARTS, Ordering::Relaxed))
    }
}
