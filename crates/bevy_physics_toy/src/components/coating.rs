//! What behaviours have asked of a surface, beside its restitution and friction.

use bevy::prelude::*;

/// Only an entity with a belt, rolling resistance or a hook has one.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Coating {
    /// For the coming tick. Writing it must not mark a change.
    pub asked: Finish,
    pub given: Finish,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Finish {
    pub belt: f32,
    pub rolling_resistance: f32,
    pub is_hooked: bool,
}

impl Coating {
    pub fn apply(coating: Option<&Self>, wall: physics_toy_core::Wall) -> physics_toy_core::Wall {
        let Finish { belt, rolling_resistance, is_hooked } =
            coating.map(|coating| coating.given).unwrap_or_default();
        wall.with_belt(belt.into()).with_rolling_resistance(rolling_resistance).with_hook(is_hooked)
    }
}
