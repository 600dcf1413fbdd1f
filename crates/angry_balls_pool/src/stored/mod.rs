//! Games and shots as text, in every version that a release has written.
//!
//! Each version has a module of its own, with its own records and checks, so that [`Game`] and the
//! table can change without changing what old text means. To change the format, add a module, add
//! it to the list of readers, and write with it. Each thing is written in the oldest version that
//! holds it, so that as many releases as possible can read it.

mod link;
mod moves;
mod save;
mod shared;
mod v1;
mod v2;
mod v3;

use crate::{rules::Game, table::Hand};
pub use link::Link;
use physics_toy_files::{Mistake, decode, skim, too_large, version_index};
pub use save::SaveError;
use serde::de::DeserializeOwned;
pub use shared::{SharedShot, Stops};

type Reader<T> = fn(&str) -> Result<T, FormatError>;

/// Each list has a reader for each version, oldest first.
const SAVED_GAMES: [Reader<Game>; 2] = [v1::read_saved_game, v3::read_saved_game];
const LINKS: [Reader<SharedShot>; 3] = [v1::read_shot, v2::read_shot, v3::read_shot];

/// Text that is longer than this, in bytes, is something else.
pub(crate) const LARGEST: usize = 1 << 16;

/// What is wrong with a saved game or a link, in words for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(pub(crate) String);

impl FormatError {
    pub(crate) fn damaged(problem: impl std::fmt::Display) -> Self {
        Self(format!("it is damaged: {:.200}", problem.to_string()))
    }
}

/// Text that names no version has version 1.
fn reader<T>(readers: &[Reader<T>], version: Option<u64>) -> Result<Reader<T>, FormatError> {
    let index = version_index(version, readers.len());
    Ok(readers[index.map_err(|problem| FormatError(format!("it {problem}")))?])
}

/// What a link carries, and its version.
fn write_shot(shared: &SharedShot) -> Result<(String, u32), ron::Error> {
    let Some(shot) = v1::StoredShot::new(&shared.game, &shared.shot) else {
        return Ok((ron::to_string(&v3::StoredShot::new(shared))?, 3));
    };
    Ok(match &shared.stops {
        None => (ron::to_string(&shot)?, 1),
        Some(stops) => (ron::to_string(&v2::StoredShot { shot, stops: stops.0.clone() })?, 2),
    })
}

impl Game {
    /// The game as [`Self::save`] writes it. It fails if that text would not load.
    pub fn to_ron(&self) -> Result<String, FormatError> {
        let text = match v1::SavedGame::new(self) {
            Some(saved) => ron::ser::to_string_pretty(&saved, Default::default()),
            None => ron::ser::to_string_pretty(
                &v3::SavedGame::new(self).map_err(FormatError)?,
                Default::default(),
            ),
        };
        text.map_err(FormatError::damaged)
    }

    /// Reads what [`Self::to_ron`] wrote, in this release or any earlier one.
    pub fn from_ron(text: &str) -> Result<Self, FormatError> {
        if text.len() > LARGEST {
            return Err(FormatError(too_large(LARGEST as u64)));
        }
        let text = decode(text.as_bytes());
        let mut game = reader(&SAVED_GAMES, skim::version(&text))?(&text)?;
        game.fit_to_table();
        Ok(game)
    }

    /// Moves a ball that was stored where today's table has a cushion or a hole, or deep inside
    /// one of today's balls, to the nearest free place. All others keep every bit.
    fn fit_to_table(&mut self) {
        for (number, centre) in self.layout.iter() {
            let mut others = self.layout.iter().filter(|&(other, _)| other != number);
            let is_inside_another =
                others.any(|(_, other)| other.distance(centre) <= 1.5 * self.table.radius());
            if is_inside_another || !self.table.holds(centre) {
                self.layout.place(number, centre, self.table, Hand::Anywhere);
            }
        }
    }
}

/// `what` is the kind of text, such as "a saved game".
fn parse<T: DeserializeOwned>(text: &str, what: &str) -> Result<T, FormatError> {
    ron::from_str(text).map_err(|error| {
        let Mistake { line, field, problem } = Mistake::new(error, text, what);
        let field = if field.is_empty() { field } else { format!("{field:.100}: ") };
        FormatError(format!("it is damaged, or not {what} (line {line}: {field}{problem:.300})"))
    })
}
