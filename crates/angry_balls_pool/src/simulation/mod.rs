//! The table as entities, and shots played on it or on a copy of it.

mod pocket;
mod record;
mod setup;
mod simulator;

pub use pocket::{POCKETS, PoolPlugin};
pub use record::{Event, Record, Recorder, Sighting};
pub use setup::{Pieces, TICK_HZ};
pub use simulator::Simulator;
