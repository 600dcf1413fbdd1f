//! Pairs that are near or touch, and what a step reports of them.

mod ledger;
mod overlap;
mod pair;
mod pairs;
mod peak;
mod proximity;
mod report;
mod spring;

pub use ledger::Contact;
pub(crate) use ledger::Ledger;
pub(crate) use overlap::{CLEARANCE, Overlap, Overlaps, return_from_beyond};
pub(crate) use pair::{Pair, Touched, WallPair};
pub(crate) use pairs::{Pairs, PartPairs};
pub use peak::Peak;
pub(crate) use proximity::{LOADED_LEEWAY, Limits, PARTING_GAP, Proximity, widest_near_gap};
pub use report::{Impact, Report};
pub(crate) use spring::{CALM_LEVEL, RESTING_LEVEL, Spring};
