//! Shapes, boxes, sweeps and a grid. None of them knows of a ball.

mod bounds;
mod grid;
mod shape;
pub(crate) mod sweep;

pub(crate) use bounds::Bounds;
pub(crate) use grid::Grid;
pub(crate) use shape::Nearest;
pub use shape::WallShape;
