//! Tells the game who hit and touched whom.

use crate::{PhysicsSystems, PhysicsTick, serial::owner, step::Simulation};
use bevy::prelude::*;
use physics_toy_core::Report;

/// One collision, sent once. Resting contacts, and touches too gentle to bounce, send none.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The ball. Of two, the one that was spawned first.
    pub ball: Entity,
    /// The other ball, or the [`Wall`](crate::behaviours::Wall) or [`Arena`](crate::behaviours::Arena).
    pub other: Entity,
    /// Whether `other` is a wall or an arena.
    pub with_wall: bool,
    /// Where they touched, in world space.
    pub point: Vec2,
    /// A unit vector from `ball` toward `other`.
    pub normal: Vec2,
    /// How fast they were closing along the normal, in lengths a second.
    pub speed: f32,
    /// The momentum passed along the normal.
    pub impulse: f32,
    /// The velocities of `ball` and `other` just before.
    pub before: [Vec2; 2],
    /// The velocities of `ball` and `other` just after.
    pub after: [Vec2; 2],
}

/// Two things have touched, however gently, that did not in the last tick.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactStarted {
    /// The ball. Of two, the one that was spawned first.
    pub ball: Entity,
    /// The other ball, wall or arena. Each side of an arena makes its own contact.
    pub other: Entity,
}

/// Follows each [`ContactStarted`] once, when the two part or either is despawned.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactEnded {
    /// As in the [`ContactStarted`]. It may no longer exist.
    pub ball: Entity,
    /// As in the [`ContactStarted`]. It may no longer exist.
    pub other: Entity,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<Hit>()
        .add_message::<ContactStarted>()
        .add_message::<ContactEnded>()
        .add_systems(PhysicsTick, send_messages.in_set(PhysicsSystems::Report));
}

fn send_messages(
    simulation: Res<Simulation>,
    mut hits: MessageWriter<Hit>,
    mut started: MessageWriter<ContactStarted>,
    mut ended: MessageWriter<ContactEnded>,
) {
    let report = simulation.report();
    hits.write_batch(self::hits(report));
    started.write_batch(contacts_started(report));
    ended.write_batch(
        report.ended.iter().map(|ids| ContactEnded { ball: owner(ids[0]), other: owner(ids[1]) }),
    );
}

pub(crate) fn contacts_started(report: &Report) -> impl Iterator<Item = ContactStarted> {
    report.started.iter().map(|ids| ContactStarted { ball: owner(ids[0]), other: owner(ids[1]) })
}

pub(crate) fn hits(report: &Report) -> impl Iterator<Item = Hit> {
    report.impacts.iter().map(|impact| Hit {
        ball: owner(impact.ids[0]),
        other: owner(impact.ids[1]),
        with_wall: impact.with_wall,
        point: impact.point.as_vec2(),
        normal: impact.normal.as_vec2(),
        speed: impact.speed as f32,
        impulse: impact.impulse as f32,
        before: impact.before.map(|velocity| velocity.as_vec2()),
        after: impact.after.map(|velocity| velocity.as_vec2()),
    })
}
