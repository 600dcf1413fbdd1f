//! The page round the game, its storage and its speaker.

pub mod page;
pub mod saves;
pub mod speaker;

pub fn fresh_seed() -> u64 {
    (page::random() * u64::MAX as f64) as u64
}
