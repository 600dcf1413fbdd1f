//! What is marked on the cloth: the table's own lines, the guide, and the coach's advice.

use super::{canvas::Canvas, shape::arc, table::CREST};
use crate::modes::pool::{
    coach::Coach,
    guide::{Detail, Guide, Outlook},
    palette,
    session::Session,
};
use angry_balls_pool::{DRILLS, Drill, Game, Goal, Hand, Kind, PotWindow, Table};
use bevy::{math::DVec2, prelude::*};
use std::f32::consts::FRAC_PI_2;

/// How much of the two balls' paths the ghost ball's guide shows after contact, in metres.
const ONWARD: f32 = 0.22;

const LINE: Color = Color::srgba(1.0, 1.0, 1.0, 0.6);
const WRONG: Color = Color::srgb(1.0, 0.3, 0.25);
const CALLED: Color = Color::srgb(1.0, 0.77, 0.3);
const GOOD: Color = Color::srgb(0.55, 1.0, 0.95);

fn on_cloth(point: DVec2) -> Vec3 {
    point.as_vec2().extend(0.0)
}

fn head_string(table: Table) -> [Vec3; 2] {
    [-1.0, 1.0].map(|side| on_cloth(DVec2::new(table.head_string(), side * table.half_size().y)))
}

pub fn of_table(canvas: &mut Canvas, table: Table) {
    let chalk = Color::WHITE.with_alpha(0.25);
    let spots = match table {
        Table::Snooker => {
            let middle = vec2(table.head_string() as f32, 0.0);
            let round = arc(FRAC_PI_2, 3.0 * FRAC_PI_2, 32);
            canvas.line(head_string(table), chalk);
            canvas
                .line(round.map(|way| (middle + way * Table::D_RADIUS as f32).extend(0.0)), chalk);
            16..22
        }
        Table::Carom => 0..3,
        _ => {
            canvas.line(head_string(table), chalk.with_alpha(0.035));
            1..2
        }
    };
    spots.for_each(|ball| canvas.blot(table.spot_of(ball).as_vec2(), 0.005, 0.2, chalk));
}

pub fn of_play(canvas: &mut Canvas, session: &Session, guide: &Guide, coach: &Coach) {
    let game = &session.game;
    let radius = game.table.radius() as f32;
    let mark_ball = |canvas: &mut Canvas, ball: u8| {
        game.layout[ball].inspect(|&centre| canvas.ring(on_cloth(centre), 1.3 * radius, CALLED));
    };
    if let Some(attempt) = &session.drill {
        of_drill(canvas, &DRILLS[attempt.index]);
    }
    if let Some(call) = guide.call(session) {
        if game.needs_call() {
            mark_pocket(canvas, game.table, call.pocket);
        }
        if session.is_aiming() {
            mark_ball(canvas, call.ball);
        }
    }
    if !session.awaits_human() {
        return;
    }
    if let [ball] = game.targets()[..]
        && game.kind != Kind::Practice
        && !session.shot.push_out
    {
        mark_ball(canvas, ball);
    }
    if game.kind != Kind::Practice && game.standing.hand.is_some() {
        canvas.ring(on_cloth(game.cue_ball()), 1.6 * radius, LINE);
    }
    if game.standing.hand == Some(Hand::Kitchen) {
        canvas.line(head_string(game.table), LINE.with_alpha(0.08));
    }
    let Some(outlook) = guide.outlook.as_ref().filter(|_| session.allows_help()) else { return };
    if let Some(window) = &outlook.window {
        of_window(canvas, window, outlook, game);
    }
    let detail = if coach.is_showing_hint(session) { Detail::FullPaths } else { guide.detail };
    if detail != Detail::Off {
        of_approach(canvas, outlook, session);
        of_paths(canvas, outlook, game, detail);
    }
}

fn mark_pocket(canvas: &mut Canvas, table: Table, pocket: usize) {
    if let Some(pocket) = table.pockets().get(pocket) {
        let above = pocket.hole.as_vec2().extend(table.rail_height() as f32 + 2.0 * CREST);
        for reach in [0.0, 0.002] {
            canvas.ring(above, pocket.radius as f32 + reach, CALLED);
        }
    }
}

fn of_drill(canvas: &mut Canvas, drill: &Drill) {
    let (centre, radius) = (drill.ring.0, drill.ring.1 as f32);
    let strength = if drill.goals.contains(&Goal::Ring) { 1.0 } else { 0.3 };
    canvas.blot(centre.as_vec2(), radius, 0.0, CALLED.with_alpha(0.08 * strength));
    canvas.ring(on_cloth(centre), radius, CALLED.with_alpha(strength));
    canvas.blot(centre.as_vec2(), 0.005, 0.0, CALLED.with_alpha(strength));
    for goal in drill.goals {
        if let Goal::Pot(_, pocket) = *goal {
            mark_pocket(canvas, drill.table, pocket);
        }
    }
}

/// A wedge of the aims that pot, and a cloud where the cue ball may stop.
fn of_window(canvas: &mut Canvas, window: &PotWindow, outlook: &Outlook, game: &Game) {
    let (from, radius) = (game.cue_ball().as_vec2(), game.table.radius() as f32);
    let reach = outlook.ghost_ball().map_or(0.5, |(_, ghost)| ghost.xy().distance(from));
    let [right, left] = window.turns;
    let color = if (right..=left).contains(&0.0) { GOOD } else { CALLED };
    let [right, left] = [right, left].map(|turn| from + window.shot.turned(turn).direction * reach);
    canvas.patch([from, right, left], color.with_alpha(0.5));
    canvas.line([right, from, left].map(|point| point.extend(0.0)), color.with_alpha(0.3));
    mark_pocket(canvas, game.table, window.call.pocket);
    for stop in &window.stops {
        canvas.blot(stop.as_vec2(), 1.6 * radius, 0.7, GOOD.with_alpha(0.07));
    }
}

/// The cue ball's path up to its first hit, and the ghost ball there.
fn of_approach(canvas: &mut Canvas, outlook: &Outlook, session: &Session) {
    let game = &session.game;
    canvas.line(outlook.approach().iter().copied(), LINE);
    if let Some((ball, ghost)) = outlook.ghost_ball() {
        let is_legal = session.shot.push_out || game.targets().contains(&ball);
        canvas.outline(ghost, game.table.radius() as f32, if is_legal { LINE } else { WRONG });
    }
}

fn of_paths(canvas: &mut Canvas, outlook: &Outlook, game: &Game, detail: Detail) {
    let radius = game.table.radius() as f32;
    let hit = outlook.ghost_ball().map(|(ball, _)| ball);
    for number in 0..game.table.ball_count() {
        let path @ [first, .., last] = outlook.onward(number) else { continue };
        let color = palette::ball(game.table, number).mix(&Color::WHITE, 0.5).with_alpha(0.8);
        let is_cue_ball = number == game.cue();
        if detail == Detail::FullPaths {
            canvas.line(path.iter().copied(), color);
            let is_lost = is_cue_ball && outlook.record.layout[number].is_none();
            canvas.outline(last.with_z(0.0), radius, if is_lost { WRONG } else { color });
        } else if is_cue_ball || hit == Some(number) {
            let mut left = ONWARD;
            let near = path.windows(2).take_while(|step| {
                left -= step[0].distance(step[1]);
                left > 0.0
            });
            let outside =
                near.map(|step| step[1]).skip_while(|point| point.distance(*first) < radius);
            canvas.line(outside, color);
        }
    }
}
