//! The table as entities, and shots played on it or on a copy of it.

mod record;
mod setup;
mod simulator;

pub use record::{Event, Record, Recorder, Sighting};
pub use setup::{Pieces, PoolPlugin, TICK_HZ};
pub(crate) use simulator::Pace;
pub use simulator::{Balls, Contact, Simulator};
