//! Collisions of blocks.

use crate::{
    components::{Block, Ghost, Sensor, Surface, contact::InSolver},
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
};
use bevy::prelude::*;

/// Has every [`Block`] collide with every other block and every ball, unless either is a [`Ghost`] or a
/// [`Sensor`], or their [`Layers`](crate::Layers) do not meet. Walls stop blocks either way.
pub const BLOCK_COLLISION: BehaviourId = BehaviourId::new("block-collision");

pub(super) fn plugin(app: &mut App) {
    let of_blocks = Parameter::of_components::<Surface, With<Block>, f32>;
    let summary = "Has blocks meet each other, and balls.";
    let behaviour = Behaviour::new(BLOCK_COLLISION, PhysicsSystems::Contacts, summary)
        .only_with::<Block>()
        .with_parameter(of_blocks("restitution", 0.0..=1.0, |surface| {
            Some(&mut surface.restitution)
        }))
        .with_parameter(of_blocks("friction", 0.0..=1.0, |surface| Some(&mut surface.friction)));
    app.add_behaviour(behaviour, let_blocks_collide);
}

fn let_blocks_collide(
    mut simulation: ResMut<Simulation>,
    blocks: Query<(), With<Block>>,
    mut ghosts: Query<&mut InSolver, Or<(With<Ghost>, With<Sensor>)>>,
) {
    simulation.asked.blocks_collide = true;
    if !blocks.is_empty() {
        ghosts.iter_mut().for_each(|mut body| body.asked.is_ghost = true);
    }
}
