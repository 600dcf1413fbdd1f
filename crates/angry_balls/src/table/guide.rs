//! Draws the aim line, the slingshot, and what the pointer would pick up.

use super::{Balls, Disc, Table, TableSystems, discs, hand::Hold};
use crate::play::view::View;
use bevy::{
    math::bounding::{BoundingCircle, RayCast2d},
    prelude::*,
};
use bevy_physics_toy::prelude::*;

const LINE: Color = Color::srgba(1.0, 1.0, 1.0, 0.55);
const FAINT: Color = Color::srgba(1.0, 1.0, 1.0, 0.14);
const HIGHLIGHT: Color = Color::srgb(1.0, 0.77, 0.30);

/// The length of the paths shown after contact, for a ball that takes all the speed, in radii.
const ONWARD: f32 = 8.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw_guide.after(TableSystems).run_if(resource_exists::<Table>));
}

fn draw_guide(
    mut gizmos: Gizmos,
    table: Res<Table>,
    balls: Balls,
    stick: Option<Single<&CueStick>>,
    bodies: Query<(&Ball, &Surface, Option<&Mass>)>,
    (view, behaviours): (Res<View>, Res<Behaviours>),
) {
    let mut others = discs(&balls);
    let hovered = || table.hold_at(table.pointer?, false, &others, stick.is_some(), &view);
    let hold = table.hold.or_else(hovered);
    if let Some(Hold::Ball { entity, .. }) = hold
        && let Some(held) = others.iter().find(|disc| disc.entity == entity)
    {
        gizmos.circle_2d(held.centre, 1.15 * held.radius, HIGHLIGHT).resolution(48);
    }

    let Some(index) = others.iter().position(|disc| disc.entity == table.cue_ball) else { return };
    let centre = others.swap_remove(index).centre;
    let ring = if matches!(hold, Some(Hold::Sling { .. })) { HIGHLIGHT } else { FAINT };
    gizmos.circle_2d(centre, table.ring_radius(&view), ring).resolution(64);

    let mut direction = stick.map(|stick| stick.direction);
    if let (Some(velocity), Some(pointer)) = (table.sling(centre), table.pointer) {
        let color =
            HIGHLIGHT.mix(&Color::srgb(1.0, 0.2, 0.15), velocity.length() / table.speeds().end());
        let across = velocity.normalize_or_zero().perp() * table.radius;
        gizmos.linestrip_2d([centre + across, pointer, centre - across], color);
        direction = Dir2::new(velocity).ok();
    }
    if !behaviours.is_enabled(CIRCLE_COLLISION) {
        others.clear();
    }
    if let Some(direction) = direction.filter(|_| table.bed.contains(centre)) {
        let path = Ray2d::new(centre, direction);
        let (distance, target) = first_contact(&table, path, &others);
        draw_dashes(&mut gizmos, path, distance, table.radius);
        let ghost = path.get_point(distance);
        if target.is_some() || behaviours.is_enabled(WALLS) {
            gizmos.circle_2d(ghost, table.radius, LINE).resolution(48);
        }
        if let Some(target) = target
            && let Ok(pair) = bodies.get_many([table.cue_ball, target.entity])
        {
            let [cue_ball_after, target_after] =
                after_contact(*direction, target.centre - ghost, pair);
            for (centre, share, color) in
                [(ghost, cue_ball_after, LINE), (target.centre, target_after, HIGHLIGHT)]
            {
                let edge = centre + share.normalize_or_zero() * table.radius;
                gizmos.line_2d(edge, edge + share * ONWARD * table.radius, color);
            }
        }
    }
}

fn draw_dashes(gizmos: &mut Gizmos, path: Ray2d, distance: f32, radius: f32) {
    let dashes = (distance / radius - 2.0).clamp(0.0, 500.0) as u16;
    for start in (0..dashes).map(|dash| (1.3 + f32::from(dash)) * radius) {
        gizmos.line_2d(path.get_point(start), path.get_point(start + 0.55 * radius), LINE);
    }
}

/// The velocities of two smooth balls after the first, moving at `velocity`, meets the still second.
fn after_contact(
    velocity: Vec2,
    line_of_centres: Vec2,
    pair: [(&Ball, &Surface, Option<&Mass>); 2],
) -> [Vec2; 2] {
    let [first, second] = pair.map(|(ball, _, mass)| ball.mass(mass) as f32);
    let restitution = pair[0].1.restitution.min(pair[1].1.restitution);
    let exchange = velocity.project_onto(line_of_centres) * (1.0 + restitution) / (first + second);
    [velocity - exchange * second, exchange * first]
}

/// How far the cue ball goes before it touches something, and the ball, unless that is a rail.
pub fn first_contact(table: &Table, path: Ray2d, others: &[Disc]) -> (f32, Option<Disc>) {
    let room = table.room_for(table.radius);
    let rails = Vec2::select(path.direction.cmpgt(Vec2::ZERO), room.max, room.min);
    let to_rails = (rails - path.origin) / *path.direction;
    let to_rail =
        Vec2::select(path.direction.cmpeq(Vec2::ZERO), Vec2::MAX, to_rails).min_element().max(0.0);

    let cast = RayCast2d::from_ray(path, to_rail);
    let touches = others.iter().filter_map(|other| {
        let reach = BoundingCircle::new(other.centre, other.radius + table.radius);
        Some((cast.circle_intersection_at(&reach)?, Some(*other)))
    });
    touches.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((to_rail, None))
}
