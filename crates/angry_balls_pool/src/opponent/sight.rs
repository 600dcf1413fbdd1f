//! What a player sees at a glance: which pots are on, and how easy they are.

use crate::{
    rules::{Game, Kind},
    simulation::Contact,
    table::{CUE_BALL, Call, Hand, Pocket, Table, chance::turned},
};
use bevy::math::DVec2;

/// The cosine of the thinnest cut worth trying.
const THINNEST: f64 = 0.17;

/// The error in aim, in radians, that makes an even chance of a pot that allows as much.
const TYPICAL_ERROR: f64 = 0.004;

/// In metres.
const NEAR_POCKET: f64 = 0.4;

/// How far behind a ball the cue ball is put, with ball in hand.
const PLACING: f64 = 0.25;

/// A way to send a ball.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    /// The pot that it is for.
    pub call: Call,
    /// The ball that is sent, and where it is.
    pub ball: u8,
    pub from: DVec2,
    /// A unit vector.
    pub direction: DVec2,
    /// Where the cue ball must be at the moment of contact.
    pub ghost: DVec2,
    /// How far its direction may be off, in radians.
    pub leeway: f64,
}

impl Lane {
    pub fn new(
        call: Call,
        (ball, from): (u8, DVec2),
        to: DVec2,
        leeway: f64,
        table: Table,
    ) -> Self {
        let direction = (to - from).normalize_or_zero();
        Self { call, ball, from, direction, ghost: from - direction * 2.0 * table.radius(), leeway }
    }

    /// Straight into a pocket, whatever is in the way, with the point to send it at.
    pub fn into_pocket(call: Call, from: DVec2, table: Table) -> (Self, DVec2) {
        let pocket = &table.pockets()[call.pocket];
        let hangs = (from - pocket.mouth).dot(pocket.inward) > -table.radius()
            && from.distance(pocket.mouth) < 0.06;
        let aim = if hangs { pocket.hole } else { aim_of(pocket, table) };
        let squareness = (aim - from).normalize_or_zero().dot(pocket.inward);
        // Half the width that is left for the ball's centre.
        let width = match (table, pocket.is_corner) {
            (Table::Snooker, true) => 0.04 * squareness - 0.021,
            (Table::Snooker, false) => 0.051 * squareness - table.radius(),
            (_, true) => 0.05 * squareness - 0.018,
            (_, false) => 0.0645 * squareness - table.radius(),
        };
        let leeway = if width > 0.004 { (width / from.distance(aim)).min(0.4) } else { 0.0 };
        (Self::new(call, (call.ball, from), aim, leeway, table), aim)
    }

    /// The cosine of the cut from here.
    pub fn cut(&self, cue_ball: DVec2) -> f64 {
        (self.ghost - cue_ball).normalize_or_zero().dot(self.direction)
    }

    /// The error in aim that still pots it from here, in radians. It is zero if there is no pot.
    pub fn allowance(&self, game: &Game, cue_ball: DVec2) -> f64 {
        let cut = self.cut(cue_ball);
        if cut < THINNEST || !is_clear(game, self.ball, [cue_ball, self.ghost]) {
            return 0.0;
        }
        // However near the cue ball is, throw is as hard to judge as some distance.
        self.leeway * 2.0 * game.table.radius() * cut / (self.ghost.distance(cue_ball) + 0.15)
    }

    /// From 0 for no pot, toward 1.
    pub fn ease(&self, game: &Game, cue_ball: DVec2) -> f64 {
        let allowed = self.allowance(game, cue_ball);
        allowed / (allowed + TYPICAL_ERROR)
    }

    /// Where to shoot from. With ball in hand, that is behind the ball at each of these cuts, in radians.
    pub fn places(&self, game: &Game, cuts: &[f64]) -> Vec<DVec2> {
        let Some(hand) = game.standing.hand.filter(|_| game.kind != Kind::Practice) else {
            return vec![game.cue_ball()];
        };
        if hand == Hand::Kitchen && self.from.x < game.table.head_string() {
            return Vec::new();
        }
        let place = |&cut: &f64| {
            let back = -turned(self.direction, cut);
            // The D is small, so its best place is where the line of the shot comes nearest to it.
            let distance = if hand == Hand::D {
                back.dot(game.table.spot_of(18) - self.ghost).max(PLACING)
            } else {
                PLACING
            };
            let mut layout = game.layout;
            layout.place(CUE_BALL, self.ghost + back * distance, game.table, hand);
            layout[CUE_BALL]
        };
        cuts.iter().filter_map(place).collect()
    }
}

