//! The forces that hold a pile up, and how near it is to sleep, so that a saved scene carries on to the bit.

use super::format::{Contact, Scene, Sleep};
use crate::{
    common::serial::{Kind, Serial, in_order},
    components::{Arena, Ball, Chain, Wall},
    pipeline::step::Simulation,
};
use bevy::{platform::collections::HashMap, prelude::*};
use physics_toy_core::{self as core, Id, Rest};

pub(super) fn capture(world: &World, scene: &mut Scene) {
    let Some(memory) = world.get_resource::<Simulation>().map(|solver| solver.memory()) else {
        return;
    };
    let indices = |ids: Vec<Id>| ids.iter().map(|id| id.serial).zip(0..).collect::<HashMap<_, _>>();
    let (balls, walls) = (indices(ids::<Ball>(world, Kind::Ball, |_| 1)), indices(wall_ids(world)));
    // A ball's index, and which of its images this is.
    let find_ball =
        |id: Id| Some((*balls.get(&id.whole().serial)?, (id.serial - id.whole().serial) as u8));
    let contact = |touch: &core::Contact| {
        let (ball, image) = find_ball(touch.ids[0])?;
        let (other, other_image) = if touch.with_wall {
            (*walls.get(&touch.ids[1].serial)?, 0)
        } else {
            find_ball(touch.ids[1])?
        };
        Some(Contact {
            ball,
            other,
            wall: touch.with_wall,
            push: touch.normal_force,
            rub: touch.friction_force,
            images: [image, other_image],
            apart: !touch.touches,
            substeps: touch.substeps,
            order: touch.colour,
            peak: vec2(touch.peak.force, touch.peak.age),
        })
    };
    scene.contacts = memory.contacts.iter().filter_map(contact).collect();
    let sleep = |&(id, rest): &(Id, Rest)| {
        let (ball, image) = find_ball(id)?;
        Some(match rest {
            Rest::Still(still) => Sleep { ball, still, hash: None, image },
            Rest::Asleep(hash) => Sleep { ball, still: 0.0, hash: Some(hash), image },
        })
    };
    scene.sleep = memory.rests.iter().filter_map(sleep).collect();
}

/// A contact that names nothing is dropped, since it is only a first guess at a force. The
/// scene's walls are those that have been spawned since `before_all`.
pub(super) fn restore(world: &mut World, scene: &Scene, balls: &[Entity], before_all: Serial) {
    if scene.contacts.is_empty() && scene.sleep.is_empty() {
        return;
    }
    let mut walls = wall_ids(world);
    walls.retain(|&id| Serial::of(id) > before_all);
    let ball = |index: usize, image: u8| {
        let &entity = balls.get(index)?;
        Some(world.get::<Serial>(entity)?.id(entity, Kind::Ball, image.into()))
    };
    let touch = |contact: &Contact| {
        let other = if contact.wall {
            *walls.get(contact.other)?
        } else {
            ball(contact.other, contact.images[1])?
        };
        let mut touch =
            core::Contact::new([ball(contact.ball, contact.images[0])?, other], contact.wall);
        touch.touches = !contact.apart;
        touch.normal_force = contact.push;
        touch.friction_force = contact.rub;
        // A scene may give one count for all its loaded contacts.
        let of_scene = scene.substeps.filter(|_| contact.push > 0.0).unwrap_or(0);
        touch.substeps = if contact.substeps > 0 { contact.substeps } else { of_scene };
        touch.peak = core::Peak { force: contact.peak.x, age: contact.peak.y };
        touch.colour = contact.order;
        Some(touch)
    };
    let mut memory = world.resource::<Simulation>().memory();
    memory.contacts.extend(scene.contacts.iter().filter_map(touch));
    let rest = |sleep: &Sleep| {
        Some((
            ball(sleep.ball, sleep.image)?,
            sleep.hash.map_or(Rest::Still(sleep.still), Rest::Asleep),
        ))
    };
    memory.rests.extend(scene.sleep.iter().filter_map(rest));
    world.resource_mut::<Simulation>().remember(memory);
}

/// Each arena's four sides, the walls, and then each side of each shape.
fn wall_ids(world: &World) -> Vec<Id> {
    let chains = ids(world, Kind::Chain, |chain: &Chain| chain.segments().count());
    [ids::<Arena>(world, Kind::Arena, |_| 4), ids::<Wall>(world, Kind::Wall, |_| 1), chains]
        .concat()
}

fn ids<C: Component>(world: &World, kind: Kind, parts: fn(&C) -> usize) -> Vec<Id> {
    let of_one = |entity: EntityRef| {
        let (serial, id) = (*entity.get::<Serial>()?, entity.id());
        Some((0..parts(entity.get()?)).map(move |part| serial.id(id, kind, part)))
    };
    in_order::<C>(world).into_iter().filter_map(of_one).flatten().collect()
}
