//! A game as text, and the checks on whatever is read back.

use crate::{BALLS, CUE_BALL, Game, Kind, RADIUS};
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

/// The version of saved games that this release writes, and the newest that it reads.
const VERSION: u32 = 1;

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

    pub(crate) fn version(found: impl std::fmt::Display, known: u32) -> Self {
        Self(format!("it has version {found:.20}, but this release reads version {known}"))
    }
}

#[derive(Serialize, Deserialize)]
struct SavedGame<G> {
    version: u32,
    game: G,
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<SavedGame<T>, FormatError> {
    ron::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let cause = match error.code {
            ron::Error::Eof => "it ends too soon".to_owned(),
            code => code.to_string(),
        };
        let line = error.span.end.line;
        FormatError(format!("it is damaged, or not a saved game (line {line}: {cause:.200})"))
    })
}

impl Game {
    /// The game as [`Self::save`] writes it. It fails if that text would not load.
    pub fn to_ron(&self) -> Result<String, FormatError> {
        self.check().map_err(FormatError)?;
        ron::ser::to_string_pretty(&SavedGame { version: VERSION, game: self }, Default::default())
            .map_err(FormatError::damaged)
    }

    /// Reads what [`Self::to_ron`] wrote.
    pub fn from_ron(text: &str) -> Result<Self, FormatError> {
        if text.len() > LARGEST {
            return Err(FormatError("it is too long to be a saved game".into()));
        }
        let SavedGame { version, game: IgnoredAny } = parse(text)?;
        if version != VERSION {
            return Err(FormatError::version(version, VERSION));
        }
        let SavedGame::<Self> { game, .. } = parse(text)?;
        game.check().map_err(FormatError::damaged)?;
        Ok(game)
    }

    /// Finds what no game could have come to.
    pub(crate) fn check(&self) -> Result<(), String> {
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
