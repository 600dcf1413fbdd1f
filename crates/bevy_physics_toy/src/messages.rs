//! What the game is told of a tick.
//!
//! Each is sent once as a message, and is triggered on each of its two entities for observers.

use crate::serial::{Kind, owner};
use bevy::prelude::*;
use physics_toy_core::Report;

/// One collision, sent once. Resting contacts, and touches too gentle to bounce, send none.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Whose observer this is for. In a message it is `body`.
    pub entity: Entity,
    /// The ball. Of two, it is the observed one; or in a message, the one that was spawned first.
    pub body: Entity,
    /// The other ball, or the [`Wall`](crate::behaviours::Wall) or [`Arena`](crate::behaviours::Arena).
    pub other: Entity,
    /// Where they touched, in world space.
    pub point: Vec2,
    /// A unit vector from `body` toward `other`.
    pub normal: Vec2,
    /// How fast they were closing along the normal, in lengths a second.
    pub speed: f32,
    /// The momentum passed along the normal.
    pub impulse: f32,
    /// The velocities of `body` and `other` just before.
    pub before: [Vec2; 2],
    /// The velocities of `body` and `other` just after.
    pub after: [Vec2; 2],
}

/// Two things have touched, however gently, that did not in the last tick.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactStarted {
    /// Whose observer this is for. In a message it is `body`.
    pub entity: Entity,
    /// The ball. Of two, it is the observed one; or in a message, the one that was spawned first.
    pub body: Entity,
    /// The other ball, wall, chain or arena, which makes one contact however many sides are touched.
    pub other: Entity,
}

/// Follows each [`ContactStarted`] once, when the two part or either is despawned.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactEnded {
    /// Whose observer this is for. In a message it is `body`.
    pub entity: Entity,
    /// As in the [`ContactStarted`]. It may no longer exist.
    pub body: Entity,
    /// As in the [`ContactStarted`]. It may no longer exist.
    pub other: Entity,
}

/// A ball has come into a [`Sensor`](crate::behaviours::Sensor), if only for an instant.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SensorEntered {
    /// Whose observer this is for. In a message it is `body`.
    pub entity: Entity,
    /// The ball that was sensed.
    pub body: Entity,
    /// The sensor.
    pub sensor: Entity,
}

/// Follows each [`SensorEntered`] once, when the ball has left or either is despawned.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SensorExited {
    /// Whose observer this is for. In a message it is `body`.
    pub entity: Entity,
    /// As in the [`SensorEntered`]. It may no longer exist.
    pub body: Entity,
    /// As in the [`SensorEntered`]. It may no longer exist.
    pub sensor: Entity,
}

/// Something that happened between two entities.
pub(crate) trait Encounter: Sized {
    /// All those of a step, as messages. Each comes with what the other entity's observers get.
    fn all(report: &Report) -> impl Iterator<Item = [Self; 2]>;

    fn messages(report: &Report) -> impl Iterator<Item = Self> {
        Self::all(report).map(|[message, _]| message)
    }
}

impl Encounter for Hit {
    fn all(report: &Report) -> impl Iterator<Item = [Self; 2]> {
        report.impacts.iter().map(|impact| {
            let [body, other] = impact.ids.map(owner);
            let ([a, b], [c, d]) =
                (impact.before.map(|it| it.as_vec2()), impact.after.map(|it| it.as_vec2()));
            let hit = Self {
                entity: body,
                body,
                other,
                point: impact.point.as_vec2(),
                normal: impact.normal.as_vec2(),
                speed: impact.speed as f32,
                impulse: impact.impulse as f32,
                before: [a, b],
                after: [c, d],
            };
            let swapped = Self {
                body: other,
                other: body,
                normal: -hit.normal,
                before: [b, a],
                after: [d, c],
                ..hit
            };
            [hit, Self { entity: other, ..if impact.with_wall { hit } else { swapped } }]
        })
    }
}

macro_rules! contact_encounters {
    ($($kind:ty: $list:ident),*) => {$(
        impl Encounter for $kind {
            fn all(report: &Report) -> impl Iterator<Item = [Self; 2]> {
                report.$list.iter().map(|ids| {
                    let [body, other] = ids.map(owner);
                    let theirs = if Kind::of(ids[1]) == Kind::Ball {
                        Self { entity: other, body: other, other: body }
                    } else {
                        Self { entity: other, body, other }
                    };
                    [Self { entity: body, body, other }, theirs]
                })
            }
        }
    )*};
}
contact_encounters!(ContactStarted: started, ContactEnded: ended);

macro_rules! sensor_encounters {
    ($($kind:ty: $list:ident),*) => {$(
        impl Encounter for $kind {
            fn all(report: &Report) -> impl Iterator<Item = [Self; 2]> {
                report.$list.iter().map(|ids| {
                    let [sensor, body] = ids.map(owner);
                    [body, sensor].map(|entity| Self { entity, body, sensor })
                })
            }
        }
    )*};
}
sensor_encounters!(SensorEntered: entered, SensorExited: exited);
