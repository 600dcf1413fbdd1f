//! Carries a source's position, velocity and spread from its entity's space to the world.

use crate::components::frames::Places;
use bevy::{
    math::{DAffine2, DMat2},
    prelude::*,
};

/// From an entity's own space to another. Unlike a wall's, it may be flat.
#[derive(Clone, Copy)]
pub(crate) struct Space(DAffine2);

impl Space {
    #[cfg(feature = "scene")]
    pub fn new(placement: DAffine2) -> Self {
        Self(placement)
    }

    /// To the world. It is not finite under a loop of parents.
    pub fn of(entity: Entity, places: &Places) -> Self {
        Self(places.placement(entity).unwrap_or(DAffine2::NAN))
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
