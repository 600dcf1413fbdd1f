//! What a behaviour needs to know of a body, whether that is a ball or a block.

use super::{Ball, Block, Mass, block::Form, body::INERTIA};
use bevy::{ecs::query::QueryData, prelude::*};
use physics_toy_core::BlockShape;
use std::f64::consts::PI;

/// Query data that finds every ball and block, and tells how large and massive each is. All is NaN for
/// a block whose shape is impossible.
#[derive(QueryData)]
pub struct Bulk {
    shape: AnyOf<(&'static Ball, (&'static Block, &'static Form))>,
    mass: Option<&'static Mass>,
}

impl BulkItem<'_, '_> {
    /// A block's.
    #[inline(always)]
    pub(crate) fn shape(&self) -> Option<&BlockShape> {
        self.shape.1.filter(|_| self.shape.0.is_none())?.1.shape().ok().map(AsRef::as_ref)
    }

    #[inline(always)]
    fn either(
        &self,
        of_ball: impl FnOnce(f64) -> f64,
        of_block: impl FnOnce(&BlockShape) -> f64,
    ) -> f64 {
        match self.shape.0 {
            Some(ball) => of_ball(ball.radius.into()),
            None => self.shape().map_or(f64::NAN, of_block),
        }
    }

    /// That of its outline.
    #[inline]
    pub fn area(&self) -> f64 {
        self.either(|radius| PI * radius * radius, BlockShape::area)
    }

    /// Its [`Mass`] if it has one, and otherwise its area.
    #[inline]
    pub fn mass(&self) -> f64 {
        self.mass.map_or_else(|| self.area(), |mass| mass.0.into())
    }

    /// Its moment of inertia about its centre of mass.
    pub fn inertia(&self) -> f64 {
        self.mass() * self.either(|radius| INERTIA * radius * radius, BlockShape::gyration_squared)
    }

    /// A ball's radius, or about half a block's thickness.
    #[inline]
    pub fn size(&self) -> f64 {
        self.either(|radius| radius, BlockShape::size)
    }

    /// How far its furthest point is from its centre of mass.
    #[inline]
    pub fn reach(&self) -> f64 {
        self.either(|radius| radius, BlockShape::reach)
    }
}
