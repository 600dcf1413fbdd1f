//! Effects, from their records and back.

use super::{format, rules::Hex, spawner::insert_some};
use crate::{
    behaviours::{Launcher, Rocket},
    common::serial::in_order,
    components::{Ball, Layers, Paint, Surface},
    particles::{Cloud, Effect, Look, SparksInto, launch::ParticleOf},
};
use bevy::prelude::*;

pub(super) fn spawn(world: &mut World, saved: &format::Effect) -> Entity {
    let plain = Effect::default();
    let colors: Vec<_> = saved.colors.iter().map(|color| color.0).collect();
    let look = Look {
        colors: if colors.is_empty() { plain.look.colors } else { colors },
        sizes: if saved.sizes.is_empty() { plain.look.sizes } else { saved.sizes.clone() },
        blend: saved.blend,
        trail: saved.trail,
    };
    let mut entity = world.spawn(Effect {
        rate: saved.rate,
        burst: saved.burst,
        position: saved.position,
        area: saved.area,
        velocity: saved.velocity,
        fan: saved.fan,
        pattern: saved.pattern,
        rays: saved.rays,
        pattern_speed: saved.pattern_speed,
        speed_spread: saved.speed_spread,
        lifespan: saved.lifespan.unwrap_or(plain.lifespan),
        lifespan_spread: saved.lifespan_spread,
        depth: saved.depth,
        radius: saved.radius,
        drag: saved.linear_drag,
        gravity_scale: saved.gravity_scale.unwrap_or(plain.gravity_scale),
        surface: saved.combine.apply_to(Surface::new(
            saved.restitution.unwrap_or(plain.surface.restitution),
            saved.friction,
        )),
        look,
        owed: saved.owed,
    });
    insert_some(&mut entity, saved.cloud.map(Cloud::new));
    insert_some(&mut entity, saved.layers.map(Layers::from));
    entity.id()
}

pub(super) fn capture(entity: EntityRef, effect: &Effect) -> format::Effect {
    format::Effect {
        cloud: entity.get::<Cloud>().map(|cloud| cloud.capacity),
        rate: effect.rate,
        burst: effect.burst,
        position: effect.position,
        area: effect.area.abs(),
        velocity: effect.velocity,
        fan: effect.fan,
        pattern: effect.pattern,
        rays: effect.rays,
        pattern_speed: effect.pattern_speed,
        speed_spread: effect.speed_spread,
        lifespan: Some(effect.lifespan.min(f32::MAX)),
        lifespan_spread: effect.lifespan_spread,
        depth: effect.depth,
        radius: effect.radius,
        linear_drag: effect.drag,
        gravity_scale: Some(effect.gravity_scale),
        restitution: Some(effect.surface.restitution),
        friction: effect.surface.friction,
        combine: format::Combine::of(effect.surface),
        layers: entity.get::<Layers>().map(|&layers| layers.into()),
        colors: effect.look.colors.iter().copied().map(Hex).collect(),
        sizes: effect.look.sizes.clone(),
        blend: effect.look.blend,
        trail: effect.look.trail,
        owed: effect.owed,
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
        let sparks_into = entity.get::<SparksInto>().map(|into| into.0);
        let effect = sparks_into.or(entity.get::<ParticleOf>().map(|particle| particle.effect))?;
        effects.iter().position(|entity| entity.id() == effect)
    };
    for (ball, entity) in scene.balls.iter_mut().zip(in_order::<Ball>(world)) {
        ball.effect = index(entity);
    }
    for (launcher, entity) in scene.launchers.iter_mut().zip(in_order::<Launcher>(world)) {
        launcher.effect = index(entity);
    }
}
