//! Fills in [`PhysicsStats`] after each step.

use crate::{
    behaviours::{LIFESPAN, Lifespan},
    particles::CloudParticles,
    pipeline::{PhysicsStats, images::Images, step::Simulation},
    schedule::{PhysicsSystems, PhysicsTick},
};
use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PhysicsTick, count.in_set(PhysicsSystems::Report).after(LIFESPAN));
}

fn count(
    mut stats: ResMut<PhysicsStats>,
    simulation: Res<Simulation>,
    images: Res<Images>,
    particles: Query<(), With<Lifespan>>,
    clouds: Query<&CloudParticles>,
) {
    let report = simulation.report();
    let bodies = simulation.ball_count() - images.count;
    *stats = PhysicsStats {
        balls: bodies - simulation.block_count,
        blocks: simulation.block_count,
        joints: simulation.joint_count(),
        asleep: report.asleep.min(bodies),
        particles: particles.count() + clouds.iter().map(CloudParticles::count).sum::<usize>(),
        walls: simulation.walls().all().len(),
        impacts: report.impacts.len(),
        total_impacts: stats.total_impacts + report.impacts.len() as u64,
        resting_contacts: report.resting,
        substeps: report.substeps,
        held: report.held,
        crowded: report.crowded,
        tick_time: stats.tick_time,
    };
}
