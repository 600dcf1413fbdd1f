//! Best scores by name, which are kept from one run to the next.

use crate::{common::Failure, platform::Note};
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
    /// By the name of the level or the drill. One that this release lacks is kept too.
    levels: BTreeMap<String, Best>,
}

/// By default, they last only as long as the program runs.
#[derive(Default)]
pub struct Bests {
    levels: BTreeMap<String, Best>,
    note: Option<Box<dyn Note>>,
}

impl Bests {
    /// A note that cannot be read is never written over. The player is told at the next win.
    pub fn kept_in(note: impl Note + 'static) -> Self {
        let mut bests = Self { levels: BTreeMap::new(), note: Some(Box::new(note)) };
        let _ = bests.take_in_stored();
        bests
    }

    pub fn get(&self, name: &str) -> Option<Best> {
        self.levels.get(name).copied()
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

    pub fn add(&mut self, name: String, won: Best) -> Result<(), Failure> {
        self.merge(name, won);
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
