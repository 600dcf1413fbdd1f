//! One number for the whole simulated state.

use crate::{
    common::{
        hierarchy::ancestors,
        serial::{Serial, in_order, owner},
    },
    components::{Arena, Ball, Block, BodyState, Chain, CueStick, Joint, Parked, Wall, pose::Pose},
    pipeline::step::Simulation,
    registry::Behaviours,
    state::{Kept, members},
};
use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
    reflect::ReflectRef,
};
use physics_toy_core::{Bearing, Rest};
use std::{cell::OnceCell, io::Write};
use xxhash_rust::xxh3::xxh3_64;

/// Hashes the state that a [`Snapshot`](super::Snapshot) keeps, except for what affects no result:
/// names, colours and counts.
///
/// Two runs with the same input agree on every platform, whatever their entity ids, their frame
/// rates or the order in which their types were registered.
pub fn checksum(world: &World) -> u64 {
    let Some(kept) = world.get_resource::<Kept>() else { return 0 };
    let mut hasher = Hasher { world, bytes: Vec::new(), ranks: OnceCell::new() };
    let entities = in_order::<Serial>(world);
    for kind in 0..ORDERED_KINDS {
        let hash = hasher.hash(|hasher| {
            for &entity in entities.iter().filter(|&&entity| kind_of(entity) == Some(kind)) {
                let hash = hasher.hash(|hasher| hasher.add_entity(entity, kept));
                hasher.add(hash);
            }
        });
        hasher.add(hash);
    }
    let others = entities.iter().copied().filter(|&entity| kind_of(entity).is_none());
    let enlisted = members::enlisted(world).into_iter().map(|entity| world.entity(entity));
    hasher.add_unordered(others.chain(enlisted), |hasher, entity| hasher.add_entity(entity, kept));

    let resources = kept.hashed_resources.iter().filter_map(|(key, get)| Some((*key, get(world)?)));
    hasher.add_unordered(resources, Hasher::add_keyed);
    let behaviours = world.get_resource::<Behaviours>().into_iter().flat_map(Behaviours::iter);
    hasher.add_unordered(behaviours.filter(|behaviour| !behaviour.is_enabled()), |hasher, off| {
        hasher.bytes.extend(off.id().name().bytes());
    });
    hasher.add_memory();
    xxh3_64(&hasher.bytes)
}

/// The order within each of these kinds affects results. A saved scene keeps no other.
const ORDERED_KINDS: usize = 6;

fn kind_of(entity: EntityRef) -> Option<usize> {
    let kinds: [_; ORDERED_KINDS] = [
        entity.contains::<Ball>(),
        entity.contains::<Wall>(),
        entity.contains::<Chain>(),
        entity.contains::<Arena>(),
        entity.contains::<Block>(),
        entity.contains::<Joint>(),
    ];
    kinds.into_iter().position(|is_of_kind| is_of_kind)
}

struct Hasher<'w> {
    world: &'w World,
    bytes: Vec<u8>,
    /// What stands for an entity's id: its kind, and its place among those.
    ranks: OnceCell<EntityHashMap<[u64; 2]>>,
}

