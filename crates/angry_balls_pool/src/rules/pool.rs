//! The fouls that 8-ball and 9-ball share.

use super::{Facts, Foul};
use crate::{
    simulation::Event,
    table::{CUE_BALL, Hand},
};

pub(super) fn foul(facts: &Facts) -> Option<Foul> {
    facts.ball_astray().or_else(|| bad_hit(facts))
}

fn bad_hit(&Facts { game, record, .. }: &Facts) -> Option<Foul> {
    let Some((index, first)) = record.hits().next() else { return Some(Foul::NoHit) };
    let is_behind = game.layout[first].is_some_and(|centre| centre.x < game.table.head_string());
    let is_railed = |&ball: &u8| record.rails(ball, index..) > 0;
    let objects_railed = (1..game.table.ball_count()).filter(is_railed).count();

    if !game.targets().contains(&first) {
        Some(Foul::WrongBall(first))
    } else if game.standing.hand == Some(Hand::Kitchen)
        && is_behind
        && !record.events[..index].contains(&Event::LeftKitchen)
    {
        Some(Foul::InKitchen)
    } else if record.pots().next().is_some() {
        None
    } else if game.standing.is_break {
        (objects_railed < 4).then_some(Foul::WeakBreak(objects_railed))
    } else {
        (objects_railed == 0 && !is_railed(&CUE_BALL)).then_some(Foul::NoRail)
    }
}
