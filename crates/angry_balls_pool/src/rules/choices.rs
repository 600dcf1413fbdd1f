//! What a player may do in place of a shot.

use super::{Game, Position, Standing};
use serde::{Deserialize, Serialize};

/// Why a player has a choice. To shoot is always one, and takes the table as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Offer {
    /// The other has pushed out.
    PushOut,
    /// The other's tournament break in 9-ball was too soft.
    DryBreak,
    /// The other's break in 8-ball was too weak.
    WeakBreak,
    /// The 8 was potted on the break, and has been spotted.
    EightOnBreak,
    /// The other has fouled in snooker.
    AfterFoul,
    /// In three-cushion, the cue ball touches another.
    Frozen,
}

/// What a player may do in place of a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// Has the other player shoot.
    HandBack,
    /// Has the balls racked again, and breaks.
    Rerack,
    /// Has them racked again for the other player to break.
    RerackForOther,
    /// After a miss, has the balls put back and the other player shoot again.
    PutBack,
    /// Has the balls that touch put on their spots.
    Respot,
}

impl Game {
    /// What the player may do in place of the next shot.
    pub fn choices(&self) -> &'static [Choice] {
        match self.standing.offer.filter(|_| self.standing.winner.is_none()) {
            None => &[],
            Some(Offer::AfterFoul) if self.before_miss.is_some() => {
                &[Choice::PutBack, Choice::HandBack]
            }
            Some(Offer::PushOut | Offer::DryBreak | Offer::AfterFoul) => &[Choice::HandBack],
            Some(Offer::WeakBreak) => &[Choice::Rerack, Choice::RerackForOther],
            Some(Offer::EightOnBreak) => &[Choice::Rerack],
            Some(Offer::Frozen) => &[Choice::Respot],
        }
    }

    /// Makes a choice, and says whether it was allowed. If not, nothing changes.
    pub fn choose(&mut self, choice: Choice) -> bool {
        if !self.choices().contains(&choice) {
            return false;
        }
        let offer = self.standing.offer.take();
        let before_miss = self.before_miss.take();
        let (turn, other) = (self.standing.turn, self.standing.other());
        match choice {
            Choice::HandBack => {
                let may_push_out = offer == Some(Offer::DryBreak);
                self.standing =
                    Standing { turn: other, has_free_ball: false, may_push_out, ..self.standing };
            }
            Choice::Rerack => self.rack(turn),
            Choice::RerackForOther => self.rack(other),
            Choice::PutBack => {
                if let Some(Position { layout, tray, hand, is_on_colour, has_free_ball }) =
                    before_miss.map(|before| *before)
                {
                    self.layout = layout;
                    self.tray = tray;
                    self.standing = Standing {
                        turn: other,
                        hand,
                        is_on_colour,
                        has_free_ball,
                        ..self.standing
                    };
                }
            }
            Choice::Respot => {
                let frozen = Vec::from_iter(
                    self.layout.touching(self.cue(), self.table).chain([self.cue()]),
                );
                frozen.iter().for_each(|&ball| self.layout[ball] = None);
                frozen.into_iter().for_each(|ball| self.spot_carom_ball(ball));
            }
        }
        true
    }
}
