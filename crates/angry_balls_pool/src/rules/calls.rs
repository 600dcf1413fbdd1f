//! Works out which ball and pocket a shot is meant for.

use super::Game;
use crate::{
    simulation::{Contact, Record, Simulator},
    table::{Call, Layout, Shot},
};

impl Simulator {
    /// What a shot may be meant as, the likeliest first: each of the player's balls that its `record`
    /// pots, and then the first ball hit, in the pocket that it is sent most nearly toward.
    /// A shot that hits nothing is meant for the ball that it is aimed most nearly at.
    pub fn likely_calls(&self, game: &Game, shot: &Shot, record: &Record) -> Vec<Call> {
        let targets = game.targets();
        let contact = self.first_contact(&game.layout, shot, usize::MAX);
        let direct = contact.and_then(|contact| self.direct_call(&game.layout, &contact));
        let pots = record.pots().filter(|(ball, _)| targets.contains(ball));
        let mut calls = Vec::from_iter(pots.map(|(ball, pocket)| Call { ball, pocket }));
        calls.sort_by_key(|call| direct.is_none_or(|direct| direct.ball != call.ball));
        calls.extend(direct);
        if game.needs_nomination() {
            // In snooker, only the first ball that is hit can be the one that is meant.
            calls.retain(|call| {
                targets.contains(&call.ball)
                    && direct.is_some_and(|direct| direct.ball == call.ball)
            });
            let alignment = |&ball: &u8| {
                game.layout[ball].map_or(-1.0, |at| {
                    (at - game.cue_ball()).normalize_or_zero().dot(shot.direction.as_dvec2())
                })
            };
            let nearest = targets.into_iter().max_by(|a, b| alignment(a).total_cmp(&alignment(b)));
            calls.extend(nearest.map(|ball| Call { ball, pocket: 0 }));
        }
        calls
    }

    /// The ball that is hit, in the pocket that it is sent most nearly toward.
    pub(crate) fn direct_call(&self, layout: &Layout, contact: &Contact) -> Option<Call> {
        let from = layout[contact.ball]?;
        let pockets = self.pieces.table.pockets().iter();
        let alignments = pockets.map(|pocket| {
            (pocket.mouth + 0.03 * pocket.inward - from).normalize_or_zero().dot(contact.sent)
        });
        let (pocket, _) = alignments.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Call { ball: contact.ball, pocket })
    }
}
