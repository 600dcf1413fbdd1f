//! Cosmetic particles. An [`Effect`] describes them, and runs as entities or as a [`Cloud`].

pub(crate) mod backend;
mod burst;
pub(crate) mod cloud;
mod effect;
pub(crate) mod launch;
pub(crate) mod space;
#[cfg(feature = "draw")]
mod sprite;
pub(crate) mod store;

pub use backend::{Backend, CloudBackend};
pub use burst::Burst;
pub use cloud::{Cloud, CloudParticles, Particle};
pub use effect::{Blend, Effect, Look, SparksInto};
#[cfg(feature = "draw")]
pub use sprite::ParticleSprite;
