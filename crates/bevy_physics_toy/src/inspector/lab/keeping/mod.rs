//! Where an experiment goes: onto the shelf as it is made, and out as a link, a table or a picture.

#[cfg(target_family = "wasm")]
#[path = "browser.rs"]
pub mod platform;
#[cfg(not(target_family = "wasm"))]
#[path = "desktop.rs"]
pub mod platform;

pub mod draft;
pub mod export;
mod shelf;

use bevy::{prelude::*, window::ExitSystems};
pub use shelf::Shelf;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, draft::keep.after(ExitSystems).run_if(resource_exists::<super::Lab>));
}
