//! What a player sees at a glance: which pots are on, and how easy they are.

use crate::{
    rules::Game,
    table::{CUE_BALL, Call, Layout, RADIUS, distance_to_segment},
};
use bevy::math::DVec2;

/// The cosine of the thinnest cut worth trying.
const THINNEST: f64 = 0.17;

/// The error in aim, in radians, that makes an even chance of a pot that allows as much.
const TYPICAL_ERROR: f64 = 0.004;

/// In metres.
const NEAR_POCKET: f64 = 0.4;

/// A ball's clear way into a pocket.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub call: Call,
    pub from: DVec2,
    /// The point to send it at.
    pub aim: DVec2,
    /// How far its direction may be off, in radians.
    leeway: f64,
}

impl Lane {
    pub fn direction(&self) -> DVec2 {
        (self.aim - self.from).normalize_or_zero()
    }

    /// Where the cue ball must be at the moment of contact.
    pub fn ghost(&self) -> DVec2 {
        self.from - self.direction() * 2.0 * RADIUS
    }

    /// From 0 for no pot, toward 1.
    pub fn ease(&self, layout: &Layout, cue_ball: DVec2) -> f64 {
        let path = self.ghost() - cue_ball;
        let cut = path.normalize_or_zero().dot(self.direction());
        if cut < THINNEST || !is_clear(layout, self.call.ball, cue_ball, self.ghost()) {
            return 0.0;
        }
        // However near the cue ball is, throw is as hard to judge as some distance.
        let allowed = self.leeway * 2.0 * RADIUS * cut / (path.length() + 0.15);
        allowed / (allowed + TYPICAL_ERROR)
    }
}

/// Whether a ball can travel between two points past all but the cue ball and `ball`.
fn is_clear(layout: &Layout, ball: u8, from: DVec2, to: DVec2) -> bool {
    layout.iter().all(|(other, at)| {
        other == ball || other == CUE_BALL || distance_to_segment(at, from, to) > 2.0 * RADIUS
    })
}

pub(super) fn lanes(game: &Game) -> Vec<Lane> {
    let mut lanes = Vec::new();
    for (ball, from) in
        game.targets().into_iter().filter_map(|ball| Some((ball, game.layout[ball]?)))
    {
        for (index, pocket) in game.table.pockets().into_iter().enumerate() {
            let hangs = (from - pocket.mouth).dot(pocket.inward) > -RADIUS
                && from.distance(pocket.mouth) < 0.06;
            let aim = if hangs {
                pocket.hole
            } else {
                pocket.mouth + pocket.inward * if pocket.is_corner { 0.017 } else { 0.0 }
            };
            let squareness = (aim - from).normalize_or_zero().dot(pocket.inward);
            // Half the width that is left for the ball's centre.
            let width = if pocket.is_corner {
                0.05 * squareness - 0.018
            } else {
                0.0645 * squareness - RADIUS
            };
            if width > 0.004 && is_clear(&game.layout, ball, from, aim) {
                lanes.push(Lane {
                    call: Call { ball, pocket: index },
                    from,
                    aim,
                    leeway: (width / from.distance(aim)).min(0.4),
                });
            }
        }
    }
    lanes
}

/// How easy the best pot is for whoever is next, with a little for having a choice.
pub(super) fn prospects(game: &Game) -> f64 {
    let mut eases: Vec<_> =
        lanes(game).iter().map(|lane| lane.ease(&game.layout, game.cue_ball())).collect();
    eases.sort_by(|a, b| b.total_cmp(a));
    eases.iter().zip([0.85, 0.15]).map(|(ease, weight)| ease * weight).sum()
}

/// How open the next player's balls are, pot or no pot: from −1 for a snooker, up through those in
/// plain view and near, to those so near a pocket that even a kick may sink them.
pub(super) fn exposure(game: &Game) -> f64 {
    let targets: Vec<_> =
        game.targets().into_iter().filter_map(|ball| Some((ball, game.layout[ball]?))).collect();
    let in_view =
        targets.iter().filter(|&&(ball, at)| is_clear(&game.layout, ball, game.cue_ball(), at));
    let nearness = in_view.map(|(_, at)| {
        1.0 - at.distance(game.cue_ball()) / (2.0 * game.table.half_size().length())
    });
    let to_pockets = targets
        .iter()
        .flat_map(|(_, at)| game.table.pockets().map(|pocket| at.distance(pocket.mouth)));
    nearness.fold(-1.0, f64::max)
        + 2.0 * (1.0 - to_pockets.fold(NEAR_POCKET, f64::min) / NEAR_POCKET)
}
