//! A room as it is stored, and the referee's checks on what changes it.

use angry_balls_online::{
    Terms,
    protocol::{KEPT_LINES, Line, Played},
};
use angry_balls_pool::{Decision, Game, Move};
use serde::{Deserialize, Serialize};

/// This is version 1 of the database's rooms, so no name may change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Room {
    pub terms: Terms,
    pub seats: [Option<Seat>; 2],
    pub game: Game,
    pub moves: u32,
    pub last: Option<Played>,
    pub chat: Vec<Line>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seat {
    /// Of its secret.
    pub digest: String,
    pub name: String,
    /// Whether its player has asked for the next game.
    pub is_ready: bool,
}

impl Room {
    pub fn new(terms: Terms, seed: u64) -> Result<Self, &'static str> {
        let game = terms.first_game(seed)?;
        Ok(Self { terms, seats: [None, None], game, moves: 0, last: None, chat: Vec::new() })
    }

    pub fn is_full(&self) -> bool {
        self.seats.iter().all(Option::is_some)
    }

    /// The seat that is held by this digest, or else the first that is free.
    pub fn seat_for(&self, digest: &str) -> Option<usize> {
        self.seats.iter().position(|seat| seat.as_ref().is_none_or(|seat| seat.digest == digest))
    }

    pub fn check_number(&self, number: u32) -> Result<(), String> {
        let moves = self.moves;
        let problem = || format!("it is for move {number}, and the room is at move {moves}");
        (number == moves).then_some(()).ok_or_else(problem)
    }

    /// Whether this seat may decide so now.
    pub fn check(&self, seat: usize, number: u32, decision: Decision) -> Result<(), String> {
        self.check_number(number)?;
        if !self.is_full() {
            return Err("the other player has not come yet".into());
        }
        if seat != self.game.standing.turn {
            return Err("it is not your turn".into());
        }
        self.game.check(Move::Play(decision)).map_err(|illegal| illegal.to_string())
    }

    /// Makes a move, and returns the seconds for which the balls roll. It takes milliseconds.
    pub fn play(&mut self, step: Move) -> Result<f64, String> {
        if matches!(step, Move::Play(decision) if self.game.by_hand(decision) != decision) {
            return Err("no player could make that stroke".into());
        }
        let before = self.game.clone();
        let outcome = self.game.play(step).map_err(|illegal| illegal.to_string())?;
        self.last = Some(Played { before, step });
        self.moves += 1;
        self.seats.iter_mut().flatten().for_each(|seat| seat.is_ready = false);
        Ok(outcome.map_or(0.0, |outcome| outcome.record.seconds))
    }

    pub fn add_line(&mut self, line: Line) {
        self.chat.push(line);
        self.chat.drain(..self.chat.len().saturating_sub(KEPT_LINES));
    }
}
