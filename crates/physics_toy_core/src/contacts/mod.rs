//! Pairs that are near or touch, and what a step reports of them.

mod hook;
mod ledger;
mod overlap;
mod pair;
mod pairs;
mod peak;
mod proximity;
mod report;
mod shape_pair;
mod shapes;
mod spring;

pub use hook::{Hook, PendingContact};
pub use ledger::Contact;
pub(crate) use ledger::Ledger;
pub(crate) use overlap::{CLEARANCE, Overlap, Overlaps, return_from_beyond};
pub(crate) use pair::{Pair, Touched, WallPair};
pub(crate) use pairs::{Brief, Pairs, PartPairs, ShapePairs};
pub use peak::Peak;
pub(crate) use proximity::{LOADED_LEEWAY, Limits, PARTING_GAP, Proximity, widest_near_gap};
pub use report::{Breakage, Impact, Report};
pub use shape_pair::{Bearing, Mooring, RestingManifold};
pub(crate) use shape_pair::{ITERATED_SOFTNESS, PartContact, STIRRING_TRAVEL, Seat, ShapePair};
pub(crate) use shapes::manifold_at;
pub(crate) use shapes::{Ends, Other, Shapes, Solid, Stage, Terms};
pub(crate) use spring::{CALM_LEVEL, RESTING_LEVEL, STILL_LEVEL, Spring, is_calm};
