//! Duplicates and deletes things, with their joints.

use super::{
    arrange::{Arrangement, Change},
    things::{self, Namer},
};
use crate::{components::Joint, inspector::picking};
use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    math::DVec2,
    prelude::*,
};

/// A joint is copied if all its bodies are. Returns the copies.
pub fn duplicate(world: &mut World, chosen: &[Entity], shift: DVec2) -> Vec<Entity> {
    let mut namer = Namer::new(world);
    let mut copy = |world: &mut World, thing: Entity| {
        let copy = world.entity_mut(thing).clone_and_spawn();
        if world.get::<Name>(copy).is_some() {
            namer.christen(world, copy);
        }
        copy
    };
    let is_joint = |thing| world.get::<Joint>(thing).is_some() && !things::is_body(world, thing);
    let originals = Vec::from_iter(chosen.iter().copied().filter(|&thing| !is_joint(thing)));
    let mut copies = Vec::from_iter(originals.iter().map(|&thing| copy(world, thing)));
    let by_original: EntityHashMap<_> = originals.into_iter().zip(copies.iter().copied()).collect();
    let is_copied =
        |(_, joint): &(Entity, Joint)| joint.bodies().all(|body| by_original.contains_key(&body));
    for (thing, mut joint) in joints(world).into_iter().filter(is_copied) {
        for end in [&mut joint.a, &mut joint.b] {
            end.body = end.body.map(|body| by_original[&body]);
        }
        let new = copy(world, thing);
        world.entity_mut(new).insert(joint);
        copies.push(new);
    }
    Arrangement::of(world, &copies).apply(world, Change::shift(shift));
    copies
}

/// No tick may come to take away the joints that have lost a body, so they go at once.
pub fn delete(world: &mut World, chosen: &[Entity]) {
    let doomed: EntityHashSet = chosen.iter().copied().collect();
    let loose = joints(world)
        .into_iter()
        .filter(|(_, joint)| joint.bodies().any(|body| doomed.contains(&body)));
    for thing in loose.map(|(thing, _)| thing).chain(chosen.iter().copied()) {
        let _ = world.try_despawn(thing);
    }
}

/// In the order of spawning.
pub fn joints(world: &World) -> Vec<(Entity, Joint)> {
    let mut all = Vec::from_iter(
        picking::all::<Joint>(world).into_iter().map(|(thing, joint)| (thing.id(), *joint)),
    );
    all.sort_by_key(|&(thing, _)| things::serial(world, thing));
    all
}
