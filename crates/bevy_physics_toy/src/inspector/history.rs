//! Stepping back through recent ticks.

use crate::{
    pipeline::PhysicsStats,
    registry::Behaviours,
    schedule::{PhysicsClock, stages::BeforeTick},
    snapshot::Snapshot,
};
use bevy::prelude::*;
use std::collections::VecDeque;

/// How much of the past is kept, whichever runs out first.
const SECONDS: f64 = 10.0;
const BYTES: usize = 128 << 20;

/// With more bodies, joints and walls than this, copying them at every tick would slow the scene too much.
const MOST_BODIES: usize = 20_000;

/// The state before each recent tick, oldest first.
#[derive(Resource, Default)]
pub(super) struct History {
    past: VecDeque<Snapshot>,
    bytes: usize,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<History>().add_systems(BeforeTick, remember);
}

/// Pauses, and undoes this many ticks, or as many as the inspector has kept. The switches stay as
/// they are, so that the same moment can be seen again without a behaviour.
pub fn step_back(world: &mut World, ticks: usize) {
    let Some(mut history) = world.get_resource_mut::<History>() else { return };
    let kept = history.past.len().saturating_sub(ticks);
    let undone = history.past.split_off(kept);
    history.bytes -= undone.iter().map(Snapshot::size).sum::<usize>();
    if let Some(earliest) = undone.front() {
        let switches = world.get_resource_or_init::<Behaviours>().switches();
        earliest.restore(world);
        world.resource_mut::<Behaviours>().set_switches(switches);
        world.resource_mut::<PhysicsClock>().set_paused(true);
    }
}

pub(super) fn can_step_back(world: &World) -> bool {
    !world.resource::<History>().past.is_empty()
}

fn remember(world: &mut World) {
    let stats = world.resource::<PhysicsStats>();
    let is_affordable = stats.balls + stats.blocks + stats.joints + stats.walls <= MOST_BODIES;
    let snapshot = is_affordable.then(|| Snapshot::take(world)).flatten();
    let most_ticks = (SECONDS / world.resource::<Time>().delta_secs_f64()) as usize;
    let mut history = world.resource_mut::<History>();
    let Some(snapshot) = snapshot else {
        *history = default();
        return;
    };
    history.bytes += snapshot.size();
    history.past.push_back(snapshot);
    while history.bytes > BYTES || history.past.len() > most_ticks {
        history.bytes -= history.past.pop_front().map_or(0, |oldest| oldest.size());
    }
}
