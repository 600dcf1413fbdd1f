//! Balls that leave the cloth.

use super::{Cloth, TableTop};
use crate::{
    components::{Ball, Hop, Parked, Roll, Steering, SteeringItem},
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
};
use bevy::{math::DVec2, prelude::*};
use physics_toy_core as core;

/// While there is a [`Cloth`], has each ball that has a [`Hop`] fly, bounce on the slate, and pass over or
/// land on balls and [`Cushion`](crate::behaviours::Cushion)s. One that falls off the [`TableTop`] is
/// stopped and [`Parked`]. While it is off, every ball is on the cloth.
pub const JUMPS: BehaviourId = BehaviourId::new("jumps");

pub(super) fn plugin(app: &mut App) {
    let summary = "Lets balls leave the cloth: they hop, jump over each other, and fall.";
    let in_stage = |stage| Behaviour::new(JUMPS, stage, summary);
    let bounce =
        Parameter::of_resource::<Cloth, f32>("bounce", 0.0..=1.0, |cloth| &mut cloth.bounce);
    app.add_behaviour(
        in_stage(PhysicsSystems::Forces).only_with::<Cloth>().with_parameter(bounce),
        lay_slate,
    )
    .add_behaviour(in_stage(PhysicsSystems::Report), park_fallen);
}

fn lay_slate(
    cloth: If<Res<Cloth>>,
    top: Option<Res<TableTop>>,
    mut simulation: ResMut<Simulation>,
) {
    let usable = |value: f32| f64::from(value.clamp(0.0, f32::MAX).max(0.0));
    simulation.asked.slate = Some(core::Slate {
        gravity: usable(cloth.gravity),
        bounce: usable(cloth.bounce).min(1.0),
        friction: usable(cloth.sliding),
        rails: top.and_then(|top| top.rails).map(Into::into),
        holes: Vec::new(),
    });
}

fn park_fallen(
    mut commands: Commands,
    mut balls: Query<(Entity, &Hop, &Ball, Steering), Without<Parked>>,
) {
    for (entity, &hop, ball, mut steering) in &mut balls {
        if core::Hop::from(hop).is_gone(ball.radius.into()) {
            put_away(&mut commands, entity, &mut steering);
        }
    }
}

/// Stops a ball where it is, and parks it.
pub(super) fn put_away(commands: &mut Commands, ball: Entity, steering: &mut SteeringItem) {
    steering.set_velocity(DVec2::ZERO);
    steering.set_spin(0.0);
    commands.entity(ball).try_insert((Parked, Roll::default(), Hop::default()));
}
