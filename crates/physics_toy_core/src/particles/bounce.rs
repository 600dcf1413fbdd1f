//! One particle's step among walls. `step.wgsl`, in the plugin, must say the same.

use super::{Flight, Motion, Obstacle, Obstacles};
use glam::Vec2;

/// After this many bounces in a step, a particle stays where it is until the next.
const MOST_BOUNCES: u32 = 4;

/// The share of its travel by which a sliding particle lifts off, so that it is not met again at once.
const LIFT: f32 = 1e-5;

struct Hit {
    /// Of the travel.
    share: f32,
    /// A unit vector out of the wall.
    normal: Vec2,
    /// How far beyond a boundary the particle is.
    depth: f32,
}

#[inline(never)]
pub(super) fn step(flight: &Flight, [x, y, vx, vy]: Motion, obstacles: &Obstacles) -> Motion {
    let (mut position, mut velocity) = (Vec2::new(x, y), Vec2::new(vx, vy));
    let mut travel = velocity * flight.carry + flight.fall;
    let mut end_velocity = velocity * flight.kept + flight.gain;
    let mut left = 1.0;
    for _ in 0..MOST_BOUNCES {
        let Some((Hit { share, normal, depth }, wall)) = first_hit(position, travel, obstacles)
        else {
            position += travel;
            return [position.x, position.y, end_velocity.x, end_velocity.y];
        };
        position += travel * share + normal * depth;
        velocity += (end_velocity - velocity) * share;
        left *= 1.0 - share;

        // Slower than gravity gives in two steps, it lands and does not bounce.
        let closing = (-velocity.dot(normal)).max(0.0);
        let bounces = closing > -2.0 * flight.gain.dot(normal);
        velocity = push(
            velocity,
            normal,
            if bounces { 1.0 + wall.restitution } else { 1.0 } * closing,
            wall,
        );

        // The new chord makes up for the old one's error, which keeps a bounce's energy.
        let change = velocity * (flight.kept - 1.0) + flight.gain;
        end_velocity = velocity + change * left;
        travel = (velocity + change * (left - 0.5)) * (left * flight.seconds);
        if !bounces || travel.dot(normal) < 0.0 {
            end_velocity = push(end_velocity, normal, (-end_velocity.dot(normal)).max(0.0), wall);
            let slide = (0.5 * (velocity + end_velocity) * (left * flight.seconds))
                .reject_from_normalized(normal);
            travel = slide + normal * (LIFT * slide.length());
        }
    }
    [position.x, position.y, velocity.x, velocity.y]
}

/// Adds `speed` along the normal, and the friction that goes with it.
fn push(velocity: Vec2, normal: Vec2, speed: f32, wall: &Obstacle) -> Vec2 {
    let (along, grip) = (normal.perp(), wall.friction * speed);
    velocity + normal * speed - along * velocity.dot(along).max(-grip).min(grip)
}

#[inline(always)]
fn first_hit(position: Vec2, travel: Vec2, obstacles: &Obstacles) -> Option<(Hit, &Obstacle)> {
    let mut first: Option<(Hit, &Obstacle)> = None;
    let mut consider = |hit: Option<Hit>, wall| {
        let latest = first.as_ref().map_or(1.0, |(hit, _)| hit.share);
        if let Some(hit) = hit.filter(|hit| hit.share < latest) {
            first = Some((hit, wall));
        }
    };
    for boundary in obstacles.boundaries() {
        consider(hit_boundary(position, travel, boundary), boundary);
    }
    obstacles.for_each_index_near(position, position + travel, |index| {
        let segment = &obstacles.all[index];
        let stops =
            |hit: &Hit| segment.one_way == Vec2::ZERO || hit.normal.dot(segment.one_way) > 0.0;
        consider(hit_segment(position, travel, segment).filter(stops), segment);
    });
    first
}

#[inline(always)]
fn hit_boundary(position: Vec2, travel: Vec2, boundary: &Obstacle) -> Option<Hit> {
    let normal = -boundary.to;
    let (gap, closing) =
        (normal.dot(position - boundary.from) - boundary.reach, -normal.dot(travel));
    let is_met = closing > gap.max(0.0) || gap < -0.5 * boundary.reach;
    is_met.then(|| Hit {
        share: if gap > 0.0 { gap / closing } else { 0.0 },
        normal,
        depth: (-gap).max(0.0),
    })
}

fn hit_segment(
    position: Vec2,
    travel: Vec2,
    &Obstacle { from, to, reach, .. }: &Obstacle,
) -> Option<Hit> {
    let span = to - from;
    let nearest = |point: Vec2| {
        from + span
            * (span.dot(point - from) / span.length_squared().max(f32::MIN_POSITIVE))
                .clamp(0.0, 1.0)
    };
    let away = position - nearest(position);
    if away.dot(travel) >= 0.0 {
        return None;
    }
    if away.length_squared() <= reach * reach {
        return Some(Hit { share: 0.0, normal: away.normalize(), depth: 0.0 });
    }

    // It meets the side, or else the end that is nearest to where it comes level with that.
    let mut level = position;
    if let Some(across) = span.perp().try_normalize() {
        let normal = if across.dot(position - from) < 0.0 { -across } else { across };
        let (gap, closing) = (normal.dot(position - from) - reach, -normal.dot(travel));
        if gap > 0.0 && gap >= closing {
            return None;
        }
        let share = if gap > 0.0 { gap / closing } else { 0.0 };
        level += travel * share;
        if (0.0..=span.length_squared()).contains(&span.dot(level - from)) {
            return Some(Hit { share, normal, depth: 0.0 });
        }
    }
    let offset = position - nearest(level);
    let (approach, miss) = (-offset.dot(travel), offset.perp_dot(travel));
    let discriminant = travel.length_squared() * reach * reach - miss * miss;
    (approach > 0.0 && discriminant > 0.0).then(|| {
        let share =
            ((offset.length_squared() - reach * reach) / (approach + discriminant.sqrt())).max(0.0);
        Hit { share, normal: (offset + travel * share).normalize(), depth: 0.0 }
    })
}
