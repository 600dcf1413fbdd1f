//! Balls, blocks and walls: what they are made of, what acts on them, and where they are stored.

mod ball;
mod body;
mod cloth;
mod cushion;
mod forces;
mod frame;
mod layers;
mod motion;
mod paths;
pub mod rooms;
mod sphere;
mod store;
mod surface;
mod wall;
mod wall_set;

pub use ball::{Ball, BallState};
pub(crate) use body::{Body, Details, Support, Surroundings};
pub use cloth::Cloth;
pub use cushion::Cushioning;
pub(crate) use cushion::Nose;
pub use forces::Forces;
pub(crate) use frame::Frame;
pub use frame::Torque;
pub use layers::Layers;
pub(crate) use motion::{Meeting, Motion};
pub(crate) use paths::{Path, Paths};
pub use sphere::Sphere;
pub use store::BallHandle;
pub(crate) use store::{BODIES_A_THREAD, Bodies, Location, VACANT};
pub use surface::{CombineRule, Surface};
pub(crate) use wall::DEEPEST_IN_WALL;
pub use wall::{Wall, WallMotion};
pub(crate) use wall_set::Boundary;
pub use wall_set::WallSet;
