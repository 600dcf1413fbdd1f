//! A desktop's files, clock and speaker.

pub mod saves;
#[cfg(has_sound)]
pub mod speaker;

use std::time::SystemTime;

pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as u64)
}