impl Hasher<'_> {
    /// The hash of just what `add` adds.
    fn hash(&mut self, add: impl FnOnce(&mut Self)) -> u64 {
        let start = self.bytes.len();
        add(self);
        let hash = xxh3_64(&self.bytes[start..]);
        self.bytes.truncate(start);
        hash
    }

    fn add(&mut self, word: u64) {
        self.bytes.extend(word.to_le_bytes());
    }

    fn add_float(&mut self, value: f64) {
        // The sum turns −0 into 0. A NaN's bits differ by processor.
        self.add(if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() });
    }

    fn add_unordered<T>(&mut self, items: impl Iterator<Item = T>, add: impl Fn(&mut Self, T)) {
        let sum =
            items.map(|item| self.hash(|hasher| add(hasher, item))).fold(0, u64::wrapping_add);
        self.add(sum);
    }

    fn add_keyed(&mut self, (key, value): (u64, &dyn PartialReflect)) {
        self.add(key);
        self.add_value(value);
    }

    fn add_entity(&mut self, entity: EntityRef, kept: &Kept) {
        let components =
            kept.hashed_components.iter().filter_map(|(key, get)| Some((*key, get(entity)?)));
        self.add_unordered(components, Self::add_keyed);
        self.add(entity.contains::<Disabled>().into());
        // A ball in play is in world space whatever its parents, and a stick follows its ball.
        let is_placed = if entity.contains::<BodyState>() {
            entity.contains::<Parked>()
        } else {
            entity.contains::<Serial>()
                && !entity.contains::<CueStick>()
                && !entity.contains::<Joint>()
        };
        if is_placed {
            self.add_placement(entity);
            for ancestor in ancestors(self.world, entity.id()) {
                self.add_id(ancestor);
                self.world
                    .get_entity(ancestor)
                    .into_iter()
                    .for_each(|parent| self.add_placement(parent));
            }
        }
    }

    /// What a `Transform` says that no kept component does. Those of balls and walls may be interpolated.
    fn add_placement(&mut self, entity: EntityRef) {
        let Transform { translation, rotation, scale } = entity.get().copied().unwrap_or_default();
        if !entity.contains::<BodyState>() {
            self.add_value(&scale.truncate());
            if !entity.contains::<Pose>() {
                self.add_value(&(translation.truncate(), rotation));
            }
        }
    }

    fn add_id(&mut self, entity: Entity) {
        let ranks = self.ranks.get_or_init(|| {
            let mut counts = [0; ORDERED_KINDS];
            let rank = |entity: EntityRef| {
                let kind = kind_of(entity)?;
                counts[kind] += 1;
                Some((entity.id(), [kind as u64, counts[kind]]))
            };
            in_order::<Serial>(self.world).into_iter().filter_map(rank).collect()
        });
        ranks.get(&entity).copied().unwrap_or_default().into_iter().for_each(|word| self.add(word));
    }

    fn add_memory(&mut self) {
        let world = self.world;
        let Some(memory) = world.get_resource::<Simulation>().map(|solver| solver.memory()) else {
            return;
        };
        // A contact outlasts its ball by a tick, but then affects nothing.
        let is_alive = |id| world.get_entity(owner(id)).is_ok();
        for contact in &memory.contacts {
            let matters = contact.normal_force != 0.0 || contact.colour.is_some();
            if matters && contact.ids.into_iter().all(is_alive) {
                self.add_float(contact.normal_force);
                self.add_float(contact.friction_force);
                self.add_float(contact.peak.force.into());
                self.add_float(contact.peak.age.into());
                self.add(contact.substeps.into());
                self.add(contact.colour.map_or(u64::MAX, u64::from));
            }
        }
        for manifold in
            memory.manifolds.iter().filter(|manifold| manifold.ids.into_iter().all(is_alive))
        {
            let Bearing {
                normal_forces: [first, second],
                friction_force,
                rolling_force,
                peak,
                is_direct,
            } = manifold.bearing;
            let forces =
                [first, second, friction_force, rolling_force, peak.force.into(), peak.age.into()];
            forces.into_iter().for_each(|force| self.add_float(force));
            self.add(u64::from(manifold.substeps) << 1 | u64::from(is_direct));
        }
        for (_, joint) in memory.joints.iter().filter(|&&(id, _)| is_alive(id)) {
            joint.forces.into_iter().for_each(|force| self.add_float(force));
            self.add(joint.is_contradictory.into());
        }
        for &(_, rest) in memory.rests.iter().filter(|&&(id, _)| is_alive(id)) {
            match rest {
                Rest::Still(seconds) => self.add_float(seconds),
                Rest::Asleep(fingerprint) => self.add(fingerprint),
            }
        }
    }

    fn add_value(&mut self, value: &dyn PartialReflect) {
        let add = |field| self.add_value(field);
        match value.reflect_ref() {
            ReflectRef::Struct(whole) => {
                (0..whole.field_len()).filter_map(|index| whole.field_at(index)).for_each(add);
            }
            ReflectRef::TupleStruct(whole) => whole.iter_fields().for_each(add),
            ReflectRef::Tuple(whole) => whole.iter_fields().for_each(add),
            ReflectRef::Array(whole) => whole.iter().for_each(add),
            ReflectRef::List(whole) => {
                whole.iter().for_each(add);
                self.add(whole.len() as u64);
            }
            ReflectRef::Enum(_) if value.represents::<Color>() => {}
            ReflectRef::Enum(whole) => {
                whole.iter_fields().map(|field| field.value()).for_each(add);
                self.add(whole.variant_index() as u64);
            }
            ReflectRef::Set(whole) => self.add_unordered(whole.iter(), Self::add_value),
            ReflectRef::Map(whole) => self.add_unordered(whole.iter(), |hasher, (key, value)| {
                hasher.add_value(key);
                hasher.add_value(value);
            }),
            _ => self.add_opaque(value),
        }
    }

    fn add_opaque(&mut self, value: &dyn PartialReflect) {
        if let Some(&number) = value.try_downcast_ref::<f32>() {
            self.add_float(number.into());
        } else if let Some(&number) = value.try_downcast_ref::<f64>() {
            self.add_float(number);
        } else if let Some(&entity) = value.try_downcast_ref::<Entity>() {
            self.add_id(entity);
        } else {
            // Unlike its `Hash`, its text is the same on every platform. A `Vec` cannot fail to write.
            let _ = write!(self.bytes, "{value:?};");
        }
    }
}
