//! What the host has chosen.

use angry_balls_pool::{Game, Kind, Player, Race, Table};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// What the host has chosen. Servers store it, so no name may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    /// The rules.
    pub kind: Kind,
    /// What it is played on.
    pub table: Table,
    /// The points that win a game of three-cushion.
    pub points: u16,
    /// Whether 9-ball has the tournament rack.
    pub tournament_break: bool,
    /// The games that win the match.
    pub race_to: u8,
    /// The seat that breaks first. The host's is 0.
    pub breaker: usize,
    /// Whether the guide, hints and the pot window may be used.
    pub allows_help: bool,
    /// The seconds that a player has for each shot.
    pub shot_clock: Option<u16>,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            kind: Kind::EightBall,
            table: Table::SevenFoot,
            points: 10,
            tournament_break: false,
            race_to: 1,
            breaker: 0,
            allows_help: true,
            shot_clock: None,
        }
    }
}

impl Terms {
    /// The shortest and the longest shot clock, in seconds.
    pub const CLOCKS: RangeInclusive<u16> = 1..=600;

    /// The first game, racked from a seed. It fails if no two players could agree on these terms.
    pub fn first_game(&self, seed: u64) -> Result<Game, &'static str> {
        let checks = [
            (self.kind != Kind::Practice, "practice is for one player"),
            (self.kind.tables().contains(&self.table), "that game is not played on that table"),
            (self.points > 0, "a game needs at least 1 point"),
            ((1..=Race::LONGEST).contains(&self.race_to), "a race is to between 1 and 25 games"),
            (self.breaker < 2, "there are only two players"),
            (
                self.shot_clock.is_none_or(|seconds| Self::CLOCKS.contains(&seconds)),
                "a shot clock has between 1 and 600 seconds",
            ),
        ];
        if let Some((_, problem)) = checks.into_iter().find(|(is_met, _)| !is_met) {
            return Err(problem);
        }
        let mut game = Game::new(self.kind, self.table, [Player::Human; 2], seed);
        game.options.points = self.points;
        game.options.tournament_break = self.tournament_break;
        game.race.to = self.race_to;
        game.rack(self.breaker);
        Ok(game)
    }
}
