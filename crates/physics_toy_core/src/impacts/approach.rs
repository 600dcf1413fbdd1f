//! When a drifting ball reaches a wall, which may be moving.

use crate::{
    bodies::{Body, WallSet},
    common::Substep,
    geometry::Nearest,
};

/// Seen from a turning wall, a ball's path is curved. It is followed in straight legs that stray
/// from it by at most this many radii.
const STRAY: f64 = 1e-4;

/// This bounds the cost of a wall that turns absurdly fast.
const MOST_LEGS: f64 = 256.0;

/// The first time in the substep at which the ball closes to within `reach` of the wall's surface,
/// in a way that `counts`.
#[inline(always)]
pub(super) fn first_at_wall(
    body: &Body,
    walls: &WallSet,
    index: u32,
    reach: f64,
    substep: &Substep,
    mut counts: impl FnMut(f64, &Nearest) -> bool,
) -> Option<f64> {
    let wall = &walls[index];
    let reach = reach + wall.radius;
    let mut counts =
        |&time: &f64| counts(time, &walls.nearest(index, body.position_at(time), time));
    let Some(motion) = wall.motion else {
        let time = body.time + wall.shape.time_to_reach(body.position, body.chord, reach)?;
        return Some(time).filter(|&time| time <= substep.end).filter(counts);
    };
    let left = substep.end - body.time;
    // A held ball cannot get out of the way, so it would be met for ever.
    if body.held || left <= 0.0 {
        return None;
    }

    let seen_from_wall = |time| motion.carry_back(body.position_at(time), walls.now + time);
    let mut from = seen_from_wall(body.time);
    let spin = motion.spin.abs();
    let speed = body.chord.distance(motion.velocity);
    let bending = spin * (spin * (from.distance(motion.pivot) + speed * left) + 2.0 * speed);
    // Most walls that a ball's box reaches are too far for the speed at which it can close.
    let relative = body.chord - motion.velocity_of(body.position, walls.now + body.time);
    let travel = (relative.length() + 0.5 * bending * left) * left;
    wall.shape.distance_if_within(from, reach + travel)?;
    let legs = (left * (bending / (8.0 * STRAY * body.radius)).sqrt()).ceil().clamp(1.0, MOST_LEGS);
    let leg = left / legs;
    (0..legs as u32).find_map(|count| {
        let start = body.time + leg * f64::from(count);
        let to = seen_from_wall(start + leg);
        let wait = wall.shape.time_to_reach(from, (to - from) / leg, reach);
        from = to;
        let time = (start + wait.filter(|&wait| wait <= leg)?).min(substep.end);
        Some(time).filter(&mut counts)
    })
}
