//! Three-cushion billiards. Each player's cue ball has that player's number.

use super::{Facts, Foul, Game, Ruling};
use crate::simulation::Record;
use bevy::math::DVec2;

pub(super) const RED: u8 = 2;

/// At the break, the cue ball is this far beside the head spot.
const BREAK_OFFSET: f64 = 0.1825;

/// If the cue ball hit both other balls: how many cushions it touched before the second.
pub(crate) fn cushions_before_second(record: &Record, cue: u8) -> Option<usize> {
    let (_, first) = record.hits().next()?;
    let (second, _) = record.hits().find(|&(_, ball)| ball != first)?;
    Some(record.rails(cue, ..second))
}

pub(crate) fn is_carom(record: &Record, cue: u8) -> bool {
    cushions_before_second(record, cue).is_some_and(|cushions| cushions >= 3)
}

pub(super) fn rule(facts: &Facts, ruling: &mut Ruling) {
    let Facts { game, record, .. } = *facts;
    let is_at_red = record
        .hits()
        .next()
        .is_some_and(|(index, ball)| ball == RED && record.rails(game.cue(), ..index) == 0);
    ruling.foul = facts
        .lost()
        .next()
        .map(Foul::OffTable)
        .or((game.standing.is_break && !is_at_red).then_some(Foul::NotAtRed));
    ruling.spotted.extend(facts.lost());
    if ruling.foul.is_none() && is_carom(record, game.cue()) {
        ruling.score(1);
        ruling.next.run = ruling.next.run.saturating_add(1);
        let turn = ruling.next.turn;
        ruling.next.winner = (ruling.next.scores[turn] >= game.options.points).then_some(turn);
    } else {
        ruling.pass_turn();
    }
}

impl Game {
    /// The red goes on the foot spot, the cue ball that is to be played on the head spot, and the other on
    /// the middle. A ball whose spot is taken goes on that of the ball which has it.
    pub(super) fn spot_carom_ball(&mut self, ball: u8) {
        let table = self.table;
        let cue = self.cue();
        let spot_of =
            |ball: u8| table.spot_of(if ball == RED { RED } else { u8::from(ball != cue) });
        let in_the_way = self.layout.iter().find(|&(other, at)| {
            other != ball && at.distance(spot_of(ball)) < 2.0 * table.radius()
        });
        self.layout.put_in_line(ball, spot_of(in_the_way.map_or(ball, |(other, _)| other)), table);
    }

    pub(super) fn set_up_carom(&mut self) {
        let (cue, head_spot) = (self.cue(), self.table.spot_of(0));
        self.layout[RED] = Some(self.table.foot_spot());
        self.layout[1 - cue] = Some(head_spot);
        self.layout[cue] = Some(head_spot - DVec2::Y * BREAK_OFFSET);
    }
}
