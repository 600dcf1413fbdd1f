//! A stable order for things, which `Entity` and query order do not give.

use bevy::{
    ecs::archetype::{Archetype, ArchetypeEntity},
    prelude::*,
};
use physics_toy_core::Id;
use std::sync::atomic::{AtomicU64, Ordering};

/// Rises with each thing spawned. Only the order of serials may affect a result, never their values,
/// because all worlds in a process draw on one counter.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
// A clone is a new thing. Whatever requires a serial then gives it one of its own.
#[component(clone_behavior = Ignore)]
pub(crate) struct Serial(u64);

/// Things are ordered by kind first, as a scene file lists them, so that saving changes no order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Ball,
    Block,
    Arena,
    Wall,
    Chain,
    Joint,
}

/// Where the kind begins in the solver's serial.
const KIND_SHIFT: u32 = 61;

impl Kind {
    pub fn of(id: Id) -> Self {
        [Self::Ball, Self::Block, Self::Arena, Self::Wall, Self::Chain, Self::Joint]
            [(id.serial >> KIND_SHIFT) as usize]
    }

    pub fn is_body(self) -> bool {
        matches!(self, Self::Ball | Self::Block)
    }
}

impl Serial {
    /// The most walls that one entity can own.
    pub const PARTS: usize = Id::PARTS as usize;

    /// The solver's name for its ball, or for one of its walls.
    pub fn id(&self, entity: Entity, kind: Kind, part: usize) -> Id {
        Id {
            serial: ((kind as u64) << KIND_SHIFT) ^ (self.0 + part as u64),
            owner: entity.to_bits(),
        }
    }

    /// The serial that a wall's or a ball's id was made from.
    pub fn of(id: Id) -> Self {
        Self(id.whole().serial & ((1 << KIND_SHIFT) - 1))
    }
}

/// The entity that a solver's id was made for.
pub(crate) fn owner(id: Id) -> Entity {
    Entity::from_bits(id.owner)
}

/// Every entity with a `C`, disabled or not, in the order that they were spawned.
pub(crate) fn in_order<C: Component>(world: &World) -> Vec<EntityRef<'_>> {
    let holders = world.component_id::<C>().into_iter().flat_map(|component| {
        world.archetypes().iter().filter(move |archetype| archetype.contains(component))
    });
    let entities = holders.flat_map(Archetype::entities).map(ArchetypeEntity::id);
    let mut found: Vec<_> =
        entities.filter_map(|entity| Some((*world.get::<Serial>(entity)?, entity))).collect();
    found.sort_unstable();
    found.into_iter().map(|(_, entity)| world.entity(entity)).collect()
}

impl Default for Serial {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(Self::PARTS as u64, Ordering::Relaxed))
    }
}
