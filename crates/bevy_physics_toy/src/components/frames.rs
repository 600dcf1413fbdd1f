//! Where parents put an entity. It is worked out afresh, since `GlobalTransform` lags a frame behind.

use super::{Ball, Block, CueStick, pose::Pose};
use crate::common::hierarchy::MAX_ANCESTORS;
use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow, system::SystemParam},
    math::{Affine3A, DAffine2, DVec2},
    prelude::*,
};

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("its parents must not flatten it, nor be balls, blocks or cue sticks")]
pub(crate) struct BadParent;

/// An entity's own placement, and its parent.
type Link = (Affine3A, Option<Entity>);

/// From an entity's own space to the world.
#[cold]
fn climb(mut entity: Entity, link_of: impl Fn(Entity) -> Option<Link>) -> Option<DAffine2> {
    let mut to_world = Affine3A::IDENTITY;
    for _ in 0..MAX_ANCESTORS {
        let (own, parent) = link_of(entity)?;
        to_world = own * to_world;
        let Some(parent) = parent else { return Some(flatten(to_world)) };
        entity = parent;
    }
    None
}

fn invertible(placement: Option<DAffine2>) -> Result<DAffine2, BadParent> {
    placement
        .filter(|affine| affine.is_finite() && affine.matrix2.determinant() != 0.0)
        .ok_or(BadParent)
}

/// What a placement does within the xy plane.
pub(crate) fn flatten(placement: Affine3A) -> DAffine2 {
    let [x, y, origin] = [placement.x_axis, placement.y_axis, placement.translation]
        .map(|column| column.truncate().as_dvec2());
    DAffine2::from_cols(x, y, origin)
}

/// A moving wall's `Transform` may be interpolated, so its pose is asked where it truly is.
fn link(transform: Option<&Transform>, pose: Option<&Pose>, child_of: Option<&ChildOf>) -> Link {
    let transform = transform.copied().unwrap_or_default();
    let truth = pose.map_or(transform, |pose| pose.true_transform(transform));
    (truth.compute_affine(), child_of.map(ChildOf::parent))
}

/// From an entity's own space to the world, as things truly stand.
pub(crate) fn to_world(world: &World, entity: Entity) -> Result<DAffine2, BadParent> {
    invertible(climb(entity, |entity| {
        let entity = world.get_entity(entity).ok()?;
        Some(link(entity.get(), entity.get(), entity.get()))
    }))
}

/// As [`to_world`], for a system that writes no `Transform`.
#[derive(SystemParam)]
pub(crate) struct Places<'w, 's> {
    all: Query<
        'w,
        's,
        (Option<&'static Transform>, Option<&'static Pose>, Option<&'static ChildOf>),
        Allow<Disabled>,
    >,
}

impl Places<'_, '_> {
    pub fn to_world(&self, entity: Entity) -> Result<DAffine2, BadParent> {
        invertible(self.placement(entity))
    }

    /// The same, even if it is flat or not finite.
    pub fn placement(&self, entity: Entity) -> Option<DAffine2> {
        climb(entity, |entity| {
            let (transform, pose, child_of) = self.all.get(entity).ok()?;
            Some(link(transform, pose, child_of))
        })
    }

    /// The space in which a child's `Transform` is given.
    pub fn frame(&self, child_of: Option<&ChildOf>) -> Result<Frame, BadParent> {
        child_of.map(|child_of| self.to_world(child_of.parent())).transpose().map(Frame)
    }
}

/// Parents' `Transform`s as they are now shown, for a system that writes those of balls or sticks.
#[derive(SystemParam)]
pub(crate) struct Parents<'w, 's> {
    ancestors: Query<
        'w,
        's,
        (Option<&'static Transform>, Option<&'static ChildOf>),
        (Without<Ball>, Without<Block>, Without<CueStick>, Allow<Disabled>),
    >,
}

impl Parents<'_, '_> {
    /// The space in which a child's `Transform` is given.
    #[inline(always)]
    pub fn frame(&self, child_of: Option<&ChildOf>) -> Result<Frame, BadParent> {
        let Some(child_of) = child_of else { return Ok(Frame(None)) };
        let link_of = |entity| {
            let (transform, child_of) = self.ancestors.get(entity).ok()?;
            Some(link(transform, None, child_of))
        };
        invertible(climb(child_of.parent(), link_of)).map(|to_world| Frame(Some(to_world)))
    }
}

/// The space in which an entity's `Transform` is given.
#[derive(Clone, Copy, Default)]
pub(crate) struct Frame(Option<DAffine2>);

impl Frame {
    /// As [`Places::frame`].
    pub fn of(world: &World, entity: Entity) -> Result<Self, BadParent> {
        let parent = world.get::<ChildOf>(entity).map(ChildOf::parent);
        parent.map(|parent| to_world(world, parent)).transpose().map(Self)
    }

    #[inline(always)]
    pub fn is_world(self) -> bool {
        self.0.is_none()
    }

    #[inline(always)]
    pub fn to_world(self, local: DVec2) -> DVec2 {
        self.0.map_or(local, |to_world| to_world.transform_point2(local))
    }

    /// Radians that it turns its x axis, anticlockwise.
    #[inline(always)]
    pub fn angle(self) -> f64 {
        self.0.map_or(0.0, |to_world| libm::atan2(to_world.x_axis.y, to_world.x_axis.x))
    }

    pub fn affine(self) -> DAffine2 {
        self.0.unwrap_or_default()
    }

    #[inline(always)]
    pub fn to_local(self, world: DVec2) -> DVec2 {
        self.0.map_or(world, |to_world| to_world.inverse().transform_point2(world))
    }
}

/// Turns a unit normal so that it stays square to a surface that is stretched or mirrored.
pub(crate) fn turn_normal(placement: &DAffine2, normal: DVec2) -> DVec2 {
    let handedness = placement.matrix2.determinant().signum();
    (-placement.transform_vector2(normal.perp()).perp() * handedness).normalize_or(normal)
}
