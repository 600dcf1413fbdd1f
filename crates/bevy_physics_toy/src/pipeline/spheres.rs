//! Carries the table, and each sphere's roll and hop, to and from the solver.

use super::step::Simulation;
use crate::{
    common::faults::{Faults, Quiet},
    components::{Hop, Parked, Roll, contact::InSolver},
};
use bevy::prelude::*;
use physics_toy_core::Fault;

pub(super) fn hand_in(
    mut simulation: ResMut<Simulation>,
    balls: Query<(Entity, &InSolver, Option<&Hop>), (With<Roll>, Without<Parked>)>,
    quiet: Option<Res<Quiet>>,
    mut last_fault: Local<Option<Fault>>,
    mut faults: Faults,
) {
    let Simulation { world, asked, .. } = &mut *simulation;
    world.set_cushioning(asked.cushioning);
    let fault = world.set_slate(asked.slate.take()).err();
    if let Some(fault) = fault.filter(|_| fault != *last_fault && quiet.is_none()) {
        warn!("TableTop is left out of the simulation: {fault}");
    }
    *last_fault = fault;
    faults.begin_tick();
    for (entity, ball, hop) in &balls {
        if world.contains(ball.handle)
            && let Err(fault) = world.set_hop(ball.handle, hop.copied().unwrap_or_default().into())
        {
            faults.report("Hop", entity, fault);
        }
    }
}

pub(super) fn write(
    simulation: Res<Simulation>,
    mut balls: Query<(&InSolver, &mut Roll, Option<&mut Hop>)>,
) {
    for (ball, mut roll, hop) in &mut balls {
        if let Some(new) = simulation.roll(ball.handle) {
            roll.set_if_neq(Roll(new));
            hop.into_iter()
                .for_each(|mut hop| _ = hop.set_if_neq(simulation.hop(ball.handle).into()));
        }
    }
}
