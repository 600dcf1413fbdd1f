//! All that differs between a desktop and a browser. Each offers random numbers, a speaker, a
//! socket, a clipboard, and a place for saved games and progress.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod store;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
pub use store::{Note, Store};
