//! The entities that the state is on, and how a snapshot finds them again.

use super::Kept;
use crate::common::{hierarchy::ancestors, serial::Serial};
use bevy::{
    ecs::{
        archetype::{Archetype, ArchetypeEntity},
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::DefaultQueryFilters,
        world::WorldId,
    },
    platform::collections::HashMap,
    prelude::*,
};

/// Names an entity across despawning and restoring.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Serial(Serial),
    /// One of the game's own, by the id that it first had.
    Plain(WorldId, Entity),
}

/// On one of the game's own entities that a snapshot has brought back.
#[derive(Component)]
struct Revived(Key);

impl Key {
    fn of(world: &World, entity: Entity) -> Self {
        let serial = world.get::<Serial>(entity).map(|&serial| Self::Serial(serial));
        let revived = || Some(world.get::<Revived>(entity)?.0);
        serial.or_else(revived).unwrap_or(Self::Plain(world.id(), entity))
    }
}

/// Each of the plugin's entities, each of the game's that has a kept component, and the ancestors of
/// the plugin's.
#[derive(Clone, Default)]
pub(crate) struct Members {
    all: Vec<(Key, Entity)>,
    /// Those that a query for `Serial` does not find.
    pub others: Vec<Entity>,
    /// Each child and its parent.
    parents: Vec<[Entity; 2]>,
    /// Every other entity that there was.
    bystanders: Vec<Entity>,
}

/// Each entity's id after a restore, by its id in the snapshot.
pub(crate) struct Renaming {
    pub ids: EntityHashMap<Entity>,
    /// Whether any has changed.
    pub is_needed: bool,
    /// As [`Members::others`], under their new ids.
    pub others: Vec<Entity>,
}

impl Renaming {
    pub fn get_mapped(&self, entity: Entity) -> Entity {
        self.ids.get(&entity).copied().unwrap_or(entity)
    }
}

fn entities_of(archetype: &Archetype) -> impl Iterator<Item = Entity> {
    archetype.entities().iter().map(ArchetypeEntity::id)
}

/// The game's own entities that have a kept component.
pub(crate) fn enlisted(world: &World) -> Vec<Entity> {
    let Some(kept) = world.get_resource::<Kept>() else { return Vec::new() };
    let serial = world.component_id::<Serial>();
    let is_enlisted = |archetype: &&Archetype| {
        !archetype.is_empty()
            && serial.is_none_or(|serial| !archetype.contains(serial))
            && kept.enlisting.iter().any(|&component| archetype.contains(component))
    };
    world.archetypes().iter().filter(is_enlisted).flat_map(entities_of).collect()
}

impl Members {
    pub fn of(world: &World) -> Self {
        let mut members = Self::default();
        let [serial, child_of, revived] = [
            world.component_id::<Serial>(),
            world.component_id::<ChildOf>(),
            world.component_id::<Revived>(),
        ];
        let filters = world.get_resource::<DefaultQueryFilters>();
        let mut plain: EntityHashSet = enlisted(world).into_iter().collect();
        for archetype in world.archetypes().iter().filter(|archetype| !archetype.is_empty()) {
            let has = |component: Option<_>| component.is_some_and(|id| archetype.contains(id));
            if !has(serial) {
                members.bystanders.extend(entities_of(archetype));
                plain.extend(entities_of(archetype).take_while(|_| has(revived)));
                continue;
            }
            members
                .all
                .extend(entities_of(archetype).map(|entity| (Key::of(world, entity), entity)));
            if filters.is_some_and(|filters| filters.disabling_ids().any(|id| has(Some(id)))) {
                members.others.extend(entities_of(archetype));
            }
            for entity in entities_of(archetype).take_while(|_| has(child_of)) {
                let ancestors = ancestors(world, entity);
                plain.extend(ancestors.filter(|&ancestor| world.get::<Serial>(ancestor).is_none()));
            }
        }
        members.all.extend(plain.iter().map(|&entity| (Key::of(world, entity), entity)));
        members.others.extend(plain);
        let with_parent =
            |&(_, child): &(Key, Entity)| Some([child, world.get::<ChildOf>(child)?.parent()]);
        members.parents = members.all.iter().filter_map(with_parent).collect();
        members
    }

