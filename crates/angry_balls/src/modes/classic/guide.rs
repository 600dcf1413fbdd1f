//! Draws the shot's preview, the slingshot, and what the pointer would pick up.

use super::{Balls, Table, TableSystems, discs, hand::Hold, preview::Preview};
use crate::{modes::Mode, shell::view::View};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

const LINE: Color = Color::srgba(1.0, 1.0, 1.0, 0.55);
const FAINT: Color = Color::srgba(1.0, 1.0, 1.0, 0.14);
const HIGHLIGHT: Color = Color::srgb(1.0, 0.77, 0.30);

/// A dash and the gap after it, in pixels.
const DASH: f32 = 7.0;
const GAP: f32 = 6.0;
const MOST_DASHES: usize = 500;

pub fn plugin(app: &mut App) {
    let systems = (draw_holds, draw_preview).after(TableSystems);
    app.add_systems(Update, systems.run_if(in_state(Mode::Classic)));
}

fn draw_holds(
    mut gizmos: Gizmos,
    table: Res<Table>,
    balls: Balls,
    sticks: Query<(), With<CueStick>>,
    view: Res<View>,
) {
    let discs = discs(&balls);
    let hovered = || table.hold_at(table.pointer?, false, &discs, !sticks.is_empty(), &view);
    let hold = table.hold.or(table.press.map(|press| press.hold)).or_else(hovered);
    if let Some(Hold::Ball { entity, .. }) = hold
        && let Some(held) = discs.iter().find(|disc| disc.entity == entity)
    {
        gizmos.circle_2d(held.centre, 1.15 * held.radius, HIGHLIGHT).resolution(48);
    }

    let Some(cue_ball) = discs.iter().find(|disc| disc.entity == table.cue_ball) else { return };
    let centre = cue_ball.centre;
    let ring = if matches!(hold, Some(Hold::Sling { .. })) { HIGHLIGHT } else { FAINT };
    gizmos.circle_2d(centre, table.ring_radius(cue_ball, &view), ring).resolution(64);
    if let Some((velocity, pointer)) = table.sling(centre).zip(table.pointer) {
        let color =
            HIGHLIGHT.mix(&Color::srgb(1.0, 0.2, 0.15), velocity.length() / table.speeds().end());
        let across = velocity.normalize_or_zero().perp() * cue_ball.radius;
        gizmos.linestrip_2d([centre + across, pointer, centre - across], color);
    }
}

fn draw_preview(
    mut gizmos: Gizmos,
    table: Res<Table>,
    preview: Res<Preview>,
    balls: Query<&Ball>,
    view: Res<View>,
) {
    let Ok(&Ball { radius }) = balls.get(table.cue_ball) else { return };
    let mut room = length_of(&preview.approach);
    if let Some(&contact) = preview.rebound.first() {
        gizmos.circle_2d(contact, radius, LINE).resolution(48);
        room -= radius;
    }
    let dash = DASH * view.lengths_per_pixel;
    let step = dash + GAP * view.lengths_per_pixel;
    let starts = std::iter::successors(Some(1.3 * radius), |start| Some(start + step));
    for start in starts.take(MOST_DASHES).take_while(|start| start + dash < room) {
        gizmos.linestrip_2d(part_of(&preview.approach, start, start + dash), LINE);
    }
    gizmos.linestrip_2d(part_of(&preview.rebound, radius, f32::INFINITY), LINE);
    gizmos.linestrip_2d(part_of(&preview.target, table.radius, f32::INFINITY), HIGHLIGHT);
}

fn length_of(path: &[Vec2]) -> f32 {
    path.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
}

/// The stretch of a path between two distances along it.
fn part_of(path: &[Vec2], start: f32, end: f32) -> Vec<Vec2> {
    let mut part = Vec::new();
    let mut covered = 0.0;
    for ends in path.windows(2) {
        let length = ends[0].distance(ends[1]);
        if covered + length > start && covered < end {
            let at = |distance: f32| ends[0].move_towards(ends[1], (distance - covered).max(0.0));
            part.extend([at(start), at(end)]);
        }
        covered += length;
    }
    part.dedup();
    part
}
