//! Lets a game drop or change a contact before it is solved.

use super::coating::Coating;
use bevy::prelude::*;

/// Has a function decide each contact of this ball, block, wall, chain or arena.
///
/// The function may read anything in the world, where bodies are as the tick found them. It is asked about
/// a contact several times in a tick, and on any thread, so it should only work out an answer. What a
/// hooked thing touches never sleeps, and a hooked ball meets things as a plain sphere with no
/// [`Roll`](crate::Roll). A scene file does not hold a hook.
#[derive(Component, Clone, Copy, Reflect)]
#[reflect(opaque, Component, Clone)]
#[require(Coating)]
pub struct ContactHook(pub fn(&World, &mut PendingContact));

/// A contact that is about to be solved, as a [`ContactHook`] sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PendingContact {
    /// The entity that has the hook.
    pub entity: Entity,
    /// What it meets.
    pub other: Entity,
    /// Where they touch, or are about to, in world space.
    pub point: Vec2,
    /// A unit vector from `entity` toward `other`.
    pub normal: Vec2,
    /// The velocity of `entity` there, as `other` sees it.
    pub velocity: Vec2,
    /// Negative where they overlap.
    pub gap: f32,
    /// Clear it to let them pass through each other.
    pub is_solid: bool,
    /// From 0 to 1. Any other value is ignored.
    pub restitution: f32,
    /// From 0 up.
    pub friction: f32,
    /// The speed at which friction drives them past each other, as a [`Belt`](crate::behaviours::Belt) does.
    pub belt: f32,
}
