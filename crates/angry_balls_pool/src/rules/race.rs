//! A match of several games.

use super::Game;

/// The match that a game is part of. The default is a single game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Race {
    /// The games that win it.
    pub to: u8,
    /// Each player's, before this one.
    pub wins: [u8; 2],
    /// An empty one is left to the screen to fill in.
    pub names: [String; 2],
}

impl Default for Race {
    fn default() -> Self {
        Self { to: 1, wins: [0; 2], names: Default::default() }
    }
}

impl Race {
    /// The longest race, and the most letters in a name.
    pub const LONGEST: u8 = 25;
    /// See [`Self::LONGEST`].
    pub const LONGEST_NAME: usize = 16;

    /// The names are [tidied](Self::tidy).
    pub fn new(to: u8, names: [&str; 2]) -> Self {
        Self { to: to.clamp(1, Self::LONGEST), wins: [0; 2], names: names.map(Self::tidy) }
    }

    /// A name loses the space round it, any letter that does not print, and any beyond the limit.
    pub fn tidy(name: &str) -> String {
        let letters = name
            .chars()
            .filter(|letter| !letter.is_control())
            .skip_while(|letter| letter.is_whitespace());
        String::from_iter(letters.take(Self::LONGEST_NAME)).trim_end().to_owned()
    }
}

impl Game {
    /// The games that each player has won in the race, with this one if it is over.
    pub fn wins(&self) -> [u8; 2] {
        [0, 1].map(|player| {
            self.race.wins[player].saturating_add((self.standing.winner == Some(player)).into())
        })
    }

    /// Who has won the race.
    pub fn race_winner(&self) -> Option<usize> {
        self.standing.winner.filter(|&winner| self.wins()[winner] >= self.race.to)
    }

    /// The next game of the race, in which the other player breaks. Once the race is won, it is the first
    /// of another, and the loser breaks.
    pub fn next(&self, seed: u64) -> Self {
        let is_over = self.race_winner().is_some();
        let race = Race { wins: if is_over { [0; 2] } else { self.wins() }, ..self.race.clone() };
        let mut game = Self {
            race,
            options: self.options,
            ..Self::new(self.kind, self.table, self.players, seed)
        };
        game.rack(1 - self.race_winner().unwrap_or(self.standing.breaker));
        game
    }
}
