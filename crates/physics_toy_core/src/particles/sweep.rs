//! Where a particle's straight path first meets a wall. `step.wgsl`, in the plugin, must say the same.

use super::{Obstacle, ObstacleGrid};
use glam::Vec2;

/// A face that is within this many radians of lying along a wall's one way stops nothing.
const SQUARE_ON: f32 = 1e-3;

/// Seen from a turning wall a straight path is curved, so it is cut into pieces of at most this
/// many radians. A piece strays from the curve by under 1% of its distance from the pivot.
const MOST_TURN: f32 = 0.25;
const MOST_PIECES: f32 = 16.0;

pub(super) struct Hit<'a> {
    pub wall: &'a Obstacle,
    /// Of the travel.
    pub share: f32,
    /// A unit vector out of the wall.
    pub normal: Vec2,
    /// From that place on the path to the wall's surface.
    pub correction: Vec2,
}

/// What is left of a particle's step.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub start: Vec2,
    pub travel: Vec2,
    /// Seconds into the step at which it starts.
    pub now: f32,
    /// Seconds that it takes.
    pub seconds: f32,
}

impl ObstacleGrid {
    #[inline(always)]
    pub(super) fn first_still_hit(&self, start: Vec2, travel: Vec2) -> Option<Hit<'_>> {
        let mut first = None;
        for boundary in self.room_of(start) {
            keep_earlier(&mut first, hit_boundary(start, travel, boundary));
        }
        self.for_each_index_near(start, start + travel, |index| {
            let hit = hit_segment(start, travel, &self.all[index]);
            // A still wall leaves a particle as deep as it is, or a crevice would squeeze it out.
            keep_earlier(&mut first, hit.map(|hit| Hit { correction: Vec2::ZERO, ..hit }));
        });
        first
    }

    #[inline(never)]
    pub(super) fn first_moving_hit(&self, path: Path) -> Option<Hit<'_>> {
        let mut first = None;
        self.for_each_index_near(path.start, path.start + path.travel, |index| {
            keep_earlier(&mut first, hit_moving(path, &self.all[index]));
        });
        first
    }

    /// The sides of the innermost room that holds a point, or else of the nearest.
    #[inline(always)]
    fn room_of(&self, point: Vec2) -> &[Obstacle] {
        let boundaries = self.boundaries();
        if boundaries.first().is_none_or(|side| side.room_end as usize == boundaries.len()) {
            return boundaries;
        }
        let mut best = boundaries;
        let mut best_depth = f32::MIN;
        for room in boundaries.chunk_by(|side, next| side.room_end == next.room_end) {
            let gaps = room.iter().map(|side| side.to.dot(side.from - point));
            let depth = gaps.fold(f32::MAX, f32::min);
            let both_hold = depth >= 0.0 && best_depth >= 0.0;
            if if both_hold { depth < best_depth } else { depth > best_depth } {
                best = room;
                best_depth = depth;
            }
        }
        best
    }
}

#[inline(always)]
pub(super) fn keep_earlier<'a>(first: &mut Option<Hit<'a>>, hit: Option<Hit<'a>>) {
    let latest = first.as_ref().map_or(1.0, |first| first.share);
    if let Some(hit) = hit.filter(|hit| hit.share < latest) {
        *first = Some(hit);
    }
}

#[inline(always)]
fn hit_boundary(start: Vec2, travel: Vec2, wall: &Obstacle) -> Option<Hit<'_>> {
    let normal = -wall.to;
    let gap = normal.dot(start - wall.from) - wall.reach;
    let closing = -normal.dot(travel);
    let is_met = closing > gap.max(0.0) || gap < -0.5 * wall.reach;
    is_met.then(|| Hit {
        wall,
        share: if gap > 0.0 { gap / closing } else { 0.0 },
        normal,
        correction: normal * (-gap).max(0.0),
    })
}

/// Follows the path as the wall sees it, so that it ends on the right side however the wall turns.
fn hit_moving(path: Path, wall: &Obstacle) -> Option<Hit<'_>> {
    let Path { start, travel, now, seconds } = path;
    let seen_start = start + wall.drift(start, now, -now);
    let gained = |share: f32| travel * share - wall.drift(start, now, seconds * share);
    let pieces = (wall.spin.abs() * seconds / MOST_TURN).ceil().clamp(1.0, MOST_PIECES);
    let mut from = Vec2::ZERO;
    for piece in 0..pieces as u32 {
        let end_share = (piece + 1) as f32 / pieces;
        let to = wall.turn(gained(end_share), -(now + seconds * end_share));
        let hit = hit_segment(seen_start + from, to - from, wall);
        if let Some(hit) = hit.filter(|hit| hit.share < 1.0) {
            let share = (piece as f32 + hit.share) / pieces;
            let then = now + seconds * share;
            let touch = from + (to - from) * hit.share + hit.correction;
            let correction = wall.turn(touch, then) - gained(share);
            return Some(Hit { wall, share, normal: wall.turn(hit.normal, then), correction });
        }
        from = to;
    }
    None
}

fn hit_segment(start: Vec2, travel: Vec2, wall: &Obstacle) -> Option<Hit<'_>> {
    let Obstacle { from, to, reach, one_way, .. } = *wall;
    let hit = |share: f32, normal: Vec2, depth: f32, is_end: bool| {
        let is_solid = normal.dot(one_way) > SQUARE_ON && !(is_end && travel.dot(one_way) > 0.0);
        let correction = normal * depth;
        (one_way == Vec2::ZERO || is_solid).then_some(Hit { wall, share, normal, correction })
    };
    let span = to - from;
    let is_beside = |point: Vec2| {
        let along = span.dot(point - from);
        along > 0.0 && along < span.length_squared()
    };
    let nearer_end = |point: Vec2| if span.dot(point - from) <= 0.0 { from } else { to };

    let away = if is_beside(start) {
        span.perp() * (span.perp_dot(start - from) / span.length_squared())
    } else {
        start - nearer_end(start)
    };
    if away.dot(travel) >= 0.0 {
        return None;
    }
    if away.length_squared() <= reach * reach {
        return hit(0.0, away.normalize(), reach - away.length(), !is_beside(start));
    }

    // It meets the side, or else the end that is nearest to where it comes level with that.
    let mut level = start;
    if let Some(across) = span.perp().try_normalize() {
        let normal = if across.dot(start - from) < 0.0 { -across } else { across };
        let gap = normal.dot(start - from) - reach;
        let closing = -normal.dot(travel);
        if gap > 0.0 && gap >= closing {
            return None;
        }
        let share = if gap > 0.0 { gap / closing } else { 0.0 };
        level += travel * share;
        if is_beside(level) {
            return hit(share, normal, 0.0, false);
        }
    }
    let offset = start - nearer_end(level);
    let approach = -offset.dot(travel);
    let miss = offset.perp_dot(travel);
    let discriminant = travel.length_squared() * reach * reach - miss * miss;
    if approach <= 0.0 || discriminant <= 0.0 {
        return None;
    }
    let clearance = offset.length_squared() - reach * reach;
    let share = (clearance / (approach + discriminant.sqrt())).max(0.0);
    hit(share, (offset + travel * share).normalize(), 0.0, true)
}
