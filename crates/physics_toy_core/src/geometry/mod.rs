//! Shapes, boxes, sweeps, manifolds, a grid and a tree. None of them knows of a body.

mod block_shape;
mod bounds;
mod convex;
mod grid;
mod manifold;
mod outline;
mod placement;
mod shape;
pub(crate) mod sweep;
mod tree;

pub use block_shape::BlockShape;
pub(crate) use bounds::Bounds;
pub use convex::Convex;
pub(crate) use grid::Grid;
pub(crate) use manifold::{Manifold, NO_POINT, Separation};
pub(crate) use placement::{Placement, heading};
pub(crate) use shape::Nearest;
pub use shape::WallShape;
pub(crate) use tree::{Capsule, Slab, Tree};
