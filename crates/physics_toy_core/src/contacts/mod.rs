//! Pairs that are near or touch, and what a step reports of them.

mod ends;
mod hook;
mod ledger;
mod overlap;
mod pair;
mod pairs;
mod peak;
mod proximity;
mod report;
mod shape_pair;
mod shape_pairs;
mod shapes;
mod spring;
mod terms;

pub(crate) use ends::Ends;
pub use hook::{Hook, PendingContact};
pub use ledger::Contact;
pub(crate) use ledger::Ledger;
pub(crate) use overlap::{CLEARANCE, Overlap, Overlaps, return_from_beyond};
pub(crate) use pair::{Pair, Touched, WallPair};
pub(crate) use pairs::{Pairs, PartPairs};
pub use peak::Peak;
pub(crate) use proximity::{LOADED_LEEWAY, Limits, PARTING_GAP, Proximity, widest_near_gap};
pub use report::{Breakage, Impact, Report};
pub use shape_pair::{Bearing, Mooring, RestingManifold};
pub(crate) use shape_pair::{ITERATED_SOFTNESS, PartContact, STIRRING_TRAVEL, Seat, ShapePair};
pub(crate) use shape_pairs::{Brief, Quiet, ShapePairs, Weigher};
pub(crate) use shapes::{Other, Shapes, Solid, Stage, manifold_at};
pub(crate) use spring::{CALM_LEVEL, RESTING_LEVEL, STILL_LEVEL, Spring, is_calm};
pub(crate) use terms::Terms;
