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
    shell::notice,
};
use bevy::prelude::*;
use physics_toy_files::{skim, version_index};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Best {
    pub score: u32,
    pub stars: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u32,
    /// By the level's name. One that this release lacks is kept too.
    levels: BTreeMap<String, Best>,
}

/// By default, it lasts only as long as the program runs.
#[derive(Resource, Default)]
pub struct Progress {
    levels: BTreeMap<String, Best>,
    note: Option<Box<dyn Note>>,
}

impl Progress {
    /// A note that cannot be read is never written over. The player is told at the next win.
    pub fn kept_in(note: impl Note + 'static) -> Self {
        let mut progress = Self { levels: default(), note: Some(Box::new(note)) };
        let _ = progress.take_in_stored();
        progress
    }

    pub(super) fn best(&self, level: usize) -> Option<Best> {
        self.levels.get(&level_name(level)).copied()
    }

    pub(super) fn first_to_win(&self) -> usize {
        (0..LEVELS.len()).find(|&level| self.best(level).is_none()).unwrap_or(0)
    }

    /// A link leads to any level, but the list only to these.
    pub(super) fn is_open(&self, level: usize) -> bool {
        level == 0 || self.best(level).or(self.best(level - 1)).is_some()
    }

    fn merge(&mut self, name: String, Best { score, stars }: Best) {
        let best = self.levels.entry(name).or_default();
        *best = Best { score: best.score.max(score), stars: best.stars.max(stars).min(3) };
    }

    /// Another window may have won something too.
    fn take_in_stored(&mut self) -> Result<(), Failure> {
        let Some(text) = self.note.as_ref().map(|note| note.read()).transpose()?.flatten() else {
            return Ok(());
        };
        if text.trim().is_empty() {
            return Ok(());
        }
        version_index(skim::version(&text), VERSION as usize)
            .map_err(|problem| format!("it {problem}"))?;
        ron::from_str::<Stored>(&text)?
            .levels
            .into_iter()
            .for_each(|(name, best)| self.merge(name, best));
        Ok(())
    }

    pub(super) fn add(&mut self, level: usize, won: Best) -> Result<(), Failure> {
        self.merge(level_name(level), won);
        let outcome = self.take_in_stored().and_then(|()| {
            let stored = Stored { version: VERSION, levels: self.levels.clone() };
            let text =
                ron::ser::to_string_pretty(&stored, ron::ser::PrettyConfig::new().depth_limit(2))?;
            self.note.as_mut().map_or(Ok(()), |note| note.write(&text))
        });
        let place = self.note.as_ref().map(|note| note.place()).unwrap_or_default();
        outcome.map_err(|problem| format!("cannot keep your progress in {place}: {problem}").into())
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
