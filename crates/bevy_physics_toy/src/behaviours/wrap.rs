//! Leaving by one side and coming back by the other.

use crate::{
    common::serial::Serial,
    components::{Parked, Steering, Wrap, contact::InSolver},
    pipeline::placement,
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
    state::{KeepState, PhysicsRng},
};
use bevy::{math::DVec2, prelude::*};

/// Brings each ball that leaves its [`Wrap`] back in at the opposite side.
pub const WRAP: BehaviourId = BehaviourId::new("wrap");

pub(super) fn plugin(app: &mut App) {
    let summary = "Brings a ball that leaves by one side back in at the other.";
    let in_stage = |stage| Behaviour::new(WRAP, stage, summary).only_with::<Wrap>();
    let show = placement::show_true_positions::<With<Wrap>>;
    app.keep_component::<Wrap>()
        .add_behaviour(in_stage(PhysicsSystems::Contacts), join_sides)
        .add_behaviour(in_stage(PhysicsSystems::Report), wrap_balls.pipe(show));
}

fn join_sides(mut balls: Query<(&mut InSolver, &Wrap)>) {
    balls.iter_mut().for_each(|(mut ball, wrap)| ball.asked.wraps = !wrap.scatter);
}

fn wrap_balls(
    mut balls: Query<(&Serial, Steering, &Wrap), Without<Parked>>,
    mut rng: ResMut<PhysicsRng>,
) {
    let mut leavers: Vec<_> = balls
        .iter_mut()
        .filter(|(_, ball, wrap)| !wrap.bounds.contains(ball.position().as_vec2()))
        .collect();
    leavers.sort_by_key(|(serial, ..)| **serial);
    for (_, mut ball, wrap) in leavers {
        let corner = wrap.bounds.min.as_dvec2();
        let size = wrap.bounds.size().as_dvec2();
        let offset = ball.position() - corner;
        let mut inside = offset.rem_euclid(size);
        if wrap.scatter {
            let anywhere = size * vec2(rng.between(0.0, 1.0), rng.between(0.0, 1.0)).as_dvec2();
            inside = DVec2::select(inside.cmpeq(offset), anywhere, inside);
        }
        if inside.is_finite() {
            ball.jump_to(corner + inside);
        }
    }
}
