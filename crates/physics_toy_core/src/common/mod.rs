//! What every part of the solver needs: names, faults, time, lanes and threads.

mod division;
mod fault;
mod id;
mod lanes;
mod setters;
pub(crate) mod spare;
mod threads;
mod timing;
mod union_find;

pub(crate) use division::Division;
pub use fault::Fault;
pub use id::Id;
pub use lanes::LaneWidth;
pub(crate) use lanes::{
    LANES, each, larger, larger_lanes, pair_up, smaller, smaller_lanes, unpair,
};
pub use threads::{Spawn, Threads};
pub(crate) use timing::{LEVELS, Level, Substep, Timeline};
pub(crate) use union_find::UnionFind;
