//! The first shot of a game of pool or snooker.

use super::{
    odds,
    trials::{Plan, Trials},
};
use crate::{
    rules::{Game, Kind, snooker::YELLOW},
    table::{CUE_BALL, Shot, Table},
};
use bevy::{math::DVec2, prelude::*};

/// How many breaks the expert looks at. One try says little of a break, so it looks at few, and tries each often.
const BREAKS: usize = 16;
const ROUNDS: [[usize; 2]; 3] = [[BREAKS, 10], [6, 24], [2, 48]];

pub(super) async fn best(trials: &mut Trials<'_>) -> Plan {
    let usual = usual(trials);
    if !trials.skill.is_expert {
        return usual;
    }
    let plans = Vec::from_iter((0..BREAKS).map(|_| varied(trials)));
    trials.winnow(plans, &ROUNDS, odds::worth).await.unwrap_or(usual)
}

/// From this share of the way to the side, at the rack, and this many radii to the left of full.
fn plan(game: &Game, side: f64, offset: f64, shot: Shot) -> Plan {
    let mut game = game.clone();
    let table = game.table;
    let width = if table == Table::Snooker { Table::D_RADIUS } else { table.half_size().y };
    game.place(CUE_BALL, DVec2::new(table.head_string(), side * width));
    let balls =
        game.layout.iter().filter(|&(ball, _)| ball != CUE_BALL && ball < YELLOW).map(|(_, at)| at);
    // In snooker that is the red at the end of the last row, and in pool the apex.
    let rank = |at: &DVec2| if table == Table::Snooker { -at.y * side } else { at.x };
    let line =
        balls.min_by(|a, b| rank(a).total_cmp(&rank(b))).unwrap_or_default() - game.cue_ball();
    let aim = line + line.perp().normalize_or_zero() * offset * table.radius();
    Plan { cue_ball: game.cue_ball(), shot: shot.toward(aim), worth: odds::EVEN }
}

fn usual(trials: &mut Trials) -> Plan {
    let side = f64::from(trials.rng.between(-1.0, 1.0));
    if trials.game.table == Table::Snooker {
        return plan(
            trials.game,
            0.4 * side.signum(),
            1.3 * side.signum(),
            Shot { speed: 2.2, ..default() },
        );
    }
    let width = if trials.game.kind == Kind::NineBall { 0.8 } else { 0.4 };
    plan(
        trials.game,
        side * width,
        0.0,
        Shot { speed: trials.skill.break_speed, tip: vec2(0.0, -0.1), ..default() },
    )
}

fn varied(trials: &mut Trials) -> Plan {
    let [side, offset, power, top] = [0; 4].map(|_| trials.rng.between(-1.0, 1.0));
    if trials.game.table == Table::Snooker {
        let sign = f64::from(side.signum());
        let shot = Shot { speed: 2.2 + 0.6 * power, tip: vec2(0.0, 0.2 * top), ..default() };
        return plan(
            trials.game,
            sign * (0.45 + 0.2 * f64::from(side.abs())),
            sign * (1.3 + 0.35 * f64::from(offset)),
            shot,
        );
    }
    // A full hit with no spin leaves the cue ball in the middle. From nearer the rail, the stick is too steep.
    let shot = Shot {
        speed: trials.skill.break_speed * (0.85 + 0.15 * power),
        tip: vec2(0.0, 0.12 * top),
        ..default()
    };
    plan(
        trials.game,
        0.7 * f64::from(side.signum() * side.abs().sqrt()),
        0.1 * f64::from(offset),
        shot,
    )
}
