//! What scenes, saved games and the command line share in reading and writing a user's files.
//!
//! It serves `bevy_physics_toy` and Angry Balls, and may change in any release. Each error is a
//! phrase for the user, which reads well after a file's name and a colon.

mod mistake;
mod paths;
mod read;
pub mod skim;
mod version;
mod write;

pub use mistake::{Mistake, UnknownName};
pub use paths::{expand_home, typed_path};
pub use read::{NOT_TEXT, cause, decode, read_at_most, too_large};
pub use version::version_index;
pub use write::write_whole;
