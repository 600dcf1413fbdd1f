//! What every folder needs: names, and the files that are built in.

pub mod choices;
pub mod headless;
pub mod pictures;
pub mod scenes;

/// Its text is shown to the user as it is.
pub type Failure = Box<dyn std::error::Error>;
