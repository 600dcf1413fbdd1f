//! Version 1 of saved games and of the shots in links.
//!
//! Players have stored these records, so no field, name or check here may change. The enums are
//! today's: they may gain variants, but must keep those that they have.

use super::{FormatError, SharedShot, parse};
use crate::{
    rules::{Game, Group, Kind, Level, Offer, Player, Standing},
    table::{Call, Hand, Layout, Shot, Table},
};
use bevy::math::{DVec2, Dir2, Vec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The equipment of version 1, whatever today's is. Lengths are metres.
const BALLS: u8 = 16;
const POCKETS: usize = 6;
const RADIUS: f64 = 0.028575;
const SEVEN_FEET: f64 = 1.9812;
const NINE_FEET: f64 = 2.54;

/// How far past the cushions' noses a ball could hang in a pocket's jaws.
const JAWS: f64 = 0.05;

/// The fastest shot, in metres a second.
const FASTEST: f32 = 16.0;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedGame {
    #[serde(default)]
    version: u32,
    game: StoredGame,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredShot {
    game: StoredGame,
    direction: (f32, f32),
    speed: f32,
    tip: (f32, f32),
    /// A ball and a pocket.
    call: Option<(u8, usize)>,
    push_out: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Game", deny_unknown_fields)]
struct StoredGame {
    kind: Kind,
    table: Table,
    players: [Player; 2],
    seed: u64,
    shots: u32,
    layout: BTreeMap<u8, (f64, f64)>,
    tray: Vec<u8>,
    standing: StoredStanding,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Standing", deny_unknown_fields)]
struct StoredStanding {
    turn: usize,
    is_break: bool,
    hand: Option<Hand>,
    groups: Option<[Group; 2]>,
    fouls: [u8; 2],
    may_push_out: bool,
    may_pass: bool,
    winner: Option<usize>,
}

pub(super) fn read_saved_game(text: &str) -> Result<Game, FormatError> {
    let saved: SavedGame = parse(text, "a saved game")?;
    saved.game.check().map_err(FormatError::damaged)?;
    Ok(saved.game.into_game())
}

pub(super) fn read_shot(text: &str) -> Result<SharedShot, FormatError> {
    parse::<StoredShot>(text, "a shot")?.into_shared()
}

pub(super) fn require(holds: bool, problem: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}

impl SavedGame {
    /// If this version holds the game whole.
    pub fn new(game: &Game) -> Option<Self> {
        Some(Self { version: 1, game: StoredGame::new(game)? })
    }
}

impl StoredShot {
    /// If this version holds the game and the shot whole.
    pub fn new(game: &Game, shot: &Shot) -> Option<Self> {
        let Shot { ball: 0, direction, speed, tip, elevation: 0.0, call, push_out, safety: false } =
            *shot
        else {
            return None;
        };
        Some(Self {
            game: StoredGame::new(game)?,
            direction: direction.as_vec2().into(),
            speed,
            tip: tip.into(),
            call: call.map(|call| (call.ball, call.pocket)),
            push_out,
        })
    }

    pub fn into_shared(self) -> Result<SharedShot, FormatError> {
        self.check().map_err(FormatError::damaged)?;
        let shot = Shot {
            // To normalise it again could change its last bit, and so the whole shot.
            direction: Dir2::new_unchecked(self.direction.into()),
            speed: self.speed,
            tip: self.tip.into(),
            call: self.call.map(|(ball, pocket)| Call { ball, pocket }),
            push_out: self.push_out,
            ..Shot::default()
        };
        Ok(SharedShot { game: self.game.into_game(), shot, stops: None })
    }

    /// Finds what no player could have played.
    fn check(&self) -> Result<(), String> {
        self.game.check()?;
        require(self.game.standing.winner.is_none(), "its game is over")?;
        let aim = Vec2::from(self.direction);
        require((aim.length_squared() - 1.0).abs() < 1e-4, "its aim is not a direction")?;
        require(self.speed > 0.0 && self.speed <= FASTEST, "no player has its speed")?;
        require(Vec2::from(self.tip).length() < 1.0, "its tip misses the ball")?;
        require(
            self.call.is_none_or(|(ball, pocket)| ball < BALLS && pocket < POCKETS),
            "it calls a ball or a pocket that does not exist",
        )
    }
}

impl StoredGame {
    /// If it would be read back as it is.
    fn new(game: &Game) -> Option<Self> {
        let Game { kind, table, players, seed, shots, layout, tray, standing, .. } = game.clone();
        let Standing { turn, is_break, hand, groups, fouls, may_push_out, offer, winner, .. } =
            standing;
        let may_pass = offer.is_some();
        let standing =
            StoredStanding { turn, is_break, hand, groups, fouls, may_push_out, may_pass, winner };
        let layout = layout.iter().map(|(number, centre)| (number, centre.into())).collect();
        let stored = Self { kind, table, players, seed, shots, layout, tray, standing };
        (stored.check().is_ok() && stored.clone().into_game() == *game).then_some(stored)
    }

    /// Call once it has been checked.
    fn into_game(self) -> Game {
        let mut layout = Layout::default();
        for (number, centre) in self.layout {
            layout[number] = Some(centre.into());
        }
        let Self { kind, table, players, seed, shots, tray, standing, .. } = self;
        let StoredStanding { turn, is_break, hand, groups, fouls, may_push_out, may_pass, winner } =
            standing;
        let offer = may_pass.then_some(Offer::PushOut);
        let breaker = if is_break { turn } else { 0 };
        let standing = Standing {
            turn,
            is_break,
            breaker,
            hand,
            groups,
            fouls,
            may_push_out,
            offer,
            winner,
            ..Standing::default()
        };
        Game { shots, layout, tray, standing, ..Game::new(kind, table, players, seed) }
    }

    /// Finds what no game could have come to.
    fn check(&self) -> Result<(), String> {
        let standing = &self.standing;
        require(
            matches!(self.kind, Kind::Practice | Kind::EightBall | Kind::NineBall)
                && matches!(self.table, Table::SevenFoot | Table::NineFoot)
                && standing.hand != Some(Hand::D)
                && !self.players.contains(&Player::Computer(Level::Expert)),
            "it has what version 1 did not",
        )?;
        require(
            standing.turn < 2 && standing.winner.is_none_or(|winner| winner < 2),
            "there are only two players",
        )?;
        require(
            standing.fouls.iter().all(|&fouls| fouls <= 3),
            "no player can have so many fouls",
        )?;
        require(
            standing.groups.is_none_or(|[first, second]| first != second),
            "both players have one group",
        )?;
        self.check_numbers()?;
        self.check_places()
    }

    fn check_numbers(&self) -> Result<(), String> {
        let (count, decider) = if self.kind == Kind::NineBall { (10, 9) } else { (BALLS, 8) };
        let mut numbers: Vec<_> = self.layout.keys().chain(&self.tray).copied().collect();
        numbers.sort_unstable();
        if let Some(stranger) = numbers.iter().find(|&&number| number >= count) {
            return Err(format!("there is no ball {stranger}"));
        }
        require(self.layout.contains_key(&0), "the cue ball is missing")?;
        let is_over = self.kind == Kind::Practice || self.standing.winner.is_some();
        require(
            is_over || self.layout.contains_key(&decider),
            format!("the {decider} is down, but no one has won"),
        )?;
        require(
            numbers.into_iter().eq(0..count),
            "each ball must be on the table or in the tray, once",
        )
    }

    fn check_places(&self) -> Result<(), String> {
        let length = if self.table == Table::NineFoot { NINE_FEET } else { SEVEN_FEET };
        let reach = DVec2::new(0.5, 0.25) * length + JAWS;
        let balls = self.layout.iter().map(|(&number, &centre)| (number, DVec2::from(centre)));
        for (number, centre) in balls.clone() {
            require(centre.abs().cmplt(reach).all(), format!("ball {number} is off the table"))?;
        }
        for (number, centre) in balls.clone() {
            let mut others = balls.clone().filter(|&(other, _)| other != number);
            let is_clear = others.all(|(_, other)| other.distance(centre) > 1.5 * RADIUS);
            require(is_clear, format!("ball {number} is inside another"))?;
        }
        Ok(())
    }
}
