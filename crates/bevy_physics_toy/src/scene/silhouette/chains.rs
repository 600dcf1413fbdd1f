//! From loops and loose lines on the grid to a shape's lines.

use super::{GridPoint, HAIR, STEPS, inexact};
use crate::scene::format::Line;
use bevy::math::{Vec2, vec2};
use std::collections::BTreeSet;

/// The line round a loop, without the tiny sides that rounding leaves.
pub(super) fn of_loop(mut corners: Vec<GridPoint>) -> Option<Line> {
    corners.dedup_by(|corner, last| are_one(*corner, *last));
    while corners.len() > 1 && are_one(corners[0], corners[corners.len() - 1]) {
        corners.pop();
    }
    (corners.len() > 1).then(|| Line { open: corners.len() == 2, points: scaled(&corners) })
}

/// Joins lines end to end, and keeps only one of any edges that are alike.
pub(super) fn of_lines(lines: &[Vec<GridPoint>]) -> Vec<Line> {
    let edges = lines.iter().flat_map(|line| line.windows(2)).filter(|ends| ends[0] != ends[1]);
    let mut unused: BTreeSet<_> =
        edges.flat_map(|ends| [[ends[0], ends[1]], [ends[1], ends[0]]]).collect();
    let mut chains = Vec::new();
    while let Some(&[start, _]) = unused.first() {
        let mut chain = vec![start];
        extend(&mut chain, &mut unused);
        chain.reverse();
        extend(&mut chain, &mut unused);

        let is_closed = are_one(chain[0], chain[chain.len() - 1]);
        let open = |chain: &[GridPoint]| Some(Line { points: scaled(chain), open: true });
        chains.extend(if is_closed { of_loop(chain) } else { open(&chain) });
    }
    chains
}

/// Follows unused edges from a chain's last point, as far as they go.
fn extend(chain: &mut Vec<GridPoint>, unused: &mut BTreeSet<[GridPoint; 2]>) {
    let least = GridPoint::new(i64::MIN, i64::MIN);
    let mut end = chain[chain.len() - 1];
    while let Some(&[_, next]) = unused.range([end, least]..).next().filter(|edge| edge[0] == end) {
        unused.remove(&[end, next]);
        unused.remove(&[next, end]);
        chain.push(next);
        end = next;
    }
}

fn are_one(first: GridPoint, second: GridPoint) -> bool {
    inexact(first).distance_squared(inexact(second)) < (HAIR * HAIR) as f64
}

fn scaled(points: &[GridPoint]) -> Vec<Vec2> {
    let scale = |steps: i64| (steps as f64 / STEPS) as f32;
    points.iter().map(|point| vec2(scale(point.x), scale(point.y))).collect()
}
