//! Walls that travel and turn.

use crate::{
    AddBehaviour, Behaviour, BehaviourId, Formulas, PhysicsSystems, Spin, Velocity, pose::Pose,
};
use bevy::prelude::*;

/// Moves each [`Wall`](super::Wall) and [`Chain`](super::Chain) by its [`Velocity`], and turns it
/// about its origin by its [`Spin`]. It sweeps balls before it, and nothing slows it.
pub const MOVING_WALLS: BehaviourId = BehaviourId::new("moving-walls");

pub(super) fn plugin(app: &mut App) {
    let summary = "Moves and turns walls, which give a ball their own speed.";
    let behaviour = Behaviour::new(MOVING_WALLS, PhysicsSystems::Launch, summary);
    app.add_behaviour(behaviour.only_with::<Pose>().with_forecast(foretell), move_walls);
}

fn move_walls(mut walls: Query<(&mut Pose, &Velocity, &Spin)>, time: Res<Time>) {
    for (mut pose, velocity, spin) in &mut walls {
        if velocity.0 != Vec2::ZERO || spin.0 != 0.0 {
            pose.set_motion(velocity.as_dvec2(), spin.0.into(), time.delta_secs_f64());
        }
    }
}

fn foretell(world: &mut World, formulas: &mut Formulas) {
    let moves = |(pose, velocity, spin): (&Pose, &Velocity, &Spin)| {
        pose.motion.is_some() || velocity.0 != Vec2::ZERO || spin.0 != 0.0
    };
    if world.query::<(&Pose, &Velocity, &Spin)>().iter(world).any(moves) {
        formulas.leave_out();
    }
}
