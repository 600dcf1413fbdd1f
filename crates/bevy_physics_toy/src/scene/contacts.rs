//! The forces that hold a pile up, and how near it is to sleep, so that a saved scene carries on to the bit.

use super::{
    format::{Contact, Manifold, Mooring, Scene, Sleep},
    items::Entities,
};
use crate::{
    common::serial::{Kind, Serial, in_order},
    components::{Arena, Ball, Block, Chain, Wall},
    pipeline::step::Simulation,
};
use bevy::{platform::collections::HashMap, prelude::*};
use physics_toy_core::{self as core, Id, Rest};

pub(super) fn capture(world: &World, scene: &mut Scene) {
    let Some(memory) = world.get_resource::<Simulation>().map(|solver| solver.memory()) else {
        return;
    };
    let indices = |ids: Vec<Id>| ids.iter().map(|id| id.serial).zip(0..).collect::<HashMap<_, _>>();
    let bodies = [ids::<Ball>(world, Kind::Ball, |_| 1), ids::<Block>(world, Kind::Block, |_| 1)];
    let (balls, walls) = (indices(bodies.concat()), indices(wall_ids(world)));
    // A body's index, with the blocks after the balls, and which of its images this is.
    let find_ball =
        |id: Id| Some((*balls.get(&id.whole().serial)?, (id.serial - id.whole().serial) as u8));
    let find_pair = |ids: [Id; 2], with_wall: bool| {
        let other = if with_wall { (*walls.get(&ids[1].serial)?, 0) } else { find_ball(ids[1])? };
        Some([find_ball(ids[0])?, other])
    };
    let contact = |touch: &core::Contact| {
        let [(ball, image), (other, other_image)] = find_pair(touch.ids, touch.with_wall)?;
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
    let manifold = |resting: &core::RestingManifold| {
        let [(body, image), (other, other_image)] = find_pair(resting.ids, resting.with_wall)?;
        Some(Manifold {
            body,
            other,
            wall: resting.with_wall,
            parts: resting.parts,
            push: resting.bearing.normal_forces.into(),
            rub: resting.bearing.friction_force,
            roll: resting.bearing.rolling_force,
            images: [image, other_image],
            substeps: resting.substeps,
            peak: vec2(resting.bearing.peak.force, resting.bearing.peak.age),
            direct: resting.bearing.is_direct,
            mooring: resting.mooring.map(|core::Mooring { pose: [x, y, radians], colour }| {
                Mooring { offset: vec2(x, y), radians, order: colour }
            }),
        })
    };
    scene.manifolds = memory.manifolds.iter().filter_map(manifold).collect();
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
pub(super) fn restore(world: &mut World, scene: &Scene, entities: &Entities, before_all: Serial) {
    if scene.contacts.is_empty()
        && scene.sleep.is_empty()
        && scene.manifolds.is_empty()
        && scene.joints.is_empty()
    {
        return;
    }
    let mut walls = wall_ids(world);
    walls.retain(|&id| Serial::of(id) > before_all);
    let id = |entity: Entity, kind, part: u8| {
        Some(world.get::<Serial>(entity)?.id(entity, kind, part.into()))
    };
    let ball = |index: usize, image: u8| match index.checked_sub(entities.balls.len()) {
        None => id(entities.balls[index], Kind::Ball, image),
        Some(index) => id(*entities.blocks.get(index)?, Kind::Block, 0),
    };
    let pair = |[one, other]: [usize; 2], images: [u8; 2], with_wall: bool| {
        Some([
            ball(one, images[0])?,
            if with_wall { *walls.get(other)? } else { ball(other, images[1])? },
        ])
    };
    let touch = |contact: &Contact| {
        let ids = pair([contact.ball, contact.other], contact.images, contact.wall)?;
        let mut touch = core::Contact::new(ids, contact.wall);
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
    let manifold = |saved: &Manifold| {
        Some(core::RestingManifold {
            ids: pair([saved.body, saved.other], saved.images, saved.wall)?,
            with_wall: saved.wall,
            parts: saved.parts,
            bearing: core::Bearing {
                normal_forces: saved.push.into(),
                friction_force: saved.rub,
                rolling_force: saved.roll,
                peak: core::Peak { force: saved.peak.x, age: saved.peak.y },
                is_direct: saved.direct,
            },
            substeps: saved.substeps,
            mooring: saved.mooring.as_ref().map(|&Mooring { offset, radians, order }| {
                core::Mooring { pose: [offset.x, offset.y, radians], colour: order }
            }),
        })
    };
    memory.manifolds.extend(scene.manifolds.iter().filter_map(manifold));
    for (saved, &joint) in scene.joints.iter().zip(&entities.joints) {
        let forces = std::array::from_fn(|row| saved.forces.get(row).copied().unwrap_or(0.0));
        let kept = core::JointMemory { forces, is_contradictory: saved.contradictory };
        memory
            .joints
            .extend(id(joint, Kind::Joint, 0).filter(|_| kept != default()).map(|id| (id, kept)));
    }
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
