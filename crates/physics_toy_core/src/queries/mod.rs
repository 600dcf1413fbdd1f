//! Questions about where things are, which change nothing that moves.

mod passing;
pub(crate) mod sensors;
mod survey;

pub(crate) use sensors::Sensors;
pub use survey::{Spot, Survey, Thing};
