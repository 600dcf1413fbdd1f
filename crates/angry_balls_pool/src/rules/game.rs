//! A game between shots.

use super::{Facts, Kind, Offer, Race, Ruling, Standing, eight_ball, snooker, three_cushion::RED};
use crate::{
    simulation::Record,
    table::{CUE_BALL, Hand, Layout, Shot, Table},
};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// How well the computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Level {
    /// Takes the nearest pot, and often misses.
    Easy,
    /// Pots well, and uses follow and draw to stay out of trouble.
    Medium,
    /// Plays for position, and plays safe when it has no pot.
    Hard,
    /// Has the same hand as that. It weighs every shot that it knows by its chance of winning.
    Expert,
}

/// Who plays a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Player {
    /// Someone at the window.
    Human,
    /// An opponent of this strength.
    Computer(Level),
}

/// What the players have agreed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The points that win a game of three-cushion.
    pub points: u16,
    /// In 9-ball: the 9 is racked on the foot spot, and a break must pot three balls or send them behind the
    /// head string.
    pub tournament_break: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { points: 10, tournament_break: false }
    }
}

/// What is put back after a miss in snooker.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Position {
    pub layout: Layout,
    pub tray: Vec<u8>,
    pub hand: Option<Hand>,
    pub is_on_colour: bool,
    pub has_free_ball: bool,
}

/// All that there is to a game between shots. The same shots from the same game give the same game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Game {
    /// Its rules.
    pub kind: Kind,
    /// What it is played on.
    pub table: Table,
    /// In practice, only the first plays.
    pub players: [Player; 2],
    /// It fixes the rack, and the computer's choices and errors.
    pub seed: u64,
    /// How many have been played.
    pub shots: u32,
    /// Where the balls are. The cue ball is always there.
    pub layout: Layout,
    /// The balls that are down, in the order that they dropped.
    pub tray: Vec<u8>,
    /// Whose turn it is, and the rest that the rules remember.
    pub standing: Standing,
    /// [Rack](Self::rack) again after changing them.
    pub options: Options,
    /// The match that it is part of.
    pub race: Race,
    pub(crate) before_miss: Option<Box<Position>>,
}

impl Game {
    /// A fresh rack, for the first player to break. A table that does not suit the game gives way to its own.
    pub fn new(kind: Kind, table: Table, players: [Player; 2], seed: u64) -> Self {
        let mut game = Self {
            kind,
            table: if kind.tables().contains(&table) { table } else { kind.tables()[0] },
            players,
            seed,
            shots: 0,
            layout: Layout::default(),
            tray: Vec::new(),
            standing: Standing::default(),
            options: Options::default(),
            race: Race::default(),
            before_miss: None,
        };
        game.rack(0);
        game
    }

    /// Whose turn it is.
    pub fn player(&self) -> Player {
        if self.kind == Kind::Practice { Player::Human } else { self.players[self.standing.turn] }
    }

    /// A hash of all that moves change, which is the same on every machine that has this release.
    pub fn checksum(&self) -> u64 {
        let Self { seed, shots, tray, standing, race, .. } = self;
        let before_miss = self.before_miss.as_ref().map(|before| before.layout.checksum());
        let all = (seed, shots, self.layout.checksum(), tray, standing, race.wins, before_miss);
        xxh3_64(format!("{all:?}").as_bytes())
    }

    /// The number of the ball that the player strikes.
    pub fn cue(&self) -> u8 {
        if self.kind == Kind::ThreeCushion { self.standing.turn as u8 } else { CUE_BALL }
    }

    /// Where that is.
    pub fn cue_ball(&self) -> DVec2 {
        self.layout[self.cue()].unwrap_or_default()
    }

    /// The balls that may be hit first.
    pub fn targets(&self) -> Vec<u8> {
        self.targets_of(self.standing.turn)
    }

    /// Those that would be, if it were this player's turn.
    pub fn targets_of(&self, player: usize) -> Vec<u8> {
        let standing = Standing { turn: player, ..self.standing };
        let objects =
            self.layout.iter().map(|(number, _)| number).filter(|&number| number != self.cue());
        match self.kind {
            Kind::EightBall if !standing.is_break => {
                eight_ball::targets(&standing, objects.collect())
            }
            Kind::NineBall => objects.take(1).collect(),
            Kind::Snooker | Kind::SixReds if !standing.has_free_ball => {
                snooker::balls_on(&standing, &self.layout)
            }
            Kind::ThreeCushion if standing.is_break => vec![RED],
            _ => objects.collect(),
        }
    }

