//! A particle's own picture.

use bevy::prelude::*;

/// The picture that this entity's [`Effect`](super::Effect) draws each particle with,
/// tinted by its colour. With a trail, its +x points along the velocity.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_physics_toy::draw::particles"]
pub struct ParticleSprite(pub Handle<Image>);
