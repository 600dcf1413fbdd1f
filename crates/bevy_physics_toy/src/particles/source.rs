//! Where a source of particles is in the world, given its entity's `Transform` and parents.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    math::{Affine3A, DAffine2, DMat2},
    prelude::*,
};

/// Deeper hierarchies are taken to be loops.
pub(crate) const MOST_ANCESTORS: usize = 256;

/// From an entity's own space to the world. It is not finite under a loop of parents.
#[derive(Clone, Copy)]
pub(crate) struct Space(DAffine2);

/// Works out [`Space`]s afresh, since `GlobalTransform` lags a frame behind. Any entity may be a
/// parent, a ball too.
#[derive(SystemParam)]
pub(crate) struct Spaces<'w, 's> {
    links: Query<'w, 's, (Option<&'static Transform>, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl Spaces<'_, '_> {
    pub fn of(&self, entity: Entity) -> Space {
        Space::climb(entity, |entity| self.links.get(entity).unwrap_or_default())
    }
}

impl Space {
    #[cfg(feature = "scene")]
    pub fn of(world: &World, entity: Entity) -> Self {
        Self::climb(entity, |entity| (world.get(entity), world.get(entity)))
    }

    fn climb<'a>(
        mut entity: Entity,
        link: impl Fn(Entity) -> (Option<&'a Transform>, Option<&'a ChildOf>),
    ) -> Self {
        let mut to_world = Affine3A::IDENTITY;
        for _ in 0..MOST_ANCESTORS {
            let (transform, child_of) = link(entity);
            if let Some(transform) = transform {
                to_world = transform.compute_affine() * to_world;
            }
            let Some(child_of) = child_of else {
                let [x, y, origin] = [to_world.x_axis, to_world.y_axis, to_world.translation]
                    .map(|column| column.truncate().as_dvec2());
                return Self(DAffine2::from_cols(x, y, origin));
            };
            entity = child_of.parent();
        }
        Self(DAffine2::NAN)
    }

    pub fn point(self, local: Vec2) -> Vec2 {
        self.0.transform_point2(local.into()).as_vec2()
    }

    /// It is turned and mirrored, but keeps its speed.
    pub fn velocity(self, local: Vec2) -> Vec2 {
        let local = local.as_dvec2();
        (self.0.transform_vector2(local).normalize_or(local.normalize_or_zero()) * local.length())
            .as_vec2()
    }

    /// The size of the upright box round a box of this size.
    pub fn size(self, local: Vec2) -> Vec2 {
        (self.0.matrix2.abs() * local.abs().as_dvec2()).as_vec2()
    }

    /// The same for a box of velocities, which no scale changes.
    pub fn spread(self, local: Vec2) -> Vec2 {
        let DMat2 { x_axis, y_axis } = self.0.matrix2;
        let turn = DMat2::from_cols(x_axis.normalize_or_zero(), y_axis.normalize_or_zero());
        Self(DAffine2::from_mat2(turn)).size(local)
    }

    /// The most that it stretches either axis.
    #[cfg(feature = "draw")]
    pub fn scale(self) -> f32 {
        self.0.matrix2.x_axis.length().max(self.0.matrix2.y_axis.length()) as f32
    }
}
