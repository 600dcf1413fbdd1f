//! Says when the solver has given something up, for long enough to be read.

use crate::{
    behaviours::{Lifespan, LifespanConfig},
    pipeline::PhysicsStats,
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick},
};
use bevy::prelude::*;

/// How long a warning stays after the last tick that earned it, in simulated seconds.
const SHOWN_FOR: f64 = 10.0;

/// The last tick in which each limit was passed.
#[derive(Resource, Default)]
pub(super) struct Overloads {
    held: Option<Overload>,
    crowded: Option<Overload>,
    particle_cap: Option<Overload>,
}

#[derive(Clone, Copy)]
struct Overload {
    seconds: f64,
    count: usize,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Overloads>().add_systems(PhysicsTick, record.after(PhysicsSystems::Report));
}

fn record(
    mut overloads: ResMut<Overloads>,
    stats: Res<PhysicsStats>,
    clock: Res<PhysicsClock>,
    config: Option<Res<LifespanConfig>>,
    particles: Query<(), With<Lifespan>>,
) {
    let seconds = clock.seconds();
    if stats.held > 0 {
        overloads.held = Some(Overload { seconds, count: stats.held });
    }
    if stats.crowded > 0 {
        overloads.crowded = Some(Overload { seconds, count: stats.crowded });
    }
    let count = particles.count();
    if count > 0 && config.is_some_and(|config| count >= config.max_particles as usize) {
        overloads.particle_cap = Some(Overload { seconds, count });
    }
}

pub(super) fn warning(world: &World) -> Option<String> {
    let now = world.get_resource::<PhysicsClock>()?.seconds();
    let overloads = world.get_resource::<Overloads>()?;
    let is_recent = |overload: &Overload| (now - SHOWN_FOR..=now).contains(&overload.seconds);
    let crowded = overloads.crowded.filter(is_recent).map(|Overload { seconds, count }| {
        format!("At {seconds:.2} s, {count} balls were so crowded that collisions were skipped.")
    });
    let held = overloads.held.filter(is_recent).map(|Overload { seconds, .. }| {
        format!("At {seconds:.2} s, a ball was held still: it was wedged, or hit too often.")
    });
    let capped = overloads.particle_cap.filter(is_recent).map(|Overload { seconds, count }| {
        format!("At {seconds:.2} s, no more particles could be made: the cap is {count}.")
    });
    let sentences: Vec<_> = crowded.into_iter().chain(held).chain(capped).collect();
    (!sentences.is_empty()).then(|| format!("Past a limit. {}", sentences.join(" ")))
}
