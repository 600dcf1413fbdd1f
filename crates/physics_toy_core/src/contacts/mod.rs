//! Pairs that are near or touch, and what a step reports of them.

pub(crate) mod overlap;
mod pair;
mod proximity;
mod report;
mod touches;

pub(crate) use overlap::{CLEARANCE, Overlaps, return_from_beyond};
pub(crate) use pair::{NO_SLOT, Pair};
pub(crate) use proximity::{PARTING_GAP, Proximity, resting_gap, widest_near_gap};
pub use report::{Impact, Report};
pub use touches::Touch;
pub(crate) use touches::Touches;
