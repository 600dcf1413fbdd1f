//! Effects, from their records and back.

use super::{format, rules::Hex, spawner::insert_some};
use crate::{
    behaviours::{Launcher, Rocket},
    common::serial::in_order,
    components::{Ball, Layers, Paint, Surface},
    particles::{Cloud, Effect, Look, SparksInto, launch::ParticleOf},
};
use bevy::prelude::*;

pub(super) fn spawn(world: &mut World, it: &format::Effect) -> Entity {
    let plain = Effect::default();
    let colors: Vec<_> = it.colors.iter().map(|color| color.0).collect();
    let look = Look {
        colors: if colors.is_empty() { plain.look.colors } else { colors },
        sizes: if it.sizes.is_empty() { plain.look.sizes } else { it.sizes.clone() },
        blend: it.blend,
        trail: it.trail,
    };
    let mut entity = world.spawn(Effect {
        rate: it.rate,
        burst: it.burst,
        position: it.position,
        area: it.area,
        velocity: it.velocity,
        fan: it.fan,
        pattern: it.pattern,
        rays: it.rays,
        pattern_speed: it.pattern_speed,
        speed_spread: it.speed_spread,
        lifespan: it.lifespan.unwrap_or(plain.lifespan),
        lifespan_spread: it.lifespan_spread,
        depth: it.depth,
        radius: it.radius,
        drag: it.linear_drag,
        gravity_scale: it.gravity_scale.unwrap_or(plain.gravity_scale),
        surface: it.combine.apply_to(Surface::new(
            it.restitution.unwrap_or(plain.surface.restitution),
            it.friction,
        )),
        look,
        owed: it.owed,
    });
    insert_some(&mut entity, it.cloud.map(Cloud::new));
    insert_some(&mut entity, it.layers.map(Layers::from));
    entity.id()
}

pub(super) fn capture(entity: EntityRef, it: &Effect) -> format::Effect {
    format::Effect {
        cloud: entity.get::<Cloud>().map(|cloud| cloud.capacity),
        rate: it.rate,
        burst: it.burst,
        position: it.position,
        area: it.area.abs(),
        velocity: it.velocity,
        fan: it.fan,
        pattern: it.pattern,
        rays: it.rays,
        pattern_speed: it.pattern_speed,
        speed_spread: it.speed_spread,
        lifespan: Some(it.lifespan.min(f32::MAX)),
        lifespan_spread: it.lifespan_spread,
        depth: it.depth,
        radius: it.radius,
        linear_drag: it.drag,
        gravity_scale: Some(it.gravity_scale),
        restitution: Some(it.surface.restitution),
        friction: it.surface.friction,
        combine: format::Combine::of(it.surface),
        layers: entity.get::<Layers>().map(|&layers| layers.into()),
        colors: it.look.colors.iter().copied().map(Hex).collect(),
        sizes: it.look.sizes.clone(),
        blend: it.look.blend,
        trail: it.look.trail,
        owed: it.owed,
    }
}

/// Links a rocket or a launcher to the effect that it bursts into, or any other ball to the effect
/// that draws it.
pub(super) fn link(mut entity: EntityWorldMut, effect: Entity) {
    if entity.contains::<Rocket>() || entity.contains::<Launcher>() {
        entity.insert(SparksInto(effect));
    } else {
        entity.remove::<Paint>().insert(ParticleOf { effect, tint: [u8::MAX; 4] });
    }
}

/// Gives a captured scene's balls and launchers those links.
pub(super) fn capture_links(world: &World, scene: &mut format::Scene) {
    let effects = in_order::<Effect>(world);
    let index = |entity: EntityRef| {
        let sparks_into = entity.get::<SparksInto>().map(|it| it.0);
        let effect = sparks_into.or(entity.get::<ParticleOf>().map(|it| it.effect))?;
        effects.iter().position(|it| it.id() == effect)
    };
    for (ball, entity) in scene.balls.iter_mut().zip(in_order::<Ball>(world)) {
        ball.effect = index(entity);
    }
    for (launcher, entity) in scene.launchers.iter_mut().zip(in_order::<Launcher>(world)) {
        launcher.effect = index(entity);
    }
}
