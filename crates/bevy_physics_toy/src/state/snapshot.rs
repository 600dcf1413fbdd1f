//! A copy of the simulated state, to go back to.

use super::Kept;
use crate::{PhysicsClock, PhysicsStats, query::Surveyed, serial::Serial, step::Simulation};
use bevy::{
    ecs::{entity::EntityHashMap, world::WorldId},
    platform::collections::HashMap,
    prelude::*,
};
use physics_toy_core::{Id, Memory, Survey};
use std::{sync::Arc, time::Duration};

/// Every ball, wall and source of them, the contacts, the random generator, the behaviours'
/// settings, and whatever else [`KeepState`](super::KeepState) was told of. A restored run repeats
/// to the bit.
///
/// It leaves out the switches, the tick rate, and the clock's pause and speed.
#[derive(Clone)]
pub struct Snapshot {
    world: WorldId,
    entities: Vec<(Serial, Entity)>,
    parts: Arc<[Box<dyn Part>]>,
    memory: Memory,
    survey: Option<Survey>,
    stats: PhysicsStats,
    clock: (u64, Duration),
}

impl Snapshot {
    /// Copies the state. In a world with no [`PhysicsToyPlugin`](crate::PhysicsToyPlugin) there is
    /// none.
    pub fn take(world: &World) -> Option<Self> {
        let clock = world.get_resource::<PhysicsClock>()?;
        Some(Self {
            world: world.id(),
            entities: living(world),
            parts: world
                .get_resource::<Kept>()?
                .takers
                .iter()
                .map(|(_, take)| take(world))
                .collect(),
            memory: world.get_resource::<Simulation>()?.memory(),
            survey: world.get_resource::<Surveyed>()?.survey.clone(),
            stats: world.get_resource::<PhysicsStats>()?.clone(),
            clock: (clock.ticks, clock.elapsed),
        })
    }

    /// Puts the state back, in the same world or another.
    ///
    /// Entities that still exist keep their ids and their other components. Newer ones are
    /// despawned, and those that have gone come back under new ids. Returns each one's id now, by
    /// its id then.
    pub fn restore(&self, world: &mut World) -> EntityHashMap<Entity> {
        let then: HashMap<_, _> = self.entities.iter().copied().collect();
        for (_, newer) in living(world).into_iter().filter(|(serial, _)| !then.contains_key(serial))
        {
            // It may have gone already, with its parent.
            let _ = world.try_despawn(newer);
        }
        let mut now: HashMap<_, _> = living(world).into_iter().collect();
        let mut renamed = EntityHashMap::new();
        for &(serial, old) in &self.entities {
            renamed.insert(old, *now.entry(serial).or_insert_with(|| world.spawn(serial).id()));
        }
        for part in &*self.parts {
            part.restore(world, &mut renamed);
        }

        let mut memory = self.memory.clone();
        // What had gone before the snapshot must not take on an id that is now another's.
        let is_same_world = self.world == world.id();
        let owner = |id: Id| match now.get(&Serial::of(id)) {
            Some(entity) => entity.to_bits(),
            None if is_same_world => id.owner,
            None => Entity::PLACEHOLDER.to_bits(),
        };
        let touches = memory.touches.iter_mut().map(|touch| &mut touch.ids);
        touches.chain(&mut memory.inside).flatten().for_each(|id| id.owner = owner(*id));
        memory.rests.iter_mut().for_each(|(id, _)| id.owner = owner(*id));
        let survey = self.survey.as_ref().map(|survey| survey.with_owners(owner));
        world.get_resource_or_init::<Surveyed>().restore(survey);
        world.get_resource_or_init::<Simulation>().remember(memory);
        world.insert_resource(self.stats.clone());
        let mut clock = world.get_resource_or_init::<PhysicsClock>();
        (clock.ticks, clock.elapsed) = self.clock;
        renamed
    }

    /// About how many bytes it holds, leaving out what a game's own components point to.
    pub fn size(&self) -> usize {
        let parts: usize = self.parts.iter().map(|part| part.size()).sum();
        let chains = self.stats.walls * size_of::<Vec2>();
        let survey = self.survey.as_ref().map_or(0, Survey::size);
        let memory = size_of_val(&*self.memory.touches) + size_of_val(&*self.memory.rests);
        parts + chains + survey + memory + size_of_val(&*self.entities)
    }
}

fn living(world: &World) -> Vec<(Serial, Entity)> {
    let Some(mut query) = world.try_query::<(&Serial, Entity)>() else { return Vec::new() };
    query.iter(world).map(|(&serial, entity)| (serial, entity)).collect()
}

/// The values of one type.
pub(super) trait Part: Send + Sync {
    fn restore(&self, world: &mut World, renamed: &mut EntityHashMap<Entity>);
    fn size(&self) -> usize;
}

pub(super) struct Column<C>(Vec<(Entity, C)>);

impl<C: Component + Clone> Column<C> {
    pub fn take(world: &World) -> Box<dyn Part> {
        Box::new(Self::of(world))
    }

    fn of(world: &World) -> Self {
        let Some(mut query) = world.try_query_filtered::<(Entity, &C), With<Serial>>() else {
            return Self(Vec::new());
        };
        Self(query.iter(world).map(|(entity, value)| (entity, value.clone())).collect())
    }
}

impl<C: Component + Clone> Part for Column<C> {
    fn restore(&self, world: &mut World, renamed: &mut EntityHashMap<Entity>) {
        let mut unwanted: EntityHashMap<_> = Self::of(world).0.into_iter().collect();
        for (old, value) in &self.0 {
            let (entity, mut value) = (renamed[old], value.clone());
            C::map_entities(&mut value, renamed);
            unwanted.remove(&entity);
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.insert(value);
            }
        }
        for &entity in unwanted.keys() {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.remove::<C>();
            }
        }
    }

    fn size(&self) -> usize {
        size_of_val(&*self.0)
    }
}

pub(super) struct Single<R>(Option<R>);

impl<R: Resource + Clone> Single<R> {
    pub fn take(world: &World) -> Box<dyn Part> {
        Box::new(Self(world.get_resource().cloned()))
    }
}

impl<R: Resource + Clone> Part for Single<R> {
    fn restore(&self, world: &mut World, _: &mut EntityHashMap<Entity>) {
        match &self.0 {
            Some(value) => world.insert_resource(value.clone()),
            None => _ = world.remove_resource::<R>(),
        }
    }

    fn size(&self) -> usize {
        size_of::<R>()
    }
}
