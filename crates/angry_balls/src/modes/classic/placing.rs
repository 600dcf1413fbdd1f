//! Finds room for a ball, and adds targets.

use super::{Balls, Disc, Request, Table, discs};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// The space left between placed balls, in radii, so that rounding cannot make them overlap.
const CLEARANCE: f32 = 0.01;

/// Directions tried round each ball that is in the way.
const DIRECTIONS: u16 = 180;

const TARGETS: [(&str, Color); 7] = [
    ("Yellow", Color::srgb(0.98, 0.78, 0.10)),
    ("Blue", Color::srgb(0.13, 0.38, 0.90)),
    ("Orange", Color::srgb(0.98, 0.47, 0.10)),
    ("Purple", Color::srgb(0.52, 0.22, 0.75)),
    ("Black", Color::srgb(0.12, 0.12, 0.14)),
    ("Pink", Color::srgb(0.98, 0.52, 0.68)),
    ("Teal", Color::srgb(0.15, 0.80, 0.82)),
];

/// The most balls on a table.
const MAX_BALLS: usize = 64;

/// The spot nearest to `goal` that is on the table and clear of `others`.
pub fn free_spot_near(goal: Vec2, radius: f32, others: &[Disc], table: &Table) -> Option<Vec2> {
    let room = table.room_for(radius);
    let on_table = |spot: Vec2| spot.max(room.min).min(room.max);
    let is_free = |spot: &Vec2| {
        others.iter().all(|other| other.centre.distance(*spot) >= other.radius + radius)
    };
    let goal = on_table(goal);
    if is_free(&goal) {
        return Some(goal);
    }
    let against_others = others.iter().flat_map(|other| {
        let reach = other.radius + radius * (1.0 + CLEARANCE);
        let first = (goal - other.centre).to_angle();
        let turn = std::f32::consts::TAU / f32::from(DIRECTIONS);
        (0..DIRECTIONS).map(move |step| {
            other.centre + Vec2::from_angle(first + turn * f32::from(step)) * reach
        })
    });
    against_others
        .map(on_table)
        .filter(is_free)
        .min_by(|a, b| a.distance(goal).total_cmp(&b.distance(goal)))
}

/// A new target is a copy of the cue ball in another colour.
pub fn add_targets(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    mut table: ResMut<Table>,
    balls: Balls,
    models: Query<(&Ball, &Surface, Option<&AirDrag>, Option<&Mass>)>,
) {
    let mut others = discs(&balls);
    for request in requests.read() {
        let Request::AddTarget(pointer) = *request else { continue };
        let Ok((ball, surface, drag, mass)) = models.get(table.cue_ball) else { continue };
        if others.len() >= MAX_BALLS {
            continue;
        }
        let under_pointer = pointer.filter(|&pointer| table.bed.contains(pointer));
        let rack = table.bed.center() + Vec2::X * 0.3 * table.bed.width();
        let Some(centre) =
            free_spot_near(under_pointer.unwrap_or(rack), ball.radius, &others, &table)
        else {
            continue;
        };

        let (color_name, color) = TARGETS[table.targets_added % TARGETS.len()];
        let name = match table.targets_added / TARGETS.len() {
            0 => color_name.to_owned(),
            round => format!("{color_name} {}", round + 1),
        };
        table.targets_added += 1;
        let looks =
            (Name::new(name), Paint::solid(color), Transform::from_translation(centre.extend(0.0)));
        let entity = commands
            .spawn((
                *ball,
                *surface,
                drag.copied().unwrap_or_default(),
                Mass(ball.mass(mass) as f32),
                looks,
            ))
            .id();
        others.push(Disc { entity, centre, radius: ball.radius });
    }
}
