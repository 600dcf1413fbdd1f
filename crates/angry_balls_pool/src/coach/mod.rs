//! The coach: what a shot may get wrong, why one missed, and drills.

mod drill_list;
mod drills;
mod misses;
mod window;

pub use drill_list::DRILLS;
pub use drills::{Drill, Goal};
pub use misses::Miss;
pub use window::PotWindow;
