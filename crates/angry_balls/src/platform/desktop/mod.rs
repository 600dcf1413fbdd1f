//! A desktop's files, clock, speaker and network.

pub mod saves;
#[cfg(has_sound)]
pub mod speaker;

use crate::common::Failure;
use angry_balls_online::Site;
pub use angry_balls_online::dial;
use bevy_egui::egui;
use std::time::SystemTime;

pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as u64)
}

/// Bytes that nobody can guess.
pub fn secret_bytes<const COUNT: usize>() -> Result<[u8; COUNT], Failure> {
    let mut bytes = [0; COUNT];
    getrandom::fill(&mut bytes).map_err(|error| format!("cannot draw a secret: {error}"))?;
    Ok(bytes)
}

/// Only a page has one.
pub fn own_site() -> Option<Site> {
    None
}

pub fn copy_link(context: &egui::Context, link: &str) {
    context.copy_text(link.to_owned());
}
