//! 9-ball.

use super::{Facts, Hand, Loss, Ruling};

const NINE: u8 = 9;

pub(super) fn rule(facts: &Facts, ruling: &mut Ruling) {
    let turn = facts.standing.turn;
    let pushed_out = facts.shot.push_out && facts.standing.may_push_out;
    ruling.foul = if pushed_out { facts.ball_astray() } else { facts.foul() };
    if pushed_out || ruling.foul.is_some() {
        ruling.spot_if_potted(NINE);
    }
    ruling.next.fouls[turn] = if ruling.foul.is_some() { ruling.next.fouls[turn] + 1 } else { 0 };

    if ruling.next.fouls[turn] >= 3 {
        ruling.lose(Loss::ThreeFouls);
    } else if ruling.foul.is_some() {
        ruling.next.hand = Some(Hand::Anywhere);
        ruling.pass_turn();
    } else if ruling.potted.contains(&NINE) {
        ruling.next.winner = Some(turn);
    } else {
        ruling.next.may_push_out = facts.standing.is_break;
        ruling.next.may_pass = pushed_out;
        if pushed_out || ruling.potted.is_empty() {
            ruling.pass_turn();
        }
    }
}
