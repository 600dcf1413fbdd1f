//! A forecast's walls and sensors.

use super::Formulas;
use crate::{
    components::{
        drive::{Drive, DriveData},
        pose::Pose,
    },
    pipeline::fixture::{Fixture, FixtureData, Mounts, Role},
};
use bevy::prelude::*;
use physics_toy_core::{Solver, Wall, WallSet};

/// The fixtures that have to be handed in again at each tick.
#[derive(Clone, Default)]
pub(super) struct Movers {
    may_move: bool,
    all: Vec<(Fixture<'static>, Drive, fn(&mut Solver) -> &mut WallSet)>,
    parts: Vec<Wall>,
}

impl Movers {
    pub fn advance(&mut self, solver: &mut Solver, seconds: f64) {
        for (fixture, drive, set) in &mut self.all {
            fixture.pose.begin_tick();
            if let Some((velocity, spin)) = drive.motion(&fixture.pose, seconds) {
                fixture.pose.set_motion(velocity, spin, seconds);
            }
            // What cannot be simulated sits out, and the real run warns of it.
            let _ = fixture.place(set(solver), &mut self.parts);
        }
    }
}

impl Formulas<'_> {
    pub(crate) fn let_walls_move(&mut self) {
        self.forecast.movers.may_move = true;
    }

    pub(crate) fn add_fixtures<R: Role>(&mut self, world: &mut World) {
        let Ok((fixtures, any_are_carried)) = world.run_system_cached(copy::<R>) else {
            return self.leave_out();
        };
        let movers = &mut self.forecast.movers;
        for (fixture, drive) in fixtures {
            match drive.filter(|_| movers.may_move) {
                Some(drive) => movers.all.push((fixture, drive, R::set)),
                None => _ = fixture.place(R::set(&mut self.forecast.solver), &mut movers.parts),
            }
        }
        if any_are_carried && movers.may_move {
            self.leave_out();
        }
    }
}

/// Also says whether any is the child of a moving wall, which a forecast does not follow.
fn copy<R: Role>(
    fixtures: Query<(FixtureData, DriveData), R::Filter>,
    drives: Query<DriveData, With<Pose>>,
    mounts: Mounts,
) -> (Vec<(Fixture<'static>, Option<Drive>)>, bool) {
    let mut copies = Vec::new();
    let mut any_are_carried = false;
    for (data, drive) in &fixtures {
        let Ok(mut mount) = mounts.under(data.child_of) else { continue };
        mount.motion = None;
        any_are_carried |=
            drives.iter_many(mounts.above(data.child_of)).any(|parent| parent.drive().is_some());
        let mut fixture = data.fixture(mount).into_owned();
        fixture.pose.begin_tick();
        copies.push((fixture, drive.drive()));
    }
    (copies, any_are_carried)
}
