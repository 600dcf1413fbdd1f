//! The page round the game, its storage, its speaker and its network.

pub mod page;
pub mod saves;
mod socket;
pub mod speaker;

use crate::common::Failure;
use angry_balls_online::Site;
use bevy_egui::egui;
pub use socket::dial;

pub fn fresh_seed() -> u64 {
    (page::random() * u64::MAX as f64) as u64
}

/// Bytes that nobody can guess.
pub fn secret_bytes<const COUNT: usize>() -> Result<[u8; COUNT], Failure> {
    Ok(page::secret_bytes(COUNT).try_into().map_err(|_| "cannot draw a secret")?)
}

/// Where the page came from.
pub fn own_site() -> Option<Site> {
    Site::parse(&page::site()).ok()
}

pub fn copy_link(_: &egui::Context, link: &str) {
    page::share(link, "link");
}
