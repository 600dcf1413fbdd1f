//! The things of a set-up, and what can be done to them. It knows nothing of undoing or of the pointer.

pub mod arrange;
pub mod copies;
pub mod make;
pub mod properties;
pub mod things;
