//! Stepping back through recent ticks.

use super::{
    Inspector,
    keyframes::{Keyframes, replay},
    lab::{self, Lab},
};
use crate::{
    pipeline::PhysicsStats,
    registry::Behaviours,
    schedule::{PhysicsClock, stages::BeforeTick},
    snapshot::{Snapshot, checksum},
};
use bevy::prelude::*;

/// How much of the past is kept, in seconds, if there is room.
const SECONDS: f64 = 10.0;

/// With more bodies, joints and walls than this, copying them at every tick would slow the scene too much.
const MOST_BODIES: usize = 20_000;

/// The state before each recent tick; or while the inspector is folded, before a few of them.
#[derive(Resource, Default)]
pub(super) struct History(Keyframes);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<History>().add_systems(BeforeTick, remember);
}

/// Pauses, and undoes this many ticks, or as many as the inspector has kept. The switches stay as
/// they are, so that the same moment can be seen again without a behaviour.
///
/// Of the ticks that ran while it was folded it has kept only a few, and it works out the rest. If the
/// game has had a hand in those, it goes back to the last one that it kept.
pub fn step_back(world: &mut World, ticks: usize) {
    let Some(now) = world.get_resource::<PhysicsClock>().map(PhysicsClock::ticks) else { return };
    let goal = now.saturating_sub(ticks as u64);
    if world.contains_resource::<Lab>() {
        return lab::seek(world, goal);
    }
    // Taken out, so that a replay adds nothing to it.
    let Some(History(mut past)) = world.remove_resource() else { return };
    past.forget_from(now);
    if let Some((kept, snapshot)) = past.nearest(goal).filter(|_| goal < now) {
        let switches = world.get_resource_or_init::<Behaviours>().switches();
        let worked_out = (kept < goal).then(|| work_out(world, snapshot, goal)).flatten();
        worked_out.as_ref().unwrap_or(snapshot).restore(world);
        world.resource_mut::<Behaviours>().set_switches(switches);
        world.resource_mut::<PhysicsClock>().set_paused(true);
    }
    world.insert_resource(History(past));
}

/// The state at `goal`, if running on from a snapshot leads to the present.
fn work_out(world: &mut World, from: &Snapshot, goal: u64) -> Option<Snapshot> {
    let now = world.resource::<PhysicsClock>().ticks();
    let present = checksum(world);
    from.restore(world);
    replay(world, |world| world.resource::<PhysicsClock>().ticks() < goal);
    let wanted = Snapshot::take(world);
    replay(world, |world| world.resource::<PhysicsClock>().ticks() < now);
    wanted.filter(|_| checksum(world) == present)
}

pub(super) fn can_step_back(world: &World) -> bool {
    let now = world.resource::<PhysicsClock>().ticks();
    world.resource::<History>().0.nearest(0).is_some_and(|(first, _)| first < now)
}

fn remember(world: &mut World) {
    let stats = world.resource::<PhysicsStats>();
    let is_affordable = stats.balls + stats.blocks + stats.joints + stats.walls <= MOST_BODIES;
    let is_wanted = is_affordable && !world.contains_resource::<Lab>();
    let tick_time = stats.tick_time;
    let clock = world.resource::<PhysicsClock>();
    let now = clock.ticks();
    let is_watched = clock.is_paused() || world.resource::<Inspector>().open;
    let Some(mut history) = world.get_resource_mut::<History>() else { return };
    history.0.forget_from(if is_wanted { now } else { 0 });
    if !is_wanted || !(history.0.is_due(now, tick_time) || is_watched) {
        return;
    }
    let mut past = std::mem::take(&mut history.0);
    let most_ticks = (SECONDS / world.resource::<Time>().delta_secs_f64()) as u64;
    past.add(world, is_watched);
    past.forget_oldest(now.saturating_sub(most_ticks));
    world.resource_mut::<History>().0 = past;
}
