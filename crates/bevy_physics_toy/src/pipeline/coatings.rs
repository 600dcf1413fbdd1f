//! Passes on what behaviours have asked of surfaces, and steps a world that has hooks.

use super::step::Simulation;
use crate::{
    common::serial::owner,
    components::{ContactHook, LockRotation, PendingContact, coating::Coating, contact::InSolver},
    schedule::{PhysicsSystems, PhysicsTick},
};
use bevy::prelude::*;
use physics_toy_core as core;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PhysicsTick,
        pass_on.after(PhysicsSystems::Forces).before(PhysicsSystems::Contacts),
    );
}

fn pass_on(
    mut coatings: Query<(Entity, &mut Coating)>,
    mut bodies: Query<&mut InSolver>,
    locked: Query<Entity, With<LockRotation>>,
) {
    for (entity, mut coating) in &mut coatings {
        let asked = std::mem::take(&mut coating.bypass_change_detection().asked);
        if coating.given != asked {
            coating.given = asked;
        }
        if let Ok(mut body) = bodies.get_mut(entity) {
            body.asked.rolling_resistance = asked.rolling_resistance;
            body.asked.is_hooked = asked.is_hooked;
        }
    }
    let mut locked = bodies.iter_many_mut(&locked);
    while let Some(mut body) = locked.fetch_next() {
        body.asked.is_locked = true;
    }
}

/// The solver is lent out meanwhile, so that hooks can read all the rest of the world.
pub(super) fn step_with_hooks(world: &mut World) {
    let mut solver = std::mem::take(&mut world.resource_mut::<Simulation>().world);
    let shared = &*world;
    solver.step_with(shared.resource::<Time>().delta_secs_f64(), &|contact| {
        (0..2).for_each(|end| ask(shared, end, contact));
    });
    world.resource_mut::<Simulation>().world = solver;
}

fn ask(world: &World, end: usize, contact: &mut core::PendingContact) {
    let entity = owner(contact.ids[end]);
    let Some(ContactHook(hook)) = world.get(entity) else { return };
    let sign = if end == 0 { 1.0 } else { -1.0 };
    let given = PendingContact {
        entity,
        other: owner(contact.ids[1 - end]),
        point: contact.point.as_vec2(),
        normal: contact.normal.as_vec2() * sign,
        velocity: contact.velocity.as_vec2() * sign,
        gap: contact.gap as f32,
        is_solid: contact.is_solid,
        restitution: contact.restitution as f32,
        friction: contact.friction as f32,
        belt: contact.surface_speed as f32,
    };
    let mut answer = given;
    hook(world, &mut answer);
    contact.is_solid = answer.is_solid;
    contact.restitution = answer.restitution.into();
    contact.friction = answer.friction.into();
    contact.surface_speed = answer.belt.into();
}
