//! How every level but the expert finds a shot: a pot, or failing that a safety, or failing that a kick.

use super::{
    sight::{self, Lane},
    trials::{Plan, Trials, better},
};
use crate::{
    rules::Offer,
    simulation::Record,
    table::{Shot, chance::turned},
};
use bevy::{math::DVec2, prelude::*};
use std::f64::consts::TAU;

/// What an outcome is worth to the shooter. A pot is worth from `POT` to 1, by what it leaves, and a
/// safe miss loses up to `LEAVE` for the pot that it leaves, and `EXPOSURE` for a ball left near.
const WIN: f64 = 1.6;
const LOSS: f64 = -2.5;
const FOUL: f64 = -1.0;
const POT: f64 = 0.45;
const LEAVE: f64 = 0.65;
const EXPOSURE: f64 = 0.2;
const POINT: f64 = 0.02;

/// It looks for a kick when nothing else is worth this much.
const KICK_BELOW: f64 = -0.7;

/// The directions that are swept for a way to a hidden ball.
const KICKS: u16 = 180;

/// Where a safety aims beside a ball, in radii, and how hard.
const SAFETY_OFFSETS: [f64; 5] = [0.0, -1.0, 1.0, -1.7, 1.7];
const SAFETY_SPEEDS: [f32; 4] = [0.75, 1.1, 1.6, 2.3];

/// A shot that is worth less than this is better left to the other player.
pub(super) fn even_after(offer: Option<Offer>) -> f64 {
    if offer == Some(Offer::PushOut) { 0.1 } else { -0.3 }
}

pub(super) async fn best(trials: &mut Trials<'_>) -> Option<Plan> {
    let plans = pots(trials).await;
    let mut best = surest(trials, plans).await;
    if best.is_none_or(|plan| plan.worth < trials.skill.safe_below) {
        let plans = safeties(trials).await;
        best = best.into_iter().chain(surest(trials, plans).await).reduce(better);
    }
    if best.is_none_or(|plan| plan.worth < KICK_BELOW) {
        let plans = kicks(trials).await;
        best = best.into_iter().chain(surest(trials, plans).await).reduce(better);
    }
    best
}

async fn pots(trials: &mut Trials<'_>) -> Vec<Plan> {
    let Trials { game, skill, .. } = *trials;
    let mut plans = Vec::new();
    for (ease, lane, cue_ball) in
        sight::easiest(game, &[0.0, 0.35, -0.35]).into_iter().take(skill.pots)
    {
        for &tip in skill.tips {
            for &speed in skill.speeds {
                let shot = aimed(
                    trials,
                    &lane,
                    cue_ball,
                    Shot { speed, tip, call: Some(lane.call), ..default() },
                )
                .await;
                // A harder pot must leave more to be worth it.
                let tried = plan(trials, cue_ball, shot).await;
                plans.extend(
                    tried.map(|plan| Plan { worth: plan.worth - 0.5 * (1.0 - ease), ..plan }),
                );
            }
        }
    }
    plans
}

/// Aims at the ghost ball, and then allows for the throw that a trial shows.
async fn aimed(trials: &mut Trials<'_>, lane: &Lane, cue_ball: DVec2, shot: Shot) -> Shot {
    let plain = shot.toward(lane.ghost - cue_ball);
    let contact = trials
        .first_contact(cue_ball, &plain, 1)
        .await
        .filter(|contact| contact.ball == lane.call.ball);
    let Some(sent) = contact.and_then(|contact| contact.sent.try_normalize()) else { return plain };
    let correction = DVec2::new(sent.dot(lane.direction), sent.perp_dot(lane.direction));
    shot.toward(lane.from + correction.rotate(lane.ghost - lane.from) - cue_ball)
}

async fn safeties(trials: &mut Trials<'_>) -> Vec<Plan> {
    let Trials { game, skill, .. } = *trials;
    let cue_ball = game.cue_ball();
    let mut lines = Vec::from_iter(
        game.targets().into_iter().filter_map(|ball| Some(game.layout[ball]? - cue_ball)),
    );
    lines.sort_by(|a, b| a.length().total_cmp(&b.length()));
    let mut plans = Vec::new();
    for line in lines.into_iter().take(skill.pots - 1) {
        for aim in SAFETY_OFFSETS
            .map(|offset| line + line.perp().normalize_or_zero() * offset * game.table.radius())
        {
            for speed in SAFETY_SPEEDS {
                plans.extend(plan(trials, cue_ball, Shot { speed, ..default() }.toward(aim)).await);
            }
        }
    }
    plans
}

/// Shots off the cushions that reach a legal ball first.
async fn kicks(trials: &mut Trials<'_>) -> Vec<Plan> {
    const MOST_RAILS: usize = 2;
    let cue_ball = trials.game.cue_ball();
    let targets = trials.game.targets();
    let first = trials.rng.direction();
    let mut plans = Vec::new();
    for step in 0..KICKS {
        let shot = Shot { speed: 2.6, ..default() }
            .toward(turned(first, TAU * f64::from(step) / f64::from(KICKS)));
        if trials
            .first_contact(cue_ball, &shot, MOST_RAILS)
            .await
            .is_some_and(|contact| targets.contains(&contact.ball))
        {
            plans.extend(plan(trials, cue_ball, shot).await);
        }
    }
    plans
}

/// Plays a shot with no error.
async fn plan(trials: &mut Trials<'_>, cue_ball: DVec2, shot: Shot) -> Option<Plan> {
    let record = trials.run(cue_ball, &shot, |_| true).await?;
    let shot = trials.called(shot, &record);
    Some(Plan { cue_ball, shot, worth: worth(trials, cue_ball, &shot, &record) })
}

async fn surest(trials: &mut Trials<'_>, plans: Vec<Plan>) -> Option<Plan> {
    trials.winnow(plans, &[trials.skill.retries], worth).await
}

fn worth(trials: &Trials, cue_ball: DVec2, shot: &Shot, record: &Record) -> f64 {
    let shooter = trials.game.standing.turn;
    let foresight = trials.skill.foresight;
    let (after, ruling) = trials.conclude(cue_ball, shot, record);
    let prospects = || 0.5.lerp(sight::prospects(&after), foresight);
    let points = POINT * f64::from(ruling.points);
    match ruling.next.winner {
        Some(winner) if winner == shooter => WIN,
        Some(_) => LOSS,
        None if ruling.foul.is_some() => FOUL - points,
        None if ruling.next.turn == shooter => POT.lerp(1.0, prospects()) + points,
        None => -LEAVE * prospects() - EXPOSURE * foresight * sight::exposure(&after),
    }
}
