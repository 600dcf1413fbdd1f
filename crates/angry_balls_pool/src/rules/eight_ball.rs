//! 8-ball. An 8 that is potted on the break is spotted.

use super::{Facts, Group, Hand, Loss, Ruling, Standing};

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
    let Standing { turn, is_break, .. } = *facts.standing;
    ruling.foul = facts.foul();
    let made = facts.shot.call.filter(|call| {
        facts.targets.contains(&call.ball)
            && facts.pots().any(|pot| pot == (call.ball, call.pocket))
    });
    let scored = if is_break { !ruling.potted.is_empty() } else { made.is_some() };

    if is_break {
        ruling.spot_if_potted(EIGHT);
    }
    if ruling.potted.contains(&EIGHT) {
        match made {
            _ if !facts.targets.contains(&EIGHT) => ruling.lose(Loss::EarlyEight),
            _ if ruling.foul.is_some() => ruling.lose(Loss::EightOnFoul),
            Some(call) if call.ball == EIGHT => ruling.next.winner = Some(turn),
            _ => ruling.lose(Loss::WrongPocket),
        }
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
