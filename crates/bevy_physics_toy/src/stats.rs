//! Counts and timing.

use crate::{
    PhysicsSystems, PhysicsTick,
    behaviours::{LIFESPAN, Lifespan},
    step::Simulation,
};
use bevy::prelude::*;
use std::time::Duration;

/// What the last tick did.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct PhysicsStats {
    /// Balls simulated, sparks included.
    pub balls: usize,
    /// Living entities with a [`Lifespan`].
    pub particles: usize,
    /// Walls and arena sides that took part.
    pub walls: usize,
    /// [`Hit`](crate::Hit)s in all ticks so far.
    pub total_impacts: u64,
    /// Pairs that rest on each other.
    pub resting_contacts: usize,
    /// Substeps taken: one, unless something rests.
    pub substeps: u32,
    /// How often a ball was held still for a moment, because it was wedged or had too many impacts.
    pub held: usize,
    /// Balls so deep in a heap of overlapping balls that some of their collisions were skipped.
    pub crowded: usize,
    /// Wall-clock time.
    pub tick_time: Duration,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<PhysicsStats>()
        .add_systems(PhysicsTick, count.in_set(PhysicsSystems::Report).after(LIFESPAN));
}

fn count(
    mut stats: ResMut<PhysicsStats>,
    simulation: Res<Simulation>,
    particles: Query<(), With<Lifespan>>,
) {
    let report = simulation.report();
    *stats = PhysicsStats {
        balls: simulation.ball_ids().len(),
        particles: particles.count(),
        walls: simulation.walls().len(),
        total_impacts: stats.total_impacts + report.impacts.len() as u64,
        resting_contacts: report.resting,
        substeps: report.substeps,
        held: report.held,
        crowded: report.crowded,
        tick_time: stats.tick_time,
    };
}
