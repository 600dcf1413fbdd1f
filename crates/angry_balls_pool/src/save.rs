//! A game in a file.

use crate::{BALLS, CUE_BALL, Game, Kind, RADIUS};
use serde::{Deserialize, Serialize};
use std::{
    error::Error,
    fs::{self, File},
    io::{Read, Write},
    path::{Path, PathBuf},
};

/// The version that this release writes, and the newest that it reads.
const VERSION: u32 = 1;

/// A file that is longer than this, in bytes, is something else.
const LARGEST: u64 = 1 << 16;

/// Why a game could not be saved or resumed. The file is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot {action} {}: {problem}", path.display())]
pub struct SaveError {
    action: &'static str,
    path: PathBuf,
    problem: String,
}

#[derive(Serialize, Deserialize)]
struct SavedGame<G> {
    version: u32,
    game: G,
}

type Outcome<T> = Result<T, Box<dyn Error>>;

impl Game {
    /// Writes the game, and never leaves a file half written. It replaces only a sound saved game.
    pub fn save(&self, path: &Path) -> Result<(), SaveError> {
        self.write(path).map_err(|problem| SaveError {
            action: "save to",
            path: path.into(),
            problem: problem.to_string(),
        })
    }

    /// Reads a saved game.
    pub fn load(path: &Path) -> Result<Self, SaveError> {
        Self::read(path).map_err(|problem| SaveError {
            action: "resume",
            path: path.into(),
            problem: problem.to_string(),
        })
    }

    fn write(&self, path: &Path) -> Outcome<()> {
        self.check()?;
        if path.exists() {
            Self::read(path).map_err(|problem| {
                format!("{problem}. It is left as it is; choose another name")
            })?;
        }
        // Through a link, so that the link survives.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().ok_or("it is not a file's name")?;
        fs::create_dir_all(folder)?;
        let text = ron::ser::to_string_pretty(
            &SavedGame { version: VERSION, game: self },
            Default::default(),
        )?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    }

    fn read(path: &Path) -> Outcome<Self> {
        let about = fs::metadata(path)?;
        if !about.is_file() || about.len() > LARGEST {
            return Err("it is not a saved game".into());
        }
        let mut text = String::new();
        File::open(path)?.take(LARGEST).read_to_string(&mut text)?;
        let text = text.trim_start_matches('\u{feff}');
        let damaged = |error: ron::error::SpannedError| {
            let cause = if error.code == ron::Error::Eof {
                "it ends too soon".to_owned()
            } else {
                error.code.to_string()
            };
            format!(
                "it is damaged, or not a saved game (line {}: {:.200})",
                error.span.end.line, cause
            )
        };
        let SavedGame { version, game: serde::de::IgnoredAny } =
            ron::from_str(text).map_err(damaged)?;
        if version != VERSION {
            return Err(format!(
                "it has version {version}, but this release reads version {VERSION}"
            )
            .into());
        }
        let SavedGame::<Self> { game, .. } = ron::from_str(text).map_err(damaged)?;
        game.check().map_err(|problem| format!("it is damaged: {problem}"))?;
        Ok(game)
    }

    /// Finds what no game could have come to.
    fn check(&self) -> Result<(), String> {
        let require = |holds: bool, problem: String| if holds { Ok(()) } else { Err(problem) };
        let standing = &self.standing;
        require(
            standing.turn < 2 && standing.winner.is_none_or(|winner| winner < 2),
            "there are only two players".into(),
        )?;
        require(
            standing.fouls.iter().all(|&fouls| fouls <= 3),
            "no player can have so many fouls".into(),
        )?;
        require(
            standing.groups.is_none_or(|[first, second]| first != second),
            "both players have one group".into(),
        )?;
        require(self.layout[CUE_BALL].is_some(), "the cue ball is missing".into())?;
        let (count, decider) = if self.kind == Kind::NineBall { (10, 9) } else { (BALLS as u8, 8) };
        let is_over = self.kind == Kind::Practice || standing.winner.is_some();
        require(
            is_over || self.layout[decider].is_some(),
            format!("the {decider} is down, but no one has won"),
        )?;

        let mut all: Vec<_> =
            self.layout.iter().map(|(number, _)| number).chain(self.tray.iter().copied()).collect();
        all.sort_unstable();
        require(
            all.into_iter().eq(0..count),
            "each ball must be on the table or in the tray, once".into(),
        )?;
        self.layout.iter().try_for_each(|(number, centre)| {
            require(self.table.holds(centre), format!("ball {number} is off the table"))?;
            let is_clear = self
                .layout
                .iter()
                .all(|(other, at)| other == number || at.distance(centre) > 1.5 * RADIUS);
            require(is_clear, format!("ball {number} is inside another"))
        })
    }
}
