//! Hands the solver each ball's roll, and takes it back.

use super::step::Simulation;
use crate::{
    common::{
        faults::Faults,
        serial::{Kind, Serial},
    },
    components::{Cling, Roll, sphere::to_core},
};
use bevy::prelude::*;

pub(crate) fn hand_in(
    mut simulation: ResMut<Simulation>,
    balls: Query<(Entity, &Serial, &Roll, Option<&Cling>)>,
    mut faults: Faults,
) {
    faults.begin_tick();
    for (entity, serial, roll, cling) in &balls {
        if let Err(fault) =
            simulation.add_sphere(serial.id(entity, Kind::Ball, 0), to_core(roll.0, cling))
        {
            faults.report("The roll of ball", entity, fault);
        }
    }
}

pub(crate) fn take_back(
    simulation: Res<Simulation>,
    mut balls: Query<(Entity, &Serial, &mut Roll)>,
) {
    for (entity, serial, mut roll) in &mut balls {
        if let Some(new) = simulation.roll(serial.id(entity, Kind::Ball, 0)) {
            roll.set_if_neq(Roll(new));
        }
    }
}
