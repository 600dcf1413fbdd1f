//! Islands: sets of balls that pairs link. Each takes its own number of substeps, and sleeps whole.

mod fingerprint;
mod grouping;
mod loads;
mod shape_loads;
mod sleep;
mod stale;
mod stillness;
mod substeps;

pub use sleep::Rest;
pub(crate) use sleep::Sleep;
pub(crate) use stillness::Stillness;
pub(crate) use substeps::{Islands, Plan};
