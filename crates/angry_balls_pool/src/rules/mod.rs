//! The rules: pure functions from a shot's record to a ruling. Those of pool follow the WPA's.

mod calls;
mod choices;
mod eight_ball;
mod game;
mod moves;
mod nine_ball;
mod pool;
mod race;
mod rack;
mod ruling;
pub(crate) mod snooker;
pub(crate) mod three_cushion;

use crate::{
    simulation::{Event, Record},
    table::{CUE_BALL, Hand, Shot, Table},
};
pub use choices::{Choice, Offer};
pub(crate) use game::Position;
pub use game::{Game, Level, Options, Player};
pub use moves::{Decision, Illegal, Move, Outcome};
pub use race::Race;
pub use ruling::{Foul, Loss, Ruling};
use serde::{Deserialize, Serialize};

/// It is a stalemate after this many shots in a row that pot nothing, and move no object ball by its own width.
const IDLE_SHOTS: u8 = 6;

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
    /// With fifteen reds.
    Snooker,
    /// Snooker with six.
    SixReds,
    /// Carom, with three cushions before the second ball.
    ThreeCushion,
}

impl Kind {
    /// The tables that it can be played on.
    pub fn tables(self) -> &'static [Table] {
        match self {
            Self::Practice => &Table::ALL,
            Self::EightBall | Self::NineBall => &[Table::SevenFoot, Table::NineFoot],
            Self::Snooker | Self::SixReds => &[Table::Snooker],
            Self::ThreeCushion => &[Table::Carom],
        }
    }

    /// Whether it is snooker of either size.
    pub fn is_snooker(self) -> bool {
        matches!(self, Self::Snooker | Self::SixReds)
    }

    /// Whether it is won on points.
    pub fn has_score(self) -> bool {
        self.is_snooker() || self == Self::ThreeCushion
    }
}

/// A side in 8-ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Group {
    /// 1 to 7.
    Solids,
    /// 9 to 15.
    Stripes,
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

/// All that the rules carry from shot to shot, beside the balls. Players are 0 and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Who shoots, or chooses, next.
    pub turn: usize,
    /// Whether the next shot is the break.
    pub is_break: bool,
    /// Who broke.
    pub breaker: usize,
    /// Whether that player has ball in hand.
    pub hand: Option<Hand>,
    /// Each player's group, unless the table is open.
    pub groups: Option<[Group; 2]>,
    /// Each player's fouls in a row, in 9-ball.
    pub fouls: [u8; 2],
    /// Whether the next shot may be a push-out.
    pub may_push_out: bool,
    /// Why the player may do something other than shoot.
    pub offer: Option<Offer>,
    /// Each player's points.
    pub scores: [u16; 2],
    /// The points that the player has made in this visit.
    pub run: u16,
    /// In snooker: whether the player has just potted a red.
    pub is_on_colour: bool,
    /// In snooker: whether the player may nominate any ball as the ball on.
    pub has_free_ball: bool,
    /// How many shots in a row have changed nothing.
    pub idle_shots: u8,
    /// Who has won.
    pub winner: Option<usize>,
}

impl Standing {
    /// The player whose turn it is not.
    pub fn other(&self) -> usize {
        1 - self.turn
    }
}

/// A shot that has been played.
#[derive(Clone, Copy)]
struct Facts<'a> {
    /// As it was before, with the cue ball placed.
    game: &'a Game,
    shot: &'a Shot,
    record: &'a Record,
}

impl Facts<'_> {
    fn rule(&self) -> Ruling {
        let standing = &self.game.standing;
        let breaker = if standing.is_break { standing.turn } else { standing.breaker };
        let next = Standing {
            is_break: false,
            breaker,
            hand: None,
            may_push_out: false,
            offer: None,
            is_on_colour: false,
            has_free_ball: false,
            ..*standing
        };
        let potted =
            self.record.pots().map(|(ball, _)| ball).filter(|&ball| ball != CUE_BALL).collect();
        let mut ruling = Ruling::new(next, potted);
        match self.game.kind {
            Kind::Practice => {
                ruling.next.hand = Some(Hand::Anywhere);
                ruling.next.breaker = standing.breaker;
                ruling.spotted.extend(self.lost_objects());
            }
            Kind::EightBall => eight_ball::rule(self, &mut ruling),
            Kind::NineBall => nine_ball::rule(self, &mut ruling),
            Kind::Snooker | Kind::SixReds => snooker::rule(self, &mut ruling),
            Kind::ThreeCushion => three_cushion::rule(self, &mut ruling),
        }
        ruling.next.idle_shots =
            if self.is_idle() { standing.idle_shots.saturating_add(1) } else { 0 };
        ruling.is_stalemate = ruling.next.idle_shots >= IDLE_SHOTS && ruling.next.winner.is_none();
        ruling
    }

    fn is_idle(&self) -> bool {
        let Game { kind, table, layout, standing, .. } = self.game;
        let stays = |(ball, before): (u8, bevy::math::DVec2)| {
            self.record.layout[ball].is_some_and(|after| {
                ball == CUE_BALL || after.distance(before) < 2.0 * table.radius()
            })
        };
        // A player who misses from a snooker is trying, and pays for each miss.
        let is_trying = kind.is_snooker()
            && self
                .record
                .hits()
                .next()
                .is_none_or(|(_, first)| !self.game.targets().contains(&first));
        !matches!(kind, Kind::Practice | Kind::ThreeCushion)
            && !standing.is_break
            && !is_trying
            && layout.iter().all(stays)
    }

    fn lost(&self) -> impl Iterator<Item = u8> {
        self.record
            .events
            .iter()
            .filter_map(|event| if let Event::Lost(ball) = *event { Some(ball) } else { None })
    }

    fn lost_objects(&self) -> impl Iterator<Item = u8> {
        self.lost().filter(|&ball| ball != CUE_BALL)
    }

    /// The fouls that count even on a push-out.
    fn ball_astray(&self) -> Option<Foul> {
        self.record.events.iter().find_map(|event| match *event {
            Event::Pot(CUE_BALL, _) => Some(Foul::Scratch),
            Event::Lost(ball) => Some(Foul::OffTable(ball)),
            _ => None,
        })
    }
}
