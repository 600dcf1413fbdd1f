//! The rules, after the WPA's: pure functions from a shot's record to a ruling.

mod calls;
mod eight_ball;
mod game;
mod nine_ball;
mod rack;

use crate::{
    simulation::Event,
    table::{CUE_BALL, Layout, Shot, Table},
};
pub use game::{Game, Level, Player};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A game's rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// No turns and no fouls.
    Practice,
    /// Solids against stripes, with called shots.
    #[default]
    EightBall,
    /// Lowest ball first.
    NineBall,
}

/// A side in 8-ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Group {
    /// 1 to 7.
    Solids,
    /// 9 to 15.
    Stripes,
}

/// Where the cue ball may be put before a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hand {
    /// Anywhere on the table.
    Anywhere,
    /// Behind the head string.
    Kitchen,
}

/// All that the rules carry from shot to shot, beside the balls. Players are 0 and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Standing {
    /// Who shoots, or chooses, next.
    pub turn: usize,
    /// Whether the next shot is the break.
    pub is_break: bool,
    /// Whether that player has ball in hand.
    pub hand: Option<Hand>,
    /// Each player's group, unless the table is open.
    pub groups: Option<[Group; 2]>,
    /// Each player's fouls in a row, in 9-ball.
    pub fouls: [u8; 2],
    /// Whether the next shot may be a push-out.
    pub may_push_out: bool,
    /// Whether the player may hand the shot back, after the other's push-out.
    pub may_pass: bool,
    /// Who has won.
    pub winner: Option<usize>,
}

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
    /// It was the third foul in a row.
    ThreeFouls,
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
}

/// Rules on a shot. `before` is the balls as they lay, with the cue ball placed.
pub fn rule(
    kind: Kind,
    table: Table,
    standing: &Standing,
    before: &Layout,
    shot: &Shot,
    events: &[Event],
) -> Ruling {
    let facts =
        Facts { table, standing, before, shot, events, targets: standing.targets(kind, before) };
    let lost = events
        .iter()
        .filter_map(|event| if let Event::Lost(ball @ 1..) = *event { Some(ball) } else { None });
    let mut ruling = Ruling {
        next: Standing {
            is_break: false,
            hand: None,
            may_push_out: false,
            may_pass: false,
            ..*standing
        },
        foul: None,
        loss: None,
        potted: facts.pots().map(|(ball, _)| ball).filter(|&ball| ball != CUE_BALL).collect(),
        spotted: lost.collect(),
    };
    match kind {
        Kind::Practice => ruling.next.hand = Some(Hand::Anywhere),
        Kind::EightBall => eight_ball::rule(&facts, &mut ruling),
        Kind::NineBall => nine_ball::rule(&facts, &mut ruling),
    }
    ruling
}

impl Standing {
    /// The balls that the player may hit first.
    pub fn targets(&self, kind: Kind, layout: &Layout) -> Vec<u8> {
        let objects = layout.iter().map(|(number, _)| number).filter(|&number| number != CUE_BALL);
        match kind {
            Kind::EightBall if !self.is_break => eight_ball::targets(self, objects.collect()),
            Kind::NineBall => objects.take(1).collect(),
            _ => objects.collect(),
        }
    }

    /// The player whose turn it is not.
    pub fn other(&self) -> usize {
        1 - self.turn
    }
}

impl Group {
    /// The cue ball and the 8 have none.
    pub fn of(number: u8) -> Option<Self> {
        match number {
            1..=7 => Some(Self::Solids),
            9.. => Some(Self::Stripes),
            _ => None,
        }
    }
}

impl Ruling {
    fn pass_turn(&mut self) {
        self.next.turn = self.next.other();
    }

    fn lose(&mut self, loss: Loss) {
        (self.loss, self.next.winner) = (Some(loss), Some(self.next.other()));
    }

    fn spot_if_potted(&mut self, ball: u8) {
        self.spotted.extend(self.potted.extract_if(.., |potted| *potted == ball));
    }
}

struct Facts<'a> {
    table: Table,
    standing: &'a Standing,
    before: &'a Layout,
    shot: &'a Shot,
    events: &'a [Event],
    targets: Vec<u8>,
}

impl Facts<'_> {
    fn pots(&self) -> impl Iterator<Item = (u8, usize)> {
        self.events.iter().filter_map(|event| {
            if let Event::Pot(ball, pocket) = *event { Some((ball, pocket)) } else { None }
        })
    }

    /// The fouls that count even on a push-out.
    fn ball_astray(&self) -> Option<Foul> {
        self.events.iter().find_map(|event| match *event {
            Event::Pot(CUE_BALL, _) => Some(Foul::Scratch),
            Event::Lost(ball) => Some(Foul::OffTable(ball)),
            _ => None,
        })
    }

    fn foul(&self) -> Option<Foul> {
        self.ball_astray().or_else(|| self.bad_hit())
    }

    fn bad_hit(&self) -> Option<Foul> {
        let hit = |(index, event): (_, &Event)| {
            if let Event::Hit(ball) = *event { Some((index, ball)) } else { None }
        };
        let Some((index, first)) = self.events.iter().enumerate().find_map(hit) else {
            return Some(Foul::NoHit);
        };
        let (earlier, later) = self.events.split_at(index);
        let is_behind =
            self.before[first].is_some_and(|centre| centre.x < self.table.head_string());
        let railed = |ball: &u8| later.contains(&Event::Rail(*ball));
        let objects_railed = (1..16).filter(railed).count();

        if !self.targets.contains(&first) {
            Some(Foul::WrongBall(first))
        } else if self.standing.hand == Some(Hand::Kitchen)
            && is_behind
            && !earlier.contains(&Event::LeftKitchen)
        {
            Some(Foul::InKitchen)
        } else if self.pots().next().is_some() {
            None
        } else if self.standing.is_break {
            (objects_railed < 4).then_some(Foul::WeakBreak(objects_railed))
        } else {
            (objects_railed == 0 && !railed(&CUE_BALL)).then_some(Foul::NoRail)
        }
    }
}

impl fmt::Display for Foul {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scratch => write!(out, "the cue ball was potted"),
            Self::OffTable(CUE_BALL) => write!(out, "the cue ball left the table"),
            Self::OffTable(ball) => write!(out, "the {ball} left the table"),
            Self::NoHit => write!(out, "no ball was hit"),
            Self::WrongBall(ball) => write!(out, "the {ball} was hit first"),
            Self::NoRail => write!(out, "no ball reached a rail after the hit"),
            Self::WeakBreak(count) => {
                write!(out, "a break must pot a ball or send four to rails, and this sent {count}")
            }
            Self::InKitchen => write!(out, "the cue ball had to cross the head string first"),
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::EarlyEight => "the 8 was potted too early",
            Self::EightOnFoul => "the 8 was potted on a foul",
            Self::WrongPocket => "the 8 went into a pocket that was not called for it",
            Self::ThreeFouls => "that was the third foul in a row",
        })
    }
}
