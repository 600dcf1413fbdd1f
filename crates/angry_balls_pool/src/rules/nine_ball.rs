//! 9-ball.

use super::{Facts, Loss, Offer, Ruling, pool};
use crate::table::Hand;

const NINE: u8 = 9;

/// A tournament break must pot this many balls, or send them behind the head string.
const DRIVEN: usize = 3;

pub(super) fn rule(facts: &Facts, ruling: &mut Ruling) {
    let Facts { game, shot, record } = *facts;
    let turn = game.standing.turn;
    let pushed_out = shot.push_out && game.standing.may_push_out;
    let is_driven =
        |&ball: &u8| record.reached_kitchen >> ball & 1 == 1 || record.layout[ball].is_none();
    let is_dry = game.standing.is_break
        && game.options.tournament_break
        && (1..=NINE).filter(is_driven).count() < DRIVEN;
    ruling.foul = if pushed_out { facts.ball_astray() } else { pool::foul(facts) };
    ruling.potted.extend(facts.lost_objects());
    if pushed_out || is_dry || ruling.foul.is_some() {
        ruling.spot_if(|ball| ball == NINE);
    }
    ruling.next.fouls[turn] = if ruling.foul.is_some() { ruling.next.fouls[turn] + 1 } else { 0 };

    if ruling.next.fouls[turn] >= 3 {
        ruling.lose(Loss::ThreeFouls);
    } else if ruling.foul.is_some() {
        ruling.next.hand = Some(Hand::Anywhere);
        ruling.pass_turn();
    } else if is_dry || pushed_out {
        ruling.next.offer = Some(if is_dry { Offer::DryBreak } else { Offer::PushOut });
        ruling.pass_turn();
    } else if ruling.potted.contains(&NINE) {
        ruling.next.winner = Some(turn);
    } else {
        ruling.next.may_push_out = game.standing.is_break;
        if ruling.potted.is_empty() {
            ruling.pass_turn();
        }
    }
}
