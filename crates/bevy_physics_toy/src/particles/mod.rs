//! Cosmetic particles. An [`Effect`] describes them, and runs as entities or as a [`Cloud`].

pub(crate) mod backend;
pub(crate) mod cloud;
mod effect;
mod spawning;
pub(crate) mod store;

#[cfg(feature = "draw")]
pub use crate::draw::particles::ParticleSprite;
pub use backend::{Backend, CloudBackend};
pub use cloud::{CLOUDS, Cloud, CloudParticles, Particle};
pub use effect::{Blend, Effect, Look, SparksInto};
pub use spawning::EFFECTS;
pub(crate) use spawning::Launch;
#[cfg(any(feature = "draw", feature = "scene"))]
pub(crate) use spawning::ParticleOf;

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<CloudBackend>().add_plugins((spawning::plugin, cloud::plugin));
}