    /// Gives the world these members again, and leaves their components alone.
    pub fn restore(&self, world: &mut World, is_same_world: bool) -> Renaming {
        let present = Self::of(world);
        let by_key: HashMap<_, _> = present.all.iter().copied().collect();
        let find = |&(key, old): &(Key, Entity)| {
            let is_still_there = || is_same_world && world.get_entity(old).is_ok();
            Some((old, by_key.get(&key).copied().or_else(|| is_still_there().then_some(old))?))
        };
        let mut ids: EntityHashMap<_> = self.all.iter().filter_map(find).collect();
        let found: EntityHashSet = ids.values().copied().collect();

        // An entity must not go down with a newer parent.
        let parents: EntityHashMap<_> =
            self.parents.iter().map(|&[child, parent]| (child, parent)).collect();
        for (old, &child) in &ids {
            let then = parents.get(old).map(|parent| *ids.get(parent).unwrap_or(parent));
            if world.get::<ChildOf>(child).is_some_and(|now| Some(now.parent()) != then) {
                world.entity_mut(child).remove::<ChildOf>();
            }
        }
        self.dismiss_newcomers(world, &present, &found, is_same_world);

        for &(key, old) in &self.all {
            if ids.get(&old).is_none_or(|&entity| world.get_entity(entity).is_err()) {
                ids.insert(old, revive(world, key));
            }
        }
        for &[child, parent] in &self.parents {
            let parent = ids.get(&parent).copied().or(is_same_world.then_some(parent));
            if let Some(parent) = parent.filter(|&parent| world.get_entity(parent).is_ok())
                && let Ok(mut child) = world.get_entity_mut(ids[&child])
                && !child.contains::<ChildOf>()
            {
                child.insert(ChildOf(parent));
            }
        }
        let mut others = present.others;
        others.retain(|entity| found.contains(entity));
        others.extend(self.others.iter().map(|old| ids[old]));
        Renaming { is_needed: ids.iter().any(|(old, new)| old != new), ids, others }
    }

    /// Despawns what has been spawned since. What has only been given a kept component loses that.
    fn dismiss_newcomers(
        &self,
        world: &mut World,
        present: &Self,
        found: &EntityHashSet,
        is_same_world: bool,
    ) {
        let bystanders: EntityHashSet =
            self.bystanders.iter().copied().filter(|_| is_same_world).collect();
        let enlisted: EntityHashSet = enlisted(world).into_iter().collect();
        let enlisting =
            world.get_resource::<Kept>().map(|kept| kept.enlisting.clone()).unwrap_or_default();
        for &(key, entity) in present.all.iter().filter(|(_, entity)| !found.contains(entity)) {
            // It may have gone already, with its parent.
            let Ok(mut newcomer) = world.get_entity_mut(entity) else { continue };
            let is_mere_parent = matches!(key, Key::Plain(..))
                && !enlisted.contains(&entity)
                && !newcomer.contains::<Revived>();
            if is_mere_parent {
            } else if bystanders.contains(&entity) {
                newcomer.remove_by_ids(&enlisting);
                if !newcomer.is_despawned() {
                    newcomer.remove::<Serial>();
                }
            } else {
                newcomer.despawn();
            }
        }
    }

    /// The serial of each of the plugin's entities, with its id in the snapshot.
    pub fn serials(&self) -> impl Iterator<Item = (Serial, Entity)> {
        self.all.iter().filter_map(|&(key, entity)| match key {
            Key::Serial(serial) => Some((serial, entity)),
            Key::Plain(..) => None,
        })
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.all) + size_of_val(&*self.parents) + size_of_val(&*self.bystanders)
    }
}

fn revive(world: &mut World, key: Key) -> Entity {
    match key {
        Key::Serial(serial) => world.spawn(serial).id(),
        Key::Plain(..) => {
            // Or its children would not be drawn.
            #[cfg(feature = "draw")]
            return world.spawn((Revived(key), Visibility::default())).id();
            #[cfg(not(feature = "draw"))]
            world.spawn(Revived(key)).id()
        }
    }
}
