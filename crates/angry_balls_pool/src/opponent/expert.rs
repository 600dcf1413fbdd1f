//! How the expert finds a shot. It tries every kind that it knows, and keeps whichever leaves the best odds
//! with the errors of its hand.

use super::{
    odds::{self, AFTER_MISS, EVEN},
    sight::{self, Lane},
    trials::{Plan, Trials, better},
};
use crate::{
    rules::{Game, Kind},
    table::{CUE_BALL, Call, Shot, chance::turned},
};
use bevy::{math::DVec2, prelude::*};
use std::f64::consts::TAU;

const TIPS: [Vec2; 11] = [
    vec2(0.0, 0.0),
    vec2(0.0, 0.4),
    vec2(0.0, -0.44),
    vec2(0.0, 0.2),
    vec2(0.0, -0.22),
    vec2(0.3, 0.3),
    vec2(-0.3, 0.3),
    vec2(0.3, -0.3),
    vec2(-0.3, -0.3),
    vec2(0.35, 0.0),
    vec2(-0.35, 0.0),
];

/// With ball in hand, the cuts that it gives itself, in radians.
const CUTS: [f64; 5] = [0.0, 0.25, -0.25, 0.55, -0.55];

/// How many plans each round keeps, and how often it tries each.
const ROUNDS: [[usize; 2]; 3] = [[60, 4], [16, 12], [4, 32]];

/// With a shot that is worth this much, it looks no further.
const GOOD_ENOUGH: f64 = 0.7;

/// It tries kicks if nothing else is worth this much.
const KICK_BELOW: f64 = 0.4;

pub(super) async fn best(trials: &mut Trials<'_>) -> Option<Plan> {
    let game = trials.game;
    let plans = pots(trials).await;
    let mut best = trials.winnow(plans, &ROUNDS, odds::worth).await;
    let is_below = |best: Option<Plan>, worth: f64| best.is_none_or(|plan| plan.worth < worth);
    if is_below(best, GOOD_ENOUGH) {
        let mut plans = indirect_pots(trials).await;
        if game.kind != Kind::Practice {
            plans.extend(safeties(trials).await);
        }
        best =
            best.into_iter().chain(trials.winnow(plans, &ROUNDS, odds::worth).await).reduce(better);
    }
    if is_below(best, EVEN) && game.standing.may_push_out {
        let plans = push_outs(trials).await;
        best = best
            .into_iter()
            .chain(trials.winnow(plans, &[[8, 8]], odds::worth).await)
            .reduce(better);
    }
    if is_below(best, KICK_BELOW) {
        let plans = kicks(trials).await;
        best =
            best.into_iter().chain(trials.winnow(plans, &ROUNDS, odds::worth).await).reduce(better);
    }
    best
}

/// Speeds from the first to the last, each the same share above the one before.
fn speeds(slowest: f64, fastest: f64, count: u8) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |step| {
        (slowest * libm::pow(fastest / slowest, f64::from(step) / f64::from(count - 1))) as f32
    })
}

/// Plays a shot with no error.
async fn plan(trials: &mut Trials<'_>, cue_ball: DVec2, shot: Shot) -> Option<Plan> {
    let record = trials.run(cue_ball, &shot, |_| true).await?;
    let shot = trials.called(shot, &record);
    Some(Plan { cue_ball, shot, worth: odds::worth(trials, cue_ball, &shot, &record) })
}

/// Finds the aim that sends a ball along its lane, whatever squirt, swerve and throw do.
async fn aimed(trials: &mut Trials<'_>, lane: &Lane, cue_ball: DVec2, shot: Shot) -> Option<Shot> {
    // About what squirt takes, after some of it has swerved back.
    let mut shot = Shot { call: Some(lane.call), ..shot }
        .toward(lane.ghost - cue_ball)
        .turned(-3.0 * f64::from(shot.tip.x));
    for _ in 0..3 {
        let contact = trials
            .first_contact(cue_ball, &shot, 1)
            .await
            .filter(|contact| contact.ball == lane.ball)?;
        let error = lane.direction.perp_dot(contact.sent.try_normalize()?);
        shot = shot.turned(sight::aim_for_error(error, &contact, lane, cue_ball));
        if error.abs() < 0.5 * lane.leeway.min(0.04) {
            break;
        }
    }
    Some(shot)
}

