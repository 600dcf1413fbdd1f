//! Walls that travel and turn.

use crate::{
    components::{Parked, SlideTo, TurnTo, drive::DriveData, pose::Pose},
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Moves each [`Wall`](super::Wall) and [`Chain`](super::Chain) by its [`Velocity`](crate::Velocity) or
/// [`SlideTo`], and turns it about its origin by its [`Spin`](crate::Spin) or [`TurnTo`]. It sweeps
/// balls before it, and nothing slows it.
pub const MOVING_WALLS: BehaviourId = BehaviourId::new("moving-walls");

pub(super) fn plugin(app: &mut App) {
    let summary = "Moves and turns walls, which give a ball their own speed.";
    let behaviour =
        Behaviour::new(MOVING_WALLS, PhysicsSystems::Launch, summary).only_with::<Pose>();
    app.keep_component::<SlideTo>().keep_component::<TurnTo>().add_behaviour(behaviour, move_walls);
}

fn move_walls(mut walls: Query<(&mut Pose, DriveData), Without<Parked>>, time: Res<Time>) {
    let seconds = time.delta_secs_f64();
    walls.iter_mut().for_each(|(mut pose, data)| {
        if let Some((velocity, spin)) = data.drive().and_then(|drive| drive.motion(&pose, seconds))
        {
            pose.set_motion(velocity, spin, seconds);
        }
    });
}
