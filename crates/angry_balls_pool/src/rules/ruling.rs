//! What the rules make of a shot.

use super::Standing;
use crate::table::Table;
use std::fmt;

/// Why a shot was a foul.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Foul {
    /// The cue ball was potted.
    Scratch,
    /// This ball left the table.
    OffTable(u8),
    /// The cue ball touched no ball.
    NoHit,
    /// It touched this ball first.
    WrongBall(u8),
    /// After the hit, nothing was potted and no ball reached a rail.
    NoRail,
    /// The break potted nothing, and sent only this many object balls to rails.
    WeakBreak(usize),
    /// From behind the head string, it hit a ball there without crossing the string first.
    InKitchen,
    /// In snooker, this ball was potted, and was not on.
    WrongPot(u8),
    /// In snooker, the cue ball jumped over a ball.
    Jump,
    /// In snooker, it was played into this ball, which it touched.
    Push(u8),
    /// In snooker, it was left snookered behind the free ball.
    BehindFreeBall,
    /// In three-cushion, the break did not go straight to the red.
    NotAtRed,
    /// The shot clock ran out.
    OutOfTime,
}

impl Foul {
    /// What happened, to follow "Foul: ".
    pub fn words(self, table: Table) -> String {
        let name = |ball| table.ball_name(ball);
        match self {
            Self::Scratch => "the cue ball was potted".into(),
            Self::OffTable(ball) => format!("{} left the table", name(ball)),
            Self::NoHit => "no ball was hit".into(),
            Self::WrongBall(ball) => format!("{} was hit first", name(ball)),
            Self::NoRail => "no ball reached a rail after the hit".into(),
            Self::WeakBreak(count) => {
                format!("a break must pot a ball or send four to rails, and this sent {count}")
            }
            Self::InKitchen => "the cue ball had to cross the head string first".into(),
            Self::WrongPot(ball) => format!("{} was potted, and was not on", name(ball)),
            Self::Jump => "the cue ball jumped over a ball".into(),
            Self::Push(ball) => {
                format!("the cue ball touched {}, and had to be played away from it", name(ball))
            }
            Self::BehindFreeBall => "the cue ball was left behind the free ball".into(),
            Self::NotAtRed => "the break must go straight to the red".into(),
            Self::OutOfTime => "the shot clock ran out".into(),
        }
    }
}

/// Why a shot lost the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// The 8 went down before the player's group was clear.
    EarlyEight,
    /// The 8 went down on a foul.
    EightOnFoul,
    /// The 8 went down in a pocket that was not called for it.
    WrongPocket,
    /// The 8 left the table.
    EightOffTable,
    /// It was the third foul in a row.
    ThreeFouls,
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::EarlyEight => "the 8 was potted too early",
            Self::EightOnFoul => "the 8 was potted on a foul",
            Self::WrongPocket => "the 8 went into a pocket that was not called for it",
            Self::EightOffTable => "the 8 left the table",
            Self::ThreeFouls => "that was the third foul in a row",
        })
    }
}

/// What the rules make of a shot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ruling {
    /// How things stand after it.
    pub next: Standing,
    /// Why it was a foul, if it was.
    pub foul: Option<Foul>,
    /// Why the shooter has lost, if so.
    pub loss: Option<Loss>,
    /// The object balls that stay down, in order.
    pub potted: Vec<u8>,
    /// Those that come back.
    pub spotted: Vec<u8>,
    /// The points that it scored, or if it was a foul, gave away.
    pub points: u16,
    /// In snooker: whether it was a miss, so that the balls may be put back.
    pub is_miss: bool,
    /// Whether it made a stalemate, so that the balls are racked again.
    pub is_stalemate: bool,
}

impl Ruling {
    pub(super) fn new(next: Standing, potted: Vec<u8>) -> Self {
        Self {
            next,
            foul: None,
            loss: None,
            potted,
            spotted: Vec::new(),
            points: 0,
            is_miss: false,
            is_stalemate: false,
        }
    }

    pub(super) fn pass_turn(&mut self) {
        self.next.turn = self.next.other();
        self.next.run = 0;
    }

    pub(super) fn lose(&mut self, loss: Loss) {
        self.loss = Some(loss);
        self.next.winner = Some(self.next.other());
    }

    /// Gives points to the player whose turn it is.
    pub(super) fn score(&mut self, points: u16) {
        let score = &mut self.next.scores[self.next.turn];
        *score = score.saturating_add(points);
        self.points = points;
    }

    /// Brings back those of the balls that are down which pass the test.
    pub(super) fn spot_if(&mut self, test: impl Fn(u8) -> bool) {
        self.spotted.extend(self.potted.extract_if(.., |ball| test(*ball)));
    }
}
