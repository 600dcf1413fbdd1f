//! A game between shots.

use super::{Hand, Kind, Ruling, Standing, rule};
use crate::{
    simulation::Record,
    table::{CUE_BALL, Layout, Shot, Table, chance},
};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};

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

/// All that there is to a game between shots. The same shots from the same game give the same game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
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
}

impl Game {
    /// A fresh rack, for the first player to break.
    pub fn new(kind: Kind, table: Table, players: [Player; 2], seed: u64) -> Self {
        let layout = Layout::racked(kind, table, &mut chance::for_shot(!seed, 0));
        let hand = Some(if kind == Kind::Practice { Hand::Anywhere } else { Hand::Kitchen });
        let standing = Standing { is_break: true, hand, ..Standing::default() };
        Self { kind, table, players, seed, shots: 0, layout, tray: Vec::new(), standing }
    }

    /// Whose turn it is.
    pub fn player(&self) -> Player {
        if self.kind == Kind::Practice { Player::Human } else { self.players[self.standing.turn] }
    }

    /// The balls that may be hit first.
    pub fn targets(&self) -> Vec<u8> {
        self.standing.targets(self.kind, &self.layout)
    }

    /// Whether the next shot's ball and pocket must be called.
    pub fn needs_call(&self) -> bool {
        self.kind == Kind::EightBall && !self.standing.is_break
    }

    /// Where the cue ball is.
    pub fn cue_ball(&self) -> DVec2 {
        self.layout[CUE_BALL].unwrap_or_default()
    }

    /// Whether the player may move this ball by hand.
    pub fn may_place(&self, number: u8) -> bool {
        self.kind == Kind::Practice || (number == CUE_BALL && self.standing.hand.is_some())
    }

    /// Puts a ball as near to `goal` as the rules and the others allow, if it may be moved.
    pub fn place(&mut self, number: u8, goal: DVec2) {
        if self.may_place(number) {
            self.layout.place(number, goal, self.table, self.standing.hand == Some(Hand::Kitchen));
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

    /// Hands the shot back after a push-out, if that is allowed.
    pub fn pass(&mut self) {
        if std::mem::take(&mut self.standing.may_pass) {
            self.standing.turn = self.standing.other();
        }
    }

    /// Applies the rules to a shot that has been played.
    pub fn conclude(&mut self, shot: &Shot, record: &Record) -> Ruling {
        let ruling =
            rule(self.kind, self.table, &self.standing, &self.layout, shot, &record.events);
        (self.layout, self.standing, self.shots) =
            (record.layout, ruling.next, self.shots.saturating_add(1));
        self.tray.extend(&ruling.potted);
        ruling.spotted.iter().for_each(|&ball| self.layout.spot(ball, self.table));
        if self.layout[CUE_BALL].is_none() || self.standing.hand == Some(Hand::Kitchen) {
            self.layout.place(
                CUE_BALL,
                DVec2::new(self.table.head_string() - 0.05, 0.0),
                self.table,
                true,
            );
        }
        ruling
    }
}
