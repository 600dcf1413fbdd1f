//! What scenes, saved games and the command line share in reading and writing a user's files.
//!
//! It serves `bevy_physics_toy` and Angry Balls, and may change in any release. Each error is a
//! phrase for the user, which reads well after a file's name and a colon.

#[cfg(feature = "files")]
mod csv;
#[cfg(feature = "files")]
pub mod link;
#[cfg(feature = "files")]
mod mistake;
mod names;
#[cfg(feature = "files")]
mod paths;
#[cfg(feature = "files")]
mod read;
#[cfg(feature = "files")]
pub mod skim;
#[cfg(feature = "files")]
mod version;
#[cfg(feature = "files")]
mod write;

pub use names::unknown_name;
#[cfg(feature = "files")]
pub use {
    csv::csv_text,
    mistake::Mistake,
    paths::{expand_home, typed_path},
    read::{NOT_TEXT, cause, decode, read_at_most, too_large},
    version::version_index,
    write::{make_private_folder, write_whole},
};