/// The point to send a ball at.
pub(super) fn aim_of(pocket: &Pocket, table: Table) -> DVec2 {
    let depth = match (table, pocket.is_corner) {
        (Table::Snooker, true) => 0.022,
        (Table::Snooker, false) => 0.01,
        (_, true) => 0.017,
        (_, false) => 0.0,
    };
    pocket.mouth + pocket.inward * depth
}

/// Whether a ball can travel between two points past all but the cue ball and `ball`.
pub(super) fn is_clear(game: &Game, ball: u8, path: [DVec2; 2]) -> bool {
    game.layout.is_clear(path, game.table, |other| other != ball && other != CUE_BALL)
}

/// The balls that may be hit first, with their centres.
pub(super) fn targets(game: &Game) -> Vec<(u8, DVec2)> {
    game.targets().into_iter().filter_map(|ball| Some((ball, game.layout[ball]?))).collect()
}

/// The clear ways of a ball straight into a pocket.
pub(super) fn lanes_of(game: &Game, (ball, from): (u8, DVec2)) -> impl Iterator<Item = Lane> {
    let all = (0..game.table.pockets().len())
        .map(move |pocket| Lane::into_pocket(Call { ball, pocket }, from, game.table));
    all.filter(move |&(lane, aim)| lane.leeway > 0.0 && is_clear(game, ball, [from, aim]))
        .map(|(lane, _)| lane)
}

pub(super) fn lanes(game: &Game) -> impl Iterator<Item = Lane> {
    targets(game).into_iter().flat_map(|target| lanes_of(game, target))
}

/// Each pot that is on, with its ease and the place to shoot from, the easiest first.
pub(super) fn easiest(game: &Game, cuts: &[f64]) -> Vec<(f64, Lane, DVec2)> {
    let options = lanes(game).flat_map(|lane| {
        lane.places(game, cuts).into_iter().map(move |place| (lane.ease(game, place), lane, place))
    });
    let mut options = Vec::from_iter(options.filter(|&(ease, ..)| ease > 0.0));
    options.sort_by(|a, b| b.0.total_cmp(&a.0));
    options
}

/// How easy the best pot is for whoever is next, with a little for having a choice.
pub(super) fn prospects(game: &Game) -> f64 {
    let mut eases = Vec::from_iter(lanes(game).map(|lane| lane.ease(game, game.cue_ball())));
    eases.sort_by(|a, b| b.total_cmp(a));
    eases.iter().zip([0.85, 0.15]).map(|(ease, weight)| ease * weight).sum()
}

/// How open the next player's balls are, pot or no pot: from −1 for a snooker, up through those in
/// plain view and near, to those so near a pocket that even a kick may sink them.
pub(super) fn exposure(game: &Game) -> f64 {
    let targets = targets(game);
    let in_view = targets.iter().filter(|&&(ball, at)| is_clear(game, ball, [game.cue_ball(), at]));
    let nearness = in_view.map(|(_, at)| {
        1.0 - at.distance(game.cue_ball()) / (2.0 * game.table.half_size().length())
    });
    let to_pockets = targets
        .iter()
        .flat_map(|(_, at)| game.table.pockets().iter().map(|pocket| at.distance(pocket.mouth)));
    nearness.fold(-1.0, f64::max)
        + 2.0 * (1.0 - to_pockets.fold(NEAR_POCKET, f64::min) / NEAR_POCKET)
}

/// The degrees to turn the stick by, if it sent a ball this many radians to the left of its lane.
pub(crate) fn aim_for_error(error: f64, contact: &Contact, lane: &Lane, cue_ball: DVec2) -> f64 {
    let cut = contact.coming.normalize_or_zero().dot(contact.normal).max(THINNEST);
    (error * lane.ghost.distance(lane.from) * cut / lane.ghost.distance(cue_ball).max(0.01))
        .to_degrees()
}
