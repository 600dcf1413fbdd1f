//! Plays sounds through the page.

use super::page;
use crate::common::Failure;

pub struct Speaker {
    pub samples_a_second: u32,
}

impl Speaker {
    pub fn open() -> Result<Self, Failure> {
        Ok(Self { samples_a_second: 44_100 })
    }

    /// The browser moves the sound to a new device itself.
    pub fn is_stale(&self) -> bool {
        false
    }

    pub fn play(&self, samples: Vec<f32>) {
        page::play_sound(&samples, self.samples_a_second);
    }
}
