//! Shapes, boxes, sweeps, a grid and a tree. None of them knows of a ball.

mod bounds;
mod grid;
mod shape;
pub(crate) mod sweep;
mod tree;

pub(crate) use bounds::Bounds;
pub(crate) use grid::Grid;
pub(crate) use shape::Nearest;
pub use shape::WallShape;
pub(crate) use tree::{Capsule, Slab, Tree};
