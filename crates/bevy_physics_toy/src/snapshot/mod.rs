//! A copy of the simulated state, to go back to.

mod checksum;
mod observers;

use crate::{
    common::serial::Serial,
    pipeline::{PhysicsStats, pushes::Leftovers, step::Simulation},
    queries,
    schedule::PhysicsClock,
    state::{Kept, Members, Part, Snapshots},
};
use bevy::{
    ecs::{entity::EntityHashMap, world::WorldId},
    platform::collections::HashMap,
    prelude::*,
};
pub use checksum::checksum;
use observers::Observers;
pub(crate) use observers::plugin;
use physics_toy_core::{Id, Memory};
use std::{sync::Arc, time::Duration};

/// Every ball, block, joint, wall and source of them, with its parents and observers; the contacts; the random
/// generator; the behaviours' switches and settings; the messages that `FixedUpdate` has yet to read;
/// and whatever else [`KeepState`](crate::KeepState) was told of. A restored run repeats to the bit.
///
/// It leaves out the tick rate, and the clock's pause and speed.
#[derive(Clone)]
pub struct Snapshot {
    world: WorldId,
    members: Members,
    parts: Arc<[Box<dyn Part>]>,
    observers: Observers,
    memory: Memory,
    stats: PhysicsStats,
    clock: (u64, Duration),
    _counted: Arc<()>,
}

impl Snapshot {
    /// Copies the state. In a world with no [`PhysicsToyPlugin`](crate::PhysicsToyPlugin) there is
    /// none.
    pub fn take(world: &World) -> Option<Self> {
        let clock = world.get_resource::<PhysicsClock>()?;
        let members = Members::of(world);
        Some(Self {
            world: world.id(),
            parts: world
                .get_resource::<Kept>()?
                .takers
                .iter()
                .map(|take| take(world, &members))
                .collect(),
            members,
            observers: Observers::take(world),
            memory: world.get_resource::<Simulation>()?.memory(),
            stats: world.get_resource::<PhysicsStats>()?.clone(),
            clock: (clock.ticks, clock.elapsed),
            _counted: world.get_resource::<Snapshots>()?.token(),
        })
    }

    /// Puts the state back, in the same world or another.
    ///
    /// Entities that still exist keep their ids and their other components. Newer ones are
    /// despawned. Those that have gone come back under new ids, with their kept components and, in
    /// the same world, their observers. Returns each one's id now, by its id then.
    pub fn restore(&self, world: &mut World) -> EntityHashMap<Entity> {
        let is_same_world = self.world == world.id();
        let mut renaming = self.members.restore(world, is_same_world);
        for part in &*self.parts {
            part.restore(world, &mut renaming);
        }
        if is_same_world {
            self.observers.restore(world, &renaming);
        }

        let mut memory = self.memory.clone();
        let by_serial: HashMap<_, _> = self.members.serials().collect();
        // What had gone before the snapshot must not take on an id that is now another's.
        let owner = |id: Id| match by_serial.get(&Serial::of(id)) {
            Some(&old) => renaming.get_mapped(old).to_bits(),
            None if is_same_world => id.owner,
            None => Entity::PLACEHOLDER.to_bits(),
        };
        let contacts = memory.contacts.iter_mut().map(|contact| &mut contact.ids);
        let manifolds = memory.manifolds.iter_mut().map(|manifold| &mut manifold.ids);
        memory.joints.iter_mut().for_each(|(id, _)| id.owner = owner(*id));
        contacts
            .chain(manifolds)
            .chain(&mut memory.inside)
            .flatten()
            .for_each(|id| id.owner = owner(*id));
        memory.rests.iter_mut().for_each(|(id, _)| id.owner = owner(*id));
        world.get_resource_or_init::<Simulation>().remember(memory);
        world.insert_resource(Leftovers::default());
        world.insert_resource(self.stats.clone());
        let mut clock = world.get_resource_or_init::<PhysicsClock>();
        (clock.ticks, clock.elapsed) = self.clock;
        queries::survey_afresh(world);
        renaming.ids
    }

    /// One for whose sake no hits are remembered, so that none is marked as a repeat.
    #[cfg(feature = "inspector")]
    pub(crate) fn uncounted(self) -> Self {
        Self { _counted: default(), ..self }
    }

    /// About how many bytes it holds, leaving out what a game's own components point to.
    pub fn size(&self) -> usize {
        let parts: usize = self.parts.iter().map(|part| part.size()).sum();
        let chains = self.stats.walls * size_of::<Vec2>();
        let memory = size_of_val(&*self.memory.contacts)
            + size_of_val(&*self.memory.rests)
            + size_of_val(&*self.memory.manifolds)
            + size_of_val(&*self.memory.joints);
        parts + chains + memory + self.members.size()
    }
}
