//! How the computer plays three-cushion: it tries many shots off each ball, and keeps the one that scores
//! most often with the errors of its hand.

use super::trials::{Plan, Trials};
use crate::{
    rules::three_cushion::is_carom,
    simulation::{Event, Record},
    table::Shot,
};
use bevy::{math::DVec2, prelude::*};

/// Touching balls are respotted unless a shot scores this often.
pub(super) const EVEN: f64 = 0.4;

/// One shot in so many goes to a cushion first.
const BANKS: u32 = 5;

fn worth(trials: &Trials, cue_ball: DVec2, shot: &Shot, record: &Record) -> f64 {
    let (_, ruling) = trials.conclude(cue_ball, shot, record);
    f64::from(ruling.foul.is_none() && is_carom(record, trials.game.cue()))
}

pub(super) async fn best(trials: &mut Trials<'_>) -> Option<Plan> {
    let game = trials.game;
    let cue_ball = game.cue_ball();
    let lines = Vec::from_iter(
        game.targets().into_iter().filter_map(|ball| Some(game.layout[ball]? - cue_ball)),
    );
    let is_undecided = |events: &[Event]| {
        let mut hits = events.iter().filter(|event| matches!(event, Event::Hit(_)));
        hits.next().is_none_or(|first| hits.all(|hit| hit == first))
    };
    let mut plans = Vec::new();
    let mut hopeful = None;
    for (count, line) in (0..trials.skill.caroms).zip(lines.iter().cycle()) {
        let [offset, speed, side, top] = [(-1.9, 1.9), (1.8, 4.2), (-0.4, 0.4), (-0.15, 0.28)]
            .map(|(low, high)| trials.rng.between(low, high));
        let is_bank = count % BANKS == BANKS - 1 && !game.standing.is_break;
        let aim = if is_bank {
            trials.rng.direction()
        } else {
            line + line.perp().normalize_or_zero() * f64::from(offset) * game.table.radius()
        };
        // Squirt would otherwise take a long shot wide.
        let shot = Shot { speed, tip: vec2(side, top), ..default() }
            .toward(aim)
            .turned(-3.0 * f64::from(side));
        let Some(record) = trials.run(cue_ball, &shot, is_undecided).await else { break };
        let plan = Plan { cue_ball, shot, worth: f64::from(is_carom(&record, game.cue())) };
        if plan.worth > 0.0 {
            plans.push(plan);
        } else if record.hits().next().is_some() && record.rails(game.cue(), ..) >= 3 {
            hopeful = Some(plan);
        }
        if trials.share_left() < 0.35 {
            break;
        }
    }
    let rounds = if trials.skill.is_expert {
        vec![[40, 4], [10, 12], [3, 24]]
    } else {
        vec![trials.skill.retries]
    };
    trials.winnow(plans, &rounds, worth).await.or(hopeful)
}
