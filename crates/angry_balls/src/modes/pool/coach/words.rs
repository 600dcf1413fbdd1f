//! What the coach says.

use crate::{
    modes::pool::commentary::{choice_label, pocket_name},
    shell::view::View,
};
use angry_balls_pool::{Choice, Game, PotWindow, Record, Shot, Table};

/// A tip that is nearer to the centre than this, in radii, gives no spin to speak of.
const CENTRE: f32 = 0.08;

/// A stick that is raised by more degrees than this is worth a word.
const RAISED: f32 = 12.0;

pub fn of_choice(choice: Choice) -> String {
    format!("choose “{}”", choice_label(choice))
}

pub fn of_hint(game: &Game, shot: &Shot, record: &Record, view: View) -> String {
    let name = |ball| game.table.ball_name(ball);
    let first = record.hits().next().map(|(_, ball)| name(ball));
    let targets = game.targets();
    let pots = record.pots().filter(|&(ball, _)| ball != shot.ball && !shot.safety);
    let pot = pots.min_by_key(|(ball, _)| !targets.contains(ball));
    let purpose = match (pot, first) {
        _ if shot.push_out => "push out".to_owned(),
        _ if game.standing.is_break => "break like this".to_owned(),
        (Some((ball, pocket)), _) => format!("pot {}, {}", name(ball), pocket_name(pocket, view)),
        (_, Some(first)) if game.table == Table::Carom => format!("go off {first}"),
        (_, Some(first)) => format!("play safe off {first}"),
        _ => "there is no good shot, but try this".to_owned(),
    };
    let spins = [(shot.tip.y, ["follow", "draw"]), (shot.tip.x, ["right side", "left side"])];
    let spins = spins.into_iter().filter(|(offset, _)| offset.abs() > CENTRE);
    let spin =
        Vec::from_iter(spins.map(|(offset, names)| names[usize::from(offset < 0.0)])).join(" and ");
    let spin = if spin.is_empty() { "no spin" } else { &spin };
    let raised = Some(shot.elevation).filter(|&degrees| degrees > RAISED);
    let raised =
        raised.map(|degrees| format!(", and the stick at {degrees:.0}°")).unwrap_or_default();
    format!("{purpose}, with {spin}, at {:.1} m/s{raised}", shot.speed)
}

pub fn of_window(window: &PotWindow, table: Table) -> String {
    let ([right, left], [slowest, fastest]) = (window.turns, window.speeds);
    let ball = table.ball_name(window.call.ball);
    let aim = if right > 0.0 {
        format!("Turn {right:.2}° to {left:.2}° left to pot {ball}")
    } else if left < 0.0 {
        format!("Turn {:.2}° to {:.2}° right to pot {ball}", -left, -right)
    } else {
        format!("Within {left:.2}° left and {:.2}° right, this pots {ball}", right.abs())
    };
    let risk = if window.scratch_share > 0.0 { " The cue ball may drop." } else { "" };
    format!("{aim}, at {slowest:.1} to {fastest:.1} m/s.{risk}")
}
