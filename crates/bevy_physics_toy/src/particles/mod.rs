//! Cosmetic particles. An [`Effect`] describes them, and runs as entities or as a [`Cloud`].

pub(crate) mod backend;
mod ball;
pub(crate) mod cloud;
mod effect;
mod source;
mod spawning;
pub(crate) mod store;

#[cfg(feature = "draw")]
pub use crate::draw::particles::ParticleSprite;
pub use backend::{Backend, CloudBackend};
pub(crate) use ball::{BallSpawner, Inherited, ParticleBall};
pub use cloud::{CLOUDS, Cloud, CloudParticles, Particle};
pub use effect::{Blend, Effect, Look, SparksInto};
pub(crate) use source::Space;
pub use spawning::EFFECTS;
pub(crate) use spawning::{Launch, ParticleOf};

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<CloudBackend>().add_plugins((
        ball::plugin,
        spawning::plugin,
        cloud::plugin,
    ));
}