    /// Whether the next shot's ball and pocket must be called.
    pub fn needs_call(&self) -> bool {
        self.kind == Kind::EightBall && !self.standing.is_break
    }

    /// Whether the next shot's ball must be named, as a colour or a free ball is in snooker.
    pub fn needs_nomination(&self) -> bool {
        self.standing.is_on_colour || self.standing.has_free_ball
    }

    /// A shot as it can be played here: at the player's own cue ball, with a stick that clears everything.
    pub fn playable(&self, shot: Shot) -> Shot {
        Shot { ball: self.cue(), ..shot }.cleared(&self.layout, self.table)
    }

    /// Whether the player may move this ball by hand.
    pub fn may_place(&self, number: u8) -> bool {
        self.kind == Kind::Practice || (number == self.cue() && self.standing.hand.is_some())
    }

    /// Puts a ball as near to `goal` as the rules and the others allow, if it may be moved.
    pub fn place(&mut self, number: u8, goal: DVec2) {
        if self.may_place(number) {
            self.layout.place(
                number,
                goal,
                self.table,
                self.standing.hand.unwrap_or(Hand::Anywhere),
            );
            self.tray.retain(|&ball| ball != number);
        }
    }

    /// In practice, takes an object ball off the table.
    pub fn take_off(&mut self, number: u8) {
        if self.kind == Kind::Practice && number != CUE_BALL && self.layout[number].take().is_some()
        {
            self.tray.push(number);
        }
    }

    /// In practice, takes them all off.
    pub fn clear_table(&mut self) {
        self.layout.iter().for_each(|(number, _)| self.take_off(number));
        self.standing.is_break &= self.kind != Kind::Practice;
    }

    /// Applies the rules to a shot that has been played, with no check that it could be. See [`Self::apply`].
    pub fn conclude(&mut self, shot: &Shot, record: &Record) -> Ruling {
        let mut ruling = Facts { game: self, shot, record }.rule();
        let Standing { hand, is_on_colour, has_free_ball, .. } = self.standing;
        let before = || Position {
            layout: self.layout,
            tray: self.tray.clone(),
            hand,
            is_on_colour,
            has_free_ball,
        };
        self.before_miss = ruling.is_miss.then(before).map(Box::new);
        self.layout = record.layout;
        self.standing = ruling.next;
        self.shots = self.shots.saturating_add(1);
        self.tray.extend(&ruling.potted);
        if ruling.is_stalemate {
            self.rack(self.standing.breaker);
        } else {
            self.put_back(&ruling.spotted);
        }
        if self.standing.offer == Some(Offer::AfterFoul) {
            self.standing.has_free_ball = self.is_snookered();
        }
        if self.kind == Kind::ThreeCushion
            && self.layout.touching(self.cue(), self.table).next().is_some()
        {
            self.standing.offer = Some(Offer::Frozen);
        }
        ruling.next = self.standing;
        ruling
    }

    /// Spots these balls, and the cue ball if it is down or must go behind the line.
    fn put_back(&mut self, spotted: &[u8]) {
        let is_confined = matches!(self.standing.hand, Some(Hand::Kitchen | Hand::D));
        if is_confined {
            self.layout[CUE_BALL] = None;
        }
        spotted.iter().for_each(|&ball| self.layout[ball] = None);
        for &ball in spotted {
            if self.kind == Kind::ThreeCushion {
                self.spot_carom_ball(ball)
            } else {
                self.layout.spot(ball, self.table)
            }
        }
        if self.layout[CUE_BALL].is_none() {
            let is_snooker = self.table == Table::Snooker;
            let goal =
                DVec2::new(self.table.head_string() - 0.05, if is_snooker { -0.11 } else { 0.0 });
            self.layout.place(
                CUE_BALL,
                goal,
                self.table,
                if is_snooker { Hand::D } else { Hand::Kitchen },
            );
        }
    }
}
