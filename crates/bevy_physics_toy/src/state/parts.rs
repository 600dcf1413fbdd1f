//! The values that a snapshot holds, type by type.

use super::{Members, Renaming};
use crate::{
    common::serial::Serial,
    registry::{BehaviourId, Behaviours},
};
use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet, EntityMapper},
    prelude::*,
    reflect::ReflectMut,
};

pub(crate) trait Part: Send + Sync {
    fn restore(&self, world: &mut World, renaming: &mut Renaming);
    fn size(&self) -> usize;
}

/// Every `C` in the state.
pub(super) struct Column<C>(Vec<(Entity, C)>);

impl<C: Component + Clone + Reflect> Column<C> {
    pub fn take(world: &World, members: &Members) -> Box<dyn Part> {
        let mut values = Vec::new();
        Self::visit(world, &members.others, |entity, value| values.push((entity, value.clone())));
        Box::new(Self(values))
    }

    fn visit(world: &World, others: &[Entity], mut visit: impl FnMut(Entity, &C)) {
        if let Some(mut query) = world.try_query_filtered::<(Entity, &C), With<Serial>>() {
            query.iter(world).for_each(|(entity, value)| visit(entity, value));
        }
        for &entity in others {
            world.get::<C>(entity).inspect(|value| visit(entity, value));
        }
    }
}

impl<C: Component + Clone + Reflect> Part for Column<C> {
    fn restore(&self, world: &mut World, renaming: &mut Renaming) {
        let mut unwanted = EntityHashSet::new();
        Self::visit(world, &renaming.others, |entity, _| _ = unwanted.insert(entity));
        for (old, value) in &self.0 {
            let entity = renaming.get_mapped(*old);
            unwanted.remove(&entity);
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.insert(restored(value, renaming));
            }
        }
        for entity in unwanted {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.remove::<C>();
            }
        }
    }

    fn size(&self) -> usize {
        size_of_val(&*self.0)
    }
}

/// A resource, or its absence.
pub(super) struct Single<R>(Option<R>);

impl<R: Resource + Clone + Reflect> Single<R> {
    pub fn take(world: &World, _: &Members) -> Box<dyn Part> {
        Box::new(Self(world.get_resource().cloned()))
    }
}

impl<R: Resource + Clone + Reflect> Part for Single<R> {
    fn restore(&self, world: &mut World, renaming: &mut Renaming) {
        match &self.0 {
            Some(value) => world.insert_resource(restored(value, renaming)),
            None => _ = world.remove_resource::<R>(),
        }
    }

    fn size(&self) -> usize {
        size_of::<R>()
    }
}

/// Whether each behaviour is on.
pub(super) struct Switches(Vec<(BehaviourId, bool)>);

impl Switches {
    pub fn take(world: &World, _: &Members) -> Box<dyn Part> {
        let behaviours = world.get_resource::<Behaviours>().into_iter().flat_map(Behaviours::iter);
        Box::new(Self(
            behaviours.map(|behaviour| (behaviour.id(), behaviour.is_enabled())).collect(),
        ))
    }
}

impl Part for Switches {
    fn restore(&self, world: &mut World, _: &mut Renaming) {
        let Some(mut behaviours) = world.get_resource_mut::<Behaviours>() else { return };
        for &(id, is_enabled) in &self.0 {
            // Another world may lack it.
            let _ = behaviours.set_enabled(id, is_enabled);
        }
    }

    fn size(&self) -> usize {
        size_of_val(&*self.0)
    }
}

/// A copy in which each `Entity` has its new id.
fn restored<C: Component + Clone + Reflect>(value: &C, renaming: &Renaming) -> C {
    if renaming.is_needed { renamed(value, &renaming.ids) } else { value.clone() }
}

/// The same, with the new ids by the old.
pub(crate) fn renamed<C: Component + Clone + Reflect>(value: &C, ids: &EntityHashMap<Entity>) -> C {
    struct Mapper<'a> {
        ids: &'a EntityHashMap<Entity>,
        is_used: bool,
    }

    impl EntityMapper for Mapper<'_> {
        fn get_mapped(&mut self, entity: Entity) -> Entity {
            self.is_used = true;
            self.ids.get(&entity).copied().unwrap_or(entity)
        }

        fn set_mapped(&mut self, _: Entity, _: Entity) {}
    }

    let mut value = value.clone();
    let mut mapper = Mapper { ids, is_used: false };
    C::map_entities(&mut value, &mut mapper);
    // Only if it marks no field with `#[entities]`, since none may be renamed twice.
    if !mapper.is_used {
        rename_within(&mut value, ids);
    }
    value
}

fn rename_within(value: &mut dyn PartialReflect, ids: &EntityHashMap<Entity>) {
    if let Some(entity) = value.try_downcast_mut::<Entity>() {
        *entity = ids.get(entity).copied().unwrap_or(*entity);
        return;
    }
    macro_rules! rename_each {
        ($whole:ident, $len:ident, $get:ident) => {
            for index in 0..$whole.$len() {
                $whole.$get(index).into_iter().for_each(|field| rename_within(field, ids));
            }
        };
    }
    match value.reflect_mut() {
        ReflectMut::Struct(whole) => rename_each!(whole, field_len, field_at_mut),
        ReflectMut::Enum(whole) => rename_each!(whole, field_len, field_at_mut),
        ReflectMut::TupleStruct(whole) => rename_each!(whole, field_len, field_mut),
        ReflectMut::Tuple(whole) => rename_each!(whole, field_len, field_mut),
        ReflectMut::List(whole) => rename_each!(whole, len, get_mut),
        ReflectMut::Array(whole) => rename_each!(whole, len, get_mut),
        ReflectMut::Map(map) => {
            for (mut key, mut value) in map.drain() {
                rename_within(&mut *key, ids);
                rename_within(&mut *value, ids);
                map.insert_boxed(key, value);
            }
        }
        ReflectMut::Set(set) => {
            for mut item in set.drain() {
                rename_within(&mut *item, ids);
                set.insert_boxed(item);
            }
        }
        // A host's features can add more kinds.
        _ => {}
    }
}
