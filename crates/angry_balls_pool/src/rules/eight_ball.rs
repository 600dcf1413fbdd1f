//! 8-ball.

use super::{Facts, Foul, Group, Loss, Offer, Ruling, Standing, pool};
use crate::table::{Call, Hand};

const EIGHT: u8 = 8;

/// On an open table, a player may claim a group that is already all down, and shoot at the 8.
pub(super) fn targets(standing: &Standing, mut objects: Vec<u8>) -> Vec<u8> {
    let own = standing.groups.map(|groups| groups[standing.turn]);
    let may_be_own = |group| own.is_none_or(|own| own == group);
    let is_clear = |group| objects.iter().all(|&ball| Group::of(ball) != Some(group));
    let is_on_eight = [Group::Solids, Group::Stripes]
        .into_iter()
        .any(|group| may_be_own(group) && is_clear(group));
    objects.retain(|&ball| Group::of(ball).map_or(is_on_eight, may_be_own));
    objects
}

pub(super) fn rule(facts: &Facts, ruling: &mut Ruling) {
    let Facts { game, shot, record } = *facts;
    let Standing { turn, is_break, .. } = game.standing;
    let targets = game.targets();
    ruling.foul = pool::foul(facts);
    let is_made = |call: &Call| {
        targets.contains(&call.ball) && record.pots().any(|pot| pot == (call.ball, call.pocket))
    };
    let made = shot.call.filter(|call| !shot.safety && is_made(call));
    let scored = if is_break { !ruling.potted.is_empty() } else { made.is_some() };

    if is_break && ruling.potted.contains(&EIGHT) {
        ruling.next.offer = Some(Offer::EightOnBreak);
    }
    ruling.potted.extend(facts.lost_objects());
    ruling.spot_if(|ball| is_break && ball == EIGHT);
    if ruling.potted.contains(&EIGHT) {
        match made {
            _ if facts.lost().any(|ball| ball == EIGHT) => ruling.lose(Loss::EightOffTable),
            _ if !targets.contains(&EIGHT) => ruling.lose(Loss::EarlyEight),
            _ if ruling.foul.is_some() => ruling.lose(Loss::EightOnFoul),
            Some(call) if call.ball == EIGHT => ruling.next.winner = Some(turn),
            _ => ruling.lose(Loss::WrongPocket),
        }
    } else if is_break && matches!(ruling.foul, Some(Foul::WeakBreak(_) | Foul::NoHit)) {
        ruling.next.offer = Some(Offer::WeakBreak);
        ruling.pass_turn();
    } else if ruling.foul.is_some() {
        ruling.next.hand = Some(if is_break { Hand::Kitchen } else { Hand::Anywhere });
        ruling.pass_turn();
    } else if !scored {
        ruling.pass_turn();
    } else if let Some(group) = made.filter(|_| !is_break).and_then(|call| Group::of(call.ball)) {
        let mut groups = [Group::Solids, Group::Stripes];
        if groups[turn] != group {
            groups.reverse();
        }
        ruling.next.groups = Some(groups);
    }
}
