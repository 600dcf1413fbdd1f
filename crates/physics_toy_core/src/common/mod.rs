//! What every part of the solver needs: names, faults, time, lanes and threads.

mod fault;
mod id;
mod lanes;
mod setters;
pub(crate) mod spare;
mod threads;
mod timing;

pub use fault::Fault;
pub use id::Id;
pub use lanes::LaneWidth;
pub(crate) use lanes::{LANES, larger, larger_lanes, pair_up, smaller, smaller_lanes, unpair};
pub use threads::Fork;
pub(crate) use threads::{Threads, part_size};
pub(crate) use timing::Timing;
