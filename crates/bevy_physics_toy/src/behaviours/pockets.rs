//! A table's pockets and rails.

use super::{Lifespan, jumps::put_away};
use crate::{
    components::{Ball, Parked, Roll, Steering},
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::{math::DVec2, prelude::*};
use physics_toy_core as core;

/// Has balls on the [`Cloth`](super::Cloth) drop into the pockets of the [`TableTop`], where they are stopped and
/// [`Parked`]. With [`JUMPS`](super::JUMPS) a ball falls over the edge, and may come out again. Without, a
/// moving ball is gone as soon as its centre is over a pocket.
pub const POCKETS: BehaviourId = BehaviourId::new("pockets");

/// Where the slate under the [`Cloth`](super::Cloth) ends. Without this resource, it has no end.
#[derive(Resource, Clone, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
pub struct TableTop {
    /// The holes in it.
    pub pockets: Vec<Hole>,
    /// Its border.
    pub rails: Option<Rails>,
}

/// A pocket of a [`TableTop`]. One that is in the [`Rails`] has a liner at its back, which sends a ball down.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Hole {
    /// Its middle, in world space.
    pub centre: Vec2,
    /// A ball begins to drop when its centre is this near that.
    pub radius: f32,
}

/// The level border of a [`TableTop`], on which a ball that has jumped a cushion lands. The cushions
/// themselves are walls.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Rails {
    /// The cloth between the cushions' noses, in world space.
    pub bed: Rect,
    /// From there to the table's edge.
    pub width: f32,
    /// Of their tops, as a share of a ball's diameter. Make it that of the cushions' noses.
    pub height: f32,
}

impl TableTop {
    /// The index of the pocket that a point is over.
    pub fn pocket_under(&self, point: DVec2) -> Option<usize> {
        let is_over = |hole: &Hole| {
            point.distance_squared(hole.centre.into()) < f64::from(hole.radius).powi(2)
        };
        self.pockets.iter().position(is_over)
    }
}

impl From<Rails> for core::Rails {
    fn from(Rails { bed, width, height }: Rails) -> Self {
        Self {
            centre: bed.center().into(),
            half_size: bed.half_size().into(),
            width: width.into(),
            height: height.into(),
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    let in_stage = |stage| Behaviour::new(POCKETS, stage, "Drops balls into the pockets.");
    app.keep_resource::<TableTop>()
        .add_behaviour(in_stage(PhysicsSystems::Forces).only_with::<TableTop>(), cut_holes)
        .add_behaviour(in_stage(PhysicsSystems::Report), swallow);
}

fn cut_holes(top: If<Res<TableTop>>, mut simulation: ResMut<Simulation>) {
    if let Some(slate) = &mut simulation.asked.slate {
        let hole =
            |hole: &Hole| core::Hole { centre: hole.centre.into(), radius: hole.radius.into() };
        slate.holes.extend(top.pockets.iter().map(hole));
    }
}

fn swallow(
    mut commands: Commands,
    top: If<Res<TableTop>>,
    simulation: Res<Simulation>,
    mut balls: Query<
        (Entity, Steering),
        (With<Ball>, With<Roll>, Without<Parked>, Without<Lifespan>),
    >,
) {
    if simulation.slate().is_some() {
        return;
    }
    for (ball, mut steering) in &mut balls {
        if steering.velocity() != DVec2::ZERO && top.pocket_under(steering.position()).is_some() {
            put_away(&mut commands, ball, &mut steering);
        }
    }
}
