//! One number for the whole simulated state.

use super::Kept;
use crate::{
    Ball,
    behaviours::{Chain, Wall},
    serial::{Serial, in_order, owner},
    step::Simulation,
};
use bevy::{prelude::*, reflect::ReflectRef};
use physics_toy_core::Rest;

/// Hashes every number in the state that a [`Snapshot`](super::Snapshot) keeps, except names,
/// colours and counts.
///
/// Two runs with the same input agree, whatever their entity ids or frame rates.
pub fn checksum(world: &World) -> u64 {
    let mut sum = Checksum::default();
    let Some(kept) = world.get_resource::<Kept>() else { return sum.0 };
    // The order of kinds among each other affects no result, so each has a sum of its own.
    let mut by_kind = [Checksum::default(); 3];
    let mut others = 0_u64;
    for entity in in_order::<Serial>(world) {
        let own = Checksum::of(kept.hashed_components.iter().map(|get| get(entity)));
        let kinds =
            [entity.contains::<Ball>(), entity.contains::<Wall>(), entity.contains::<Chain>()];
        match kinds.iter().position(|&is_it| is_it) {
            Some(kind) => by_kind[kind].add(own),
            None => others = others.wrapping_add(own),
        }
    }
    by_kind.iter().for_each(|kind| sum.add(kind.0));
    sum.add(others);
    sum.add(Checksum::of(kept.hashed_resources.iter().map(|get| get(world))));
    if let Some(memory) = world.get_resource::<Simulation>().map(|solver| solver.memory()) {
        sum.add(memory.resting_substeps.into());
        // A touch outlasts its ball by a tick, but then affects nothing.
        let is_alive = |id| world.get_entity(owner(id)).is_ok();
        for touch in
            memory.touches.iter().filter(|it| it.push != 0.0 && it.ids.into_iter().all(is_alive))
        {
            sum.add_float(touch.push);
            sum.add_float(touch.rub);
        }
        for &(_, rest) in memory.rests.iter().filter(|&&(id, _)| is_alive(id)) {
            match rest {
                Rest::Still(seconds) => sum.add_float(seconds),
                Rest::Asleep(print) => sum.add(print),
            }
        }
    }
    sum.0
}

/// Unlike the standard hashers, this is the same on every platform and Rust version.
#[derive(Clone, Copy, Default)]
struct Checksum(u64);

impl Checksum {
    fn of<'a>(values: impl Iterator<Item = Option<&'a dyn PartialReflect>>) -> u64 {
        let mut sum = Self::default();
        for (index, value) in (0..).zip(values) {
            if let Some(value) = value {
                sum.add(index);
                sum.add_value(value);
            }
        }
        sum.0
    }

    fn add(&mut self, word: u64) {
        const ODD_NOISE: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(ODD_NOISE);
        self.0 = mixed ^ (mixed >> 29);
    }

    fn add_float(&mut self, value: f64) {
        // The sum turns −0 into 0.
        self.add((value + 0.0).to_bits());
    }

    fn add_value(&mut self, value: &dyn PartialReflect) {
        let add = |field| self.add_value(field);
        match value.reflect_ref() {
            ReflectRef::Struct(it) => {
                (0..it.field_len()).filter_map(|at| it.field_at(at)).for_each(add)
            }
            ReflectRef::TupleStruct(it) => it.iter_fields().for_each(add),
            ReflectRef::Tuple(it) => it.iter_fields().for_each(add),
            ReflectRef::List(it) => it.iter().for_each(add),
            ReflectRef::Array(it) => it.iter().for_each(add),
            ReflectRef::Enum(it) if !value.represents::<Color>() => {
                it.iter_fields().map(|field| field.value()).for_each(add);
                self.add(it.variant_index() as u64);
            }
            _ => self.add_number(value),
        }
    }

    fn add_number(&mut self, value: &dyn PartialReflect) {
        macro_rules! add_as {
            ($add:ident, $wide:ty: $($narrow:ty),*) => {$(
                if let Some(&number) = value.try_downcast_ref::<$narrow>() {
                    return self.$add(number as $wide);
                }
            )*};
        }
        add_as!(add_float, f64: f32, f64);
        add_as!(add, u64: bool, u32, u64, usize, u8, u16, i8, i16, i32, i64, isize);
    }
}
