//! The expert's judgement of a table: roughly, a player's chance of winning from it.

use super::{
    sight::{self, Lane},
    trials::Trials,
};
use crate::{
    rules::{Game, Group, Kind, Offer, snooker},
    simulation::Record,
    table::{CUE_BALL, Hand, Shot},
};
use bevy::math::{DVec2, FloatExt};

pub(super) const EVEN: f64 = 0.5;

/// A player's chance after missing a pot.
pub(super) const AFTER_MISS: f64 = 0.3;

/// That when snookered, and with only a safety to play. In snooker, a foul gives no ball in hand.
const DEFENCE_IN_POOL: [f64; 2] = [0.24, 0.46];
const DEFENCE_IN_SNOOKER: [f64; 2] = [0.44, 0.5];

/// What each ball that is still to pot takes from the chance of a player who is running out.
const RISK_A_BALL: f64 = 0.03;

/// What a point of snooker is worth.
const POINT: f64 = 0.02;

/// What a shot leaves its player.
pub(super) fn worth(trials: &Trials, cue_ball: DVec2, shot: &Shot, record: &Record) -> f64 {
    let shooter = trials.game.standing.turn;
    let (after, ruling) = trials.conclude(cue_ball, shot, record);
    let deviation = trials.skill.errors[0].to_radians();
    if after.kind == Kind::Practice {
        return match (record.layout[CUE_BALL], ruling.potted.len()) {
            (None, _) => 0.0,
            (_, 0) => AFTER_MISS,
            _ => EVEN.lerp(1.0, best_pot(&after, deviation)),
        };
    }
    let points = POINT * f64::from(ruling.points) * if ruling.foul.is_some() { -1.0 } else { 1.0 };
    let for_mover = || {
        let chance = chance(&after, deviation);
        let may_hand_back = matches!(
            after.standing.offer,
            Some(Offer::PushOut | Offer::AfterFoul | Offer::DryBreak)
        );
        if may_hand_back { chance.max(1.0 - chance) } else { chance }
    };
    points
        + match after.standing.winner {
            Some(winner) => f64::from(winner == shooter),
            None if after.standing.turn == shooter => for_mover(),
            None => 1.0 - for_mover(),
        }
}

/// That of the player whose turn it is.
fn chance(game: &Game, deviation: f64) -> f64 {
    let running = if_potted(game);
    let pot = match game.standing.hand {
        Some(Hand::Anywhere) if sight::lanes(game).next().is_some() => 0.98,
        Some(Hand::Anywhere) => 0.6,
        Some(Hand::Kitchen | Hand::D) => best_pot(game, deviation).max(0.6),
        None => best_pot(game, deviation),
    };
    let attack = AFTER_MISS.lerp(running, pot);
    let on_fouls = 0.05 * f64::from(game.standing.fouls[game.standing.turn]);
    let defence = if game.standing.may_push_out {
        EVEN - 0.03
    } else {
        let [snookered, with_safety] =
            if game.kind.has_score() { DEFENCE_IN_SNOOKER } else { DEFENCE_IN_POOL };
        (snookered - on_fouls).lerp(with_safety, view(game))
    };
    // With no pot, there is no attack. With a poor one, to have the choice is still worth a little.
    if pot > 0.0 {
        attack.max(defence) + 0.15 * attack.min(defence) * pot * (1.0 - pot)
    } else {
        defence
    }
}

/// The chance of a player who has made the next pot.
fn if_potted(game: &Game) -> f64 {
    let objects = || game.layout.iter().filter(|&(ball, _)| ball != CUE_BALL);
    let own = game.standing.groups.map(|groups| groups[game.standing.turn]);
    let left = match game.kind {
        Kind::NineBall => objects().count().saturating_sub(1),
        Kind::EightBall => {
            objects().filter(|&(ball, _)| Group::of(ball) == own.or(Some(Group::Solids))).count()
        }
        _ => objects().count().saturating_sub(1).min(7),
    };
    // A ball of 9-ball that has no way to a pocket will end the run, unless it is freed first.
    let is_stuck = |&ball: &(u8, DVec2)| sight::lanes_of(game, ball).next().is_none();
    let stuck = if game.kind == Kind::NineBall {
        objects().skip(1).filter(is_stuck).count().min(2)
    } else {
        0
    };
    1.0 - RISK_A_BALL * left as f64 - 0.04 * stuck as f64
}

/// The chance of making the best pot and going on, with a little for having another.
fn best_pot(game: &Game, deviation: f64) -> f64 {
    let cue_ball = game.cue_ball();
    let is_last = game.layout.iter().count() == 2;
    let mut chances = [0.0; 2];
    for lane in sight::lanes(game) {
        let prize = if game.standing.is_on_colour {
            0.86 + 0.02 * f64::from(snooker::value(lane.ball))
        } else {
            1.0
        };
        let chance = of_pot(game, &lane, cue_ball, deviation)
            * prize
            * if is_last { 1.0 } else { control(&lane, cue_ball) };
        if chance > chances[1] {
            chances = [chance.max(chances[0]), chance.min(chances[0])];
        }
    }
    chances[0] + 0.2 * (1.0 - chances[0]) * chances[1]
}

/// The chance that a pot is made, by an aim with this deviation in radians.
pub(super) fn of_pot(game: &Game, lane: &Lane, cue_ball: DVec2, deviation: f64) -> f64 {
    let margin = 0.9 * lane.allowance(game, cue_ball) / deviation;
    // Near a rail or over a ball, the stick is raised, and the tip has few places.
    let room = (game.table.half_size() - cue_ball.abs()).min_element();
    let is_cramped = room < 2.0 * game.table.radius();
    libm::erf(margin * std::f64::consts::FRAC_1_SQRT_2) * if is_cramped { 0.93 } else { 1.0 }
}

/// How freely the cue ball can be sent on from a pot. Dead straight leaves one line, and thin leaves no brakes.
fn control(lane: &Lane, cue_ball: DVec2) -> f64 {
    let cut = lane.cut(cue_ball);
    let straightness = ((cut - 0.985) / 0.015).max(0.0);
    let thinness = ((0.75 - cut) / 0.58).clamp(0.0, 1.0);
    1.0 - 0.06 * straightness - 0.2 * thinness - 0.04 * lane.ghost.distance(cue_ball).min(2.0)
}

/// How well the player can see a ball that is on, from 0 for not at all to 1 for whole and near.
fn view(game: &Game) -> f64 {
    let from = game.cue_ball();
    let targets = game.targets();
    let of_ball = |&ball: &u8| {
        let parts = game.layout.view_of(from, ball, game.table, |other| {
            other != CUE_BALL && !targets.contains(&other)
        });
        let share = [0.0, 0.6, 0.85, 1.0][parts.iter().filter(|&&is_seen| is_seen).count()];
        share * game.layout[ball].map_or(0.0, |at| 1.0 - 0.25 * (at.distance(from) / 2.0).min(1.0))
    };
    targets.iter().map(of_ball).fold(0.0, f64::max)
}
