//! Walls and chains.

use super::arena;
use crate::{
    components::{Arena, Chain, Cushion, OneWay, Surface, Wall, pose::Pose},
    pipeline::fixture::{self, Solid},
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Has balls bounce off every [`Wall`], [`Chain`] and [`Arena`].
pub const WALLS: BehaviourId = BehaviourId::new("walls");

pub(super) fn plugin(app: &mut App) {
    let side = |label, field| Parameter::of_components::<Arena, (), f32>(label, 0.0..=1.0, field);
    let wall = |label, field| {
        Parameter::of_components::<Surface, With<Pose>, f32>(label, 0.0..=1.0, field)
    };
    let behaviour = Behaviour::new(
        WALLS,
        PhysicsSystems::Contacts,
        "Bounces balls off walls. A pair usually has the lower restitution and the higher friction.",
    )
    .with_parameter(side("left restitution", |arena| Some(&mut arena.left.as_mut()?.restitution)))
    .with_parameter(side("right restitution", |arena| Some(&mut arena.right.as_mut()?.restitution)))
    .with_parameter(side("bottom restitution", |arena| {
        Some(&mut arena.bottom.as_mut()?.restitution)
    }))
    .with_parameter(side("top restitution", |arena| Some(&mut arena.top.as_mut()?.restitution)))
    .with_parameter(wall("wall restitution", |surface| Some(&mut surface.restitution)))
    .with_parameter(wall("wall friction", |surface| Some(&mut surface.friction)));
    app.keep_component::<Wall>()
        .keep_component::<Chain>()
        .keep_component::<Arena>()
        .keep_component::<arena::HeldBy>()
        .keep_component::<Cushion>()
        .keep_component::<OneWay>()
        .add_behaviour(behaviour, fixture::hand_in::<Solid>.pipe(arena::hand_in));
}
