//! Balls and walls: what they are made of, what acts on them, and where they are stored.

mod ball;
mod body;
mod forces;
mod layers;
mod motion;
mod paths;
pub mod rooms;
mod sphere;
pub(crate) mod store;
mod surface;
mod wall;
mod wall_set;

pub use ball::{Ball, Moved};
pub(crate) use body::Body;
pub use forces::Forces;
pub use layers::Layers;
pub(crate) use motion::{Meeting, Motion, RIM_RESPONSE, SLIP_MASS_SHARE};
pub(crate) use paths::{Path, Paths};
pub use sphere::Sphere;
pub(crate) use sphere::Spheres;
pub(crate) use store::BodyStore;
pub use surface::{CombineRule, Surface};
pub(crate) use wall::DEEPEST_IN_WALL;
pub use wall::{Wall, WallMotion};
pub(crate) use wall_set::Boundary;
pub use wall_set::WallSet;
