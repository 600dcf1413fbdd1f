//! Which things can meet.

use bevy::prelude::*;

/// Which of 32 layers a ball, a wall or a sensor is on, and which it meets: one to a bit.
///
/// Two things meet only if each is on a layer in the other's mask. Without this, a thing is on the
/// first layer and meets all.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_physics_toy::layers"]
pub struct Layers {
    /// The layers that it is on.
    pub member: u32,
    /// The layers that it meets.
    pub mask: u32,
}

impl Layers {
    /// The layer that things are on by default.
    pub const FIRST: u32 = 1;

    /// Every layer.
    pub const ALL: u32 = u32::MAX;

    /// On the layers in `member`, and meeting those in `mask`.
    pub const fn new(member: u32, mask: u32) -> Self {
        Self { member, mask }
    }

    #[inline]
    pub(crate) fn to_core(layers: Option<&Self>) -> physics_toy_core::Layers {
        let Self { member, mask } = layers.copied().unwrap_or_default();
        physics_toy_core::Layers { member, mask }
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::new(Self::FIRST, Self::ALL)
    }
}
