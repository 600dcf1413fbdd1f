//! What the game is told of a tick.
//!
//! Each is sent once as a message, and is triggered on each of its two entities for observers.

use crate::common::serial::{Kind, owner};
use bevy::prelude::*;
use physics_toy_core::Report;

/// One collision, sent once. Resting contacts, and touches too gentle to bounce, send none.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Whose observer this is for. In a message it is `body`.
    pub entity: Entity,
    /// The ball or block. Of two, it is the observed one; or in a message, a ball before a block, and
    /// otherwise the one that was spawned first.
    pub body: Entity,
    /// The other ball, block, wall, chain or arena.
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
    /// Whether no observer has been told of it yet. A global observer hears of each encounter once for
    /// either entity, so count only these. It is true in a message.
    pub is_first: bool,
    /// Whether this has happened before, and a [`Snapshot`](crate::Snapshot) has taken it back. A
    /// score counts it again, but a sound should skip it.
    pub is_repeat: bool,
}

/// Two things have touched, however gently, that did not in the last tick.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactStarted {
    /// Whose observer this is for. In a message it is `body`.
    pub entity: Entity,
    /// The ball or block. Of two, it is the observed one; or in a message, a ball before a block, and
    /// otherwise the one that was spawned first.
    pub body: Entity,
    /// The other ball, block, wall, chain or arena, which makes one contact however many sides are touched.
    pub other: Entity,
    /// As [`Hit::is_first`].
    pub is_first: bool,
    /// As [`Hit::is_repeat`].
    pub is_repeat: bool,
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
    /// As [`Hit::is_first`].
    pub is_first: bool,
    /// As [`Hit::is_repeat`].
    pub is_repeat: bool,
}

/// A moving wall has pressed a ball against another wall, with no way out. The ball stays where it is,
/// and the wall passes over it. This is sent in each tick that it lasts.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crushed {
    /// Whose observer this is for. In a message it is `body`.
    pub entity: Entity,
    /// The ball.
    pub body: Entity,
    /// The wall or chain that moves.
    pub other: Entity,
    /// As [`Hit::is_first`].
    pub is_first: bool,
    /// As [`Hit::is_repeat`].
    pub is_repeat: bool,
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
    /// As [`Hit::is_first`].
    pub is_first: bool,
    /// As [`Hit::is_repeat`].
    pub is_repeat: bool,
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
    /// As [`Hit::is_first`].
    pub is_first: bool,
    /// As [`Hit::is_repeat`].
    pub is_repeat: bool,
}

/// A [`Joint`](crate::Joint) has borne more than its breaking force, and is now [`Broken`](crate::Broken).
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroke {
    /// Whose observer this is for: the joint, or its first body. In a message it is `joint`.
    pub entity: Entity,
    /// The joint.
    pub joint: Entity,
    /// Its first body.
    pub body: Entity,
    /// The force that was too much for it.
    pub force: f32,
    /// As [`Hit::is_first`].
    pub is_first: bool,
    /// As [`Hit::is_repeat`].
    pub is_repeat: bool,
}

/// Something that happened between two entities.
pub(crate) trait Encounter: Message + Copy {
    /// All those of a step, as messages. Each comes with what the other entity's observers get.
    fn all(report: &Report) -> impl Iterator<Item = [Self; 2]>;

    /// Where it happened. `place_of` gives a body's centre.
    fn place(&self, place_of: impl FnOnce(Entity) -> Vec2) -> Vec2;

    fn entities_mut(&mut self) -> [&mut Entity; 3];

    fn flagged(self, is_first: bool, is_repeat: bool) -> Self;

    fn messages(report: &Report) -> impl Iterator<Item = Self> {
        Self::all(report).map(|[message, _]| message)
    }
}

/// The methods that differ only in what the second entity is called.
macro_rules! accessors {
    ($second:ident) => {
        fn entities_mut(&mut self) -> [&mut Entity; 3] {
            [&mut self.entity, &mut self.body, &mut self.$second]
        }

        fn flagged(self, is_first: bool, is_repeat: bool) -> Self {
            Self { is_first, is_repeat, ..self }
        }
    };
}

impl Encounter for Hit {
    accessors!(other);

    fn place(&self, _: impl FnOnce(Entity) -> Vec2) -> Vec2 {
        self.point
    }

    fn all(report: &Report) -> impl Iterator<Item = [Self; 2]> {
        report.impacts.iter().map(|impact| {
            let [body, other] = impact.ids.map(owner);
            let ([a, b], [c, d]) = (
                impact.before.map(|velocity| velocity.as_vec2()),
                impact.after.map(|velocity| velocity.as_vec2()),
            );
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
                is_first: true,
                is_repeat: false,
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

impl Encounter for JointBroke {
    accessors!(joint);

    fn place(&self, place_of: impl FnOnce(Entity) -> Vec2) -> Vec2 {
        place_of(self.body)
    }

    fn all(report: &Report) -> impl Iterator<Item = [Self; 2]> {
        report.broken.iter().map(|breakage| {
            let [joint, body] = breakage.ids.map(owner);
            let force = breakage.force as f32;
            [joint, body].map(|entity| Self {
                entity,
                joint,
                body,
                force,
                is_first: true,
                is_repeat: false,
            })
        })
    }
}

macro_rules! contact_encounters {
    ($($kind:ty: $list:ident),*) => {$(
        impl Encounter for $kind {
            accessors!(other);

            fn place(&self, place_of: impl FnOnce(Entity) -> Vec2) -> Vec2 {
                place_of(self.body)
            }

            fn all(report: &Report) -> impl Iterator<Item = [Self; 2]> {
                report.$list.iter().map(|ids| {
                    let [body, other] = ids.map(owner);
                    let message = Self { entity: body, body, other, is_first: true, is_repeat: false };
                    let swapped = Self { body: other, other: body, ..message };
                    let theirs = if Kind::of(ids[1]).is_body() { swapped } else { message };
                    [message, Self { entity: other, ..theirs }]
                })
            }
        }
    )*};
}
contact_encounters!(ContactStarted: started, ContactEnded: ended, Crushed: crushed);

macro_rules! sensor_encounters {
    ($($kind:ty: $list:ident),*) => {$(
        impl Encounter for $kind {
            accessors!(sensor);

            fn place(&self, place_of: impl FnOnce(Entity) -> Vec2) -> Vec2 {
                place_of(self.body)
            }

            fn all(report: &Report) -> impl Iterator<Item = [Self; 2]> {
                report.$list.iter().map(|ids| {
                    let [sensor, body] = ids.map(owner);
                    [body, sensor].map(|entity| Self { entity, body, sensor, is_first: true, is_repeat: false })
                })
            }
        }
    )*};
}
sensor_encounters!(SensorEntered: entered, SensorExited: exited);
