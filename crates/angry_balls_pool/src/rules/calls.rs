//! Works out which ball and pocket a shot is meant for.

use super::Game;
use crate::{
    simulation::{Event, Record, Simulator},
    table::{Call, Layout, Shot},
};

impl Simulator {
    /// What a shot may be meant as, the likeliest first: each of the player's balls that its `record`
    /// pots, and then the first ball hit, in the pocket that it is sent most nearly toward.
    pub fn likely_calls(&self, game: &Game, shot: &Shot, record: &Record) -> Vec<Call> {
        let targets = game.targets();
        let direct = self.direct_call(&game.layout, shot);
        let pots = record.events.iter().filter_map(|event| match *event {
            Event::Pot(ball, pocket) if targets.contains(&ball) => Some(Call { ball, pocket }),
            _ => None,
        });
        let mut calls: Vec<_> = pots.collect();
        calls.sort_by_key(|call| direct.is_none_or(|direct| direct.ball != call.ball));
        calls.extend(direct);
        calls
    }

    fn direct_call(&self, layout: &Layout, shot: &Shot) -> Option<Call> {
        let (ball, seen) = self.first_hit(layout, shot)?;
        let alignments = self.pieces.table.pockets().map(|pocket| {
            (pocket.mouth + 0.03 * pocket.inward - seen.centre)
                .normalize_or_zero()
                .dot(seen.velocity)
        });
        Some(Call {
            ball,
            pocket: (0..6).max_by(|&a, &b| alignments[a].total_cmp(&alignments[b]))?,
        })
    }
}
