//! All that changes a game, and the one function that does it.

use super::{Choice, Foul, Game, Ruling};
use crate::{
    simulation::{Event, Record, Simulator},
    table::{Layout, Shot, Stick},
};
use bevy::math::DVec2;

/// How far outside its area a ball in hand may be, for rounding, in metres.
const ROUNDING: f64 = 1e-9;

/// What a player does with a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// Takes what the rules offer in place of a shot.
    Choose(Choice),
    /// Plays a shot.
    Shoot {
        /// Where it is played from, which is new only with ball in hand.
        cue_ball: DVec2,
        /// How it is played.
        shot: Shot,
    },
}

/// One step of a match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// The player whose turn it is has decided.
    Play(Decision),
    /// That player's time has run out, which is a foul.
    Overrun,
    /// A game is over, and the next is racked from this seed.
    NextGame(u64),
}

/// What a shot or an overrun came to.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// What the balls did.
    pub record: Record,
    /// What the rules made of that.
    pub ruling: Ruling,
}

/// Why a move cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each has its message")]
pub enum Illegal {
    #[error("the game is over")]
    GameOver,
    #[error("the game is not over")]
    GameNotOver,
    #[error("the rules do not offer that choice now")]
    NotOffered,
    #[error("that is not the player's cue ball")]
    WrongBall,
    #[error("the cue ball may not be put there")]
    WrongPlace,
    #[error("that ball or pocket does not exist")]
    WrongCall,
}

impl Game {
    /// Makes a move, for the window, the computer and the server alike. `play` gives the record of a shot
    /// from a layout. If the move is illegal, nothing changes.
    pub fn apply(
        &mut self,
        step: Move,
        play: impl FnOnce(&Layout, &Shot) -> Record,
    ) -> Result<Option<Outcome>, Illegal> {
        self.check(step)?;
        Ok(match step {
            Move::Play(Decision::Shoot { cue_ball, shot }) => {
                self.layout[shot.ball] = Some(cue_ball);
                let record = play(&self.layout, &shot);
                Some(Outcome { ruling: self.conclude(&shot, &record), record })
            }
            Move::Play(Decision::Choose(choice)) => {
                self.choose(choice);
                None
            }
            Move::Overrun => Some(self.overrun()),
            Move::NextGame(seed) => {
                *self = self.next(seed);
                None
            }
        })
    }

    /// [Applies](Self::apply) a move on a table as it comes, which gives the same bits on every machine.
    pub fn play(&mut self, step: Move) -> Result<Option<Outcome>, Illegal> {
        let table = self.table;
        self.apply(step, |layout, shot| Simulator::shared(table).play(layout, shot))
    }

    /// Whether the rules allow a move.
    pub fn check(&self, step: Move) -> Result<(), Illegal> {
        let require = |is_met: bool, illegal| is_met.then_some(()).ok_or(illegal);
        let is_over = self.standing.winner.is_some();
        match step {
            Move::NextGame(_) => require(is_over, Illegal::GameNotOver),
            _ if is_over => Err(Illegal::GameOver),
            Move::Overrun => Ok(()),
            Move::Play(Decision::Choose(choice)) => {
                require(self.choices().contains(&choice), Illegal::NotOffered)
            }
            Move::Play(Decision::Shoot { cue_ball, shot }) => {
                require(shot.ball == self.cue(), Illegal::WrongBall)?;
                require(self.may_play_from(cue_ball), Illegal::WrongPlace)?;
                let pockets = self.table.pockets().len();
                let exists = shot.call.is_none_or(|call| {
                    call.ball < self.table.ball_count() && call.pocket < pockets
                });
                require(exists, Illegal::WrongCall)
            }
        }
    }

    /// The nearest decision that a person's controls allow: no harder or wider a hit, and no stick through a ball.
    pub fn by_hand(&self, decision: Decision) -> Decision {
        let Decision::Shoot { cue_ball, mut shot } = decision else { return decision };
        let mut layout = self.layout;
        layout[self.cue()] = Some(cue_ball);
        shot.speed = shot.speed.clamp(*Shot::SPEEDS.start(), *Shot::SPEEDS.end());
        // The margin is for rounding, so that a tip which has been moved in is not moved again.
        if shot.tip.length() > 1.001 * Shot::FURTHEST_TIP {
            shot.tip = shot.tip.clamp_length_max(Shot::FURTHEST_TIP);
        }
        shot.elevation = shot.elevation.min(Stick::STEEPEST);
        Decision::Shoot { cue_ball, shot: shot.cleared(&layout, self.table) }
    }

    fn may_play_from(&self, place: DVec2) -> bool {
        place == self.cue_ball()
            || self.standing.hand.is_some_and(|hand| {
                hand.nearest(place, self.table).distance(place) < ROUNDING
                    && self.layout.is_free(self.cue(), place, self.table)
            })
    }

    /// It costs what a shot that hit nothing would. A break goes to the other player.
    fn overrun(&mut self) -> Outcome {
        let record =
            Record { layout: self.layout, events: vec![Event::OutOfTime], ..Record::default() };
        let mut ruling = if self.standing.is_break {
            self.rack(self.standing.other());
            Ruling::new(self.standing, Vec::new())
        } else {
            self.conclude(&Shot { ball: self.cue(), ..Shot::default() }, &record)
        };
        ruling.foul = Some(Foul::OutOfTime);
        ruling.is_miss = false;
        self.before_miss = None;
        Outcome { record, ruling }
    }
}
