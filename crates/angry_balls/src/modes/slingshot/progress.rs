//! The best that the player has done in each level, which is kept from one run to the next.

use super::{
    levels::Course,
    round::{Outcome, Round},
};
use crate::{
    common::{
        Failure,
        scenes::{LEVELS, level_name},
    },
    platform::Note,
    shell::{
        bests::{Best, Bests},
        notice,
    },
};
use bevy::prelude::*;

/// By default, it lasts only as long as the program runs.
#[derive(Resource, Default)]
pub struct Progress(Bests);

impl Progress {
    pub fn kept_in(note: impl Note + 'static) -> Self {
        Self(Bests::kept_in(note))
    }

    pub(super) fn best(&self, level: usize) -> Option<Best> {
        self.0.get(&level_name(level))
    }

    pub(super) fn first_to_win(&self) -> usize {
        (0..LEVELS.len()).find(|&level| self.best(level).is_none()).unwrap_or(0)
    }

    /// A link leads to any level, but the list only to these.
    pub(super) fn is_open(&self, level: usize) -> bool {
        level == 0 || self.best(level).or(self.best(level - 1)).is_some()
    }

    pub(super) fn add(&mut self, level: usize, won: Best) -> Result<(), Failure> {
        self.0.add(level_name(level), won)
    }
}

pub fn record(world: &mut World, mut was_won: Local<bool>) {
    let &Round { score, outcome, .. } = world.resource();
    let stars = match outcome {
        Some(Outcome::Won { stars }) => Some(stars),
        _ => None,
    };
    if !std::mem::replace(&mut *was_won, stars.is_some())
        && let Some((stars, level)) = stars.zip(world.resource::<Course>().level)
        && let Err(failure) = world.resource_mut::<Progress>().add(level, Best { score, stars })
    {
        notice::post(world, Err(failure));
    }
}