async fn pots(trials: &mut Trials<'_>) -> Vec<Plan> {
    let game = trials.game;
    let deviation = trials.skill.errors[0].to_radians();
    let mut options = sight::easiest(game, &CUTS);
    let easiest = options
        .first()
        .map_or(0.0, |&(_, lane, place)| odds::of_pot(game, &lane, place, deviation));
    options.retain(|&(_, lane, place)| odds::of_pot(game, &lane, place, deviation) > 0.6 * easiest);
    options.truncate(if game.standing.hand.is_some() { 10 } else { 5 });
    // The more pots there are, the fewer ways it plays each.
    let (tips, count) = match options.len() {
        0..=1 => (&TIPS[..], 16),
        2..=3 => (&TIPS[..], 9),
        4..=5 => (&TIPS[..9], 7),
        _ => (&TIPS[..5], 7),
    };
    let mut plans = Vec::new();
    for (_, lane, cue_ball) in options {
        let chance = odds::of_pot(game, &lane, cue_ball, deviation);
        for &tip in tips {
            for speed in speeds(0.6, 5.0, count) {
                let Some(shot) =
                    aimed(trials, &lane, cue_ball, Shot { speed, tip, ..default() }).await
                else {
                    continue;
                };
                // The errors of a hard shot, or one with much spin, will cost more.
                let risk = 0.006 * f64::from(speed) + 0.03 * f64::from(tip.x.abs());
                let tried = plan(trials, cue_ball, shot).await;
                plans.extend(tried.map(|plan| Plan {
                    worth: AFTER_MISS.lerp(plan.worth, chance) - risk,
                    ..plan
                }));
            }
        }
        if trials.share_left() < 0.65 {
            break;
        }
    }
    plans
}

/// Lanes off one cushion into a pocket. A cushion is no mirror, so each comes with its neighbours.
fn banks(game: &Game, (ball, from): (u8, DVec2)) -> Vec<Lane> {
    let table = game.table;
    let room = table.half_size() - table.radius();
    let mut lanes = Vec::new();
    for outward in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let depth = |point: DVec2| room.dot(outward.abs()) - point.dot(outward);
        for (index, pocket) in table
            .pockets()
            .iter()
            .enumerate()
            .filter(|(_, pocket)| pocket.inward.dot(outward) < 0.0)
        {
            let aim = sight::aim_of(pocket, table);
            let image = aim + outward * 2.0 * depth(aim);
            let bounce = from.lerp(image, depth(from) / (depth(from) + depth(aim)));
            if depth(from) > table.radius()
                && sight::is_clear(game, ball, [from, bounce])
                && sight::is_clear(game, ball, [bounce, aim])
            {
                let lane = |step: i8| {
                    let to = from + turned(image - from, 0.02 * f64::from(step));
                    Lane::new(
                        Call { ball, pocket: index },
                        (ball, from),
                        to,
                        0.03 / from.distance(image),
                        table,
                    )
                };
                lanes.extend((-4..=4).map(lane));
            }
        }
    }
    lanes
}

/// Lanes into another ball, which then goes straight into a pocket. Throw moves that one too, so each comes
/// with its neighbours.
fn combinations(game: &Game, (ball, from): (u8, DVec2)) -> Vec<Lane> {
    let targets = game.targets();
    let counts = |other: u8| {
        other != ball
            && other != CUE_BALL
            && (game.kind == Kind::NineBall || targets.contains(&other))
    };
    let onward = game
        .layout
        .iter()
        .filter(|&(other, _)| counts(other))
        .flat_map(|other| sight::lanes_of(game, other));
    let mut lanes = Vec::new();
    for second in onward.filter(|second| second.cut(from) > 0.6) {
        let blocks = |other| ![CUE_BALL, ball, second.ball].contains(&other);
        if game.layout.is_clear([from, second.ghost], game.table, blocks) {
            let leeway =
                second.leeway * 2.0 * game.table.radius() / (from.distance(second.ghost) + 0.05);
            let lane = |aside: f64| {
                Lane::new(
                    second.call,
                    (ball, from),
                    second.ghost + second.direction.perp() * aside,
                    leeway,
                    game.table,
                )
            };
            lanes.extend([-0.002, 0.0, 0.002].map(lane));
        }
    }
    lanes
}

