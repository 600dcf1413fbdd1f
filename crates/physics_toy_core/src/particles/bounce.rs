//! One particle's step among walls. `step.wgsl`, in the plugin, must say the same.

use super::{
    Flight, Motion, Obstacle, ObstacleGrid, Obstacles,
    sweep::{Path, keep_earlier},
};
use glam::Vec2;

/// After this many bounces in a step, a particle stays where it is until the next, unless a wall
/// carries it along.
const MOST_BOUNCES: u32 = 4;

/// The share of its travel by which a sliding particle lifts off, so that it is not met again at once.
const LIFT: f32 = 1e-5;

/// `MOVING` says whether any wall moves. With none, all that concerns them is compiled out.
#[inline(never)]
pub(super) fn step<const MOVING: bool>(
    flight: &Flight,
    [x, y, vx, vy]: Motion,
    obstacles: &Obstacles,
) -> Motion {
    let still = &*obstacles.still;
    let moving = obstacles.moving.as_deref().filter(|_| MOVING);
    let mut velocity = Vec2::new(vx, vy);
    let mut end_velocity = velocity * flight.kept + flight.gain;
    let travel = velocity * flight.carry + flight.fall;
    let mut path = Path { start: Vec2::new(x, y), travel, now: 0.0, seconds: flight.seconds };
    let mut left = 1.0;
    for _ in 0..MOST_BOUNCES {
        let mut first = still.first_still_hit(path.start, path.travel);
        keep_earlier(&mut first, moving.and_then(|grid| grid.first_moving_hit(path)));
        let Some(hit) = first else {
            return motion(path.start + path.travel, end_velocity);
        };
        let wall = hit.wall;
        let wall_moves = MOVING && (wall.velocity != Vec2::ZERO || wall.spin != 0.0);
        let reached = path.start + path.travel * hit.share;
        path.start = if wall_moves {
            shove(reached, hit.correction, still)
        } else {
            reached + hit.correction
        };
        velocity += (end_velocity - velocity) * hit.share;
        left *= 1.0 - hit.share;
        path.seconds = left * flight.seconds;
        path.now = flight.seconds - path.seconds;

        // Slower than gravity gives in two steps, it lands and does not bounce.
        let surface = if wall_moves { wall.velocity_at(path.start, path.now) } else { Vec2::ZERO };
        let closing = (-(velocity - surface).dot(hit.normal)).max(0.0);
        let bounces = closing > -2.0 * flight.gain.dot(hit.normal);
        let speed = if bounces { 1.0 + wall.restitution } else { 1.0 } * closing;
        velocity += push(velocity - surface, hit.normal, speed, wall);

        // The new chord makes up for the old one's error, which keeps a bounce's energy.
        let change = velocity * (flight.kept - 1.0) + flight.gain;
        end_velocity = velocity + change * left;
        path.travel = (velocity + change * (left - 0.5)) * path.seconds;

        let end = if wall_moves {
            Touch::carried(wall, hit.normal, path)
        } else {
            Touch::still(hit.normal)
        };
        if !bounces || (path.travel - end.drift).dot(end.normal) < 0.0 {
            let relative = end_velocity - end.velocity;
            end_velocity += push(relative, end.normal, (-relative.dot(end.normal)).max(0.0), wall);
            let mean = 0.5 * (velocity + end_velocity) * path.seconds;
            let slide = (mean - end.drift).reject_from_normalized(end.normal);
            let lift = LIFT * (slide.length() + end.drift.length());
            path.travel = end.drift + slide + end.normal * lift;
        }
    }

    path.travel = Vec2::ZERO;
    if let Some(hit) = moving.and_then(|grid| grid.first_moving_hit(path)) {
        path.start = shove(path.start, hit.wall.drift(path.start, path.now, path.seconds), still);
    }
    motion(path.start, velocity)
}

/// The point of a wall that a particle touches, as it will be at the end of the step.
struct Touch {
    /// How far it will have moved.
    drift: Vec2,
    velocity: Vec2,
    normal: Vec2,
}

impl Touch {
    fn still(normal: Vec2) -> Self {
        Self { drift: Vec2::ZERO, velocity: Vec2::ZERO, normal }
    }

    fn carried(wall: &Obstacle, normal: Vec2, path: Path) -> Self {
        let drift = wall.drift(path.start, path.now, path.seconds);
        let velocity = wall.velocity_at(path.start + drift, path.now + path.seconds);
        Self { drift, velocity, normal: wall.turn(normal, path.seconds) }
    }
}

#[inline(always)]
fn motion(position: Vec2, velocity: Vec2) -> Motion {
    [position.x, position.y, velocity.x, velocity.y]
}

/// `speed` along the normal, and the friction that goes with it. `relative` is the particle's
/// velocity less the wall's.
#[inline(always)]
fn push(relative: Vec2, normal: Vec2, speed: f32, wall: &Obstacle) -> Vec2 {
    let along = normal.perp();
    let grip = wall.friction * speed;
    normal * speed - along * relative.dot(along).max(-grip).min(grip)
}

/// Moves a particle as a moving wall makes it, but along still walls and never through them. So
/// one that is crushed between the two goes through the one that moves.
#[inline(never)]
fn shove(mut position: Vec2, mut offset: Vec2, still: &ObstacleGrid) -> Vec2 {
    for _ in 0..2 {
        let Some(hit) = still.first_still_hit(position, offset) else { return position + offset };
        position += offset * hit.share + hit.correction;
        let slide = (offset * (1.0 - hit.share)).reject_from_normalized(hit.normal);
        offset = slide + hit.normal * (LIFT * slide.length());
    }
    position
}