async fn indirect_pots(trials: &mut Trials<'_>) -> Vec<Plan> {
    let game = trials.game;
    let lanes = sight::targets(game)
        .into_iter()
        .flat_map(|target| [banks(game, target), combinations(game, target)])
        .flatten();
    let placed = lanes.flat_map(|lane| {
        lane.places(game, &[0.0])
            .into_iter()
            .map(move |place| (lane.allowance(game, place), lane, place))
    });
    let mut options = Vec::from_iter(placed.filter(|&(allowance, ..)| allowance > 0.0));
    options.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut plans = Vec::new();
    for (_, lane, cue_ball) in options.into_iter().take(27) {
        for speed in [1.8, 3.0] {
            if let Some(shot) = aimed(trials, &lane, cue_ball, Shot { speed, ..default() }).await {
                plans.extend(plan(trials, cue_ball, shot).await);
            }
        }
    }
    plans
}

async fn safeties(trials: &mut Trials<'_>) -> Vec<Plan> {
    const SHOTS: usize = 1200;
    let game = trials.game;
    let cue_ball = game.cue_ball();
    let is_in_view = |&(ball, _): &(u8, DVec2)| {
        game.layout.view_of(cue_ball, ball, game.table, |other| other != CUE_BALL).contains(&true)
    };
    let lines = Vec::from_iter(
        sight::targets(game).into_iter().filter(is_in_view).map(|(_, at)| at - cue_ball),
    );
    let mut plans = Vec::new();
    for line in lines.iter().cycle().take(SHOTS) {
        let [offset, power, top] = [(-1.9, 1.9), (0.0, 1.0), (-0.44, 0.44)]
            .map(|(low, high)| trials.rng.between(low, high));
        let aim = line + line.perp().normalize_or_zero() * f64::from(offset) * game.table.radius();
        let slowest = 0.35 + 0.4 * line.length().sqrt() as f32;
        let shot = Shot { speed: slowest + 2.6 * power * power, tip: vec2(0.0, top), ..default() };
        plans.extend(plan(trials, cue_ball, shot.toward(aim)).await);
        if trials.share_left() < 0.3 {
            break;
        }
    }
    plans
}

/// Rolls to where the other player would not know whether to take the shot or hand it back.
async fn push_outs(trials: &mut Trials<'_>) -> Vec<Plan> {
    let cue_ball = trials.game.cue_ball();
    let mut plans = Vec::new();
    for speed in speeds(0.25, 0.8, 4) {
        for step in 0..24 {
            let shot = Shot { speed, push_out: true, ..default() }.turned(15.0 * f64::from(step));
            plans.extend(plan(trials, cue_ball, shot).await);
        }
    }
    plans
}

/// Shots off the cushions that reach a legal ball first.
async fn kicks(trials: &mut Trials<'_>) -> Vec<Plan> {
    const DIRECTIONS: u16 = 400;
    let cue_ball = trials.game.cue_ball();
    let targets = trials.game.targets();
    let mut plans = Vec::new();
    // A stride that shares no factor with the count spreads the first few all round.
    for step in (0..DIRECTIONS).map(|step| u32::from(step) * 153 % u32::from(DIRECTIONS)) {
        let line = turned(DVec2::X, TAU * f64::from(step) / f64::from(DIRECTIONS));
        let shot = Shot { speed: 2.4, tip: vec2(0.0, 0.3), ..default() }.toward(line);
        if trials
            .first_contact(cue_ball, &shot, 3)
            .await
            .is_some_and(|contact| targets.contains(&contact.ball))
        {
            for speed in [1.3, 1.8, 2.4, 3.4] {
                plans.extend(plan(trials, cue_ball, Shot { speed, ..shot }).await);
            }
        }
        if trials.share_left() < 0.1 && !plans.is_empty() {
            break;
        }
    }
    plans
}
