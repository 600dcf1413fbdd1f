//! Limits the work of finding one file's outline.
//!
//! A cut takes time for each edge and for each crossing of two edges, and cannot be stopped once it
//! has begun. A few thousand edges can cross millions of times, so crossings are estimated first.

use super::{GridPoint, inexact};
use crate::state::PhysicsRng;
use rand::RngExt;

/// The most points in a file, once its curves are straight pieces.
const MAX_POINTS: usize = 2_000_000;

/// The most crossings of edges, in all cuts together.
const MAX_CROSSINGS: f64 = 1e6;

/// The most edges, counted once for each cut that they go through.
const MAX_EDGES: usize = 8 * MAX_POINTS;

/// Pairs that are tried for each edge. With more, the estimate is better but slower.
const SAMPLES: usize = 4;

pub(super) struct Budget {
    points: usize,
    edges: usize,
    crossings: f64,
    rng: PhysicsRng,
}

impl Default for Budget {
    fn default() -> Self {
        Self { points: 0, edges: 0, crossings: 0.0, rng: PhysicsRng::seeded(0) }
    }
}

impl Budget {
    pub fn pay_for_points(&mut self, count: usize) -> Result<(), String> {
        self.points += count;
        if self.points > MAX_POINTS {
            return Err(format!("it has more than the limit of {MAX_POINTS} points"));
        }
        Ok(())
    }

    pub fn pay_for_cut(
        &mut self,
        edges: impl Iterator<Item = [GridPoint; 2]>,
    ) -> Result<(), String> {
        let mut edges: Vec<_> = edges.map(|[from, to]| [from.min(to), from.max(to)]).collect();
        self.edges += edges.len();
        if self.edges > MAX_EDGES {
            return Err(format!(
                "its layers, clips and masks need more than the limit of {MAX_EDGES} edges to be cut"
            ));
        }
        // An edge that two faces share is no edge of their union.
        edges.sort_unstable();
        let alike = edges.chunk_by(|first, second| first == second);
        let distinct: Vec<_> = alike.filter(|run| run.len() != 2).map(|run| run[0]).collect();
        self.crossings += self.estimate_crossings(&distinct);
        if self.crossings > MAX_CROSSINGS {
            return Err(format!(
                "its edges cross each other more than the limit of about {MAX_CROSSINGS} times"
            ));
        }
        Ok(())
    }

    fn estimate_crossings(&mut self, edges: &[[GridPoint; 2]]) -> f64 {
        let count = edges.len() as u32;
        let mut pick = || edges[self.rng.random_range(0..count) as usize];
        let found = (0..SAMPLES * edges.len()).filter(|_| cross(pick(), pick())).count();
        // That share of all count² / 2 pairs.
        found as f64 * f64::from(count) / (2 * SAMPLES) as f64
    }
}

fn cross(first: [GridPoint; 2], second: [GridPoint; 2]) -> bool {
    let parts = |edge: [GridPoint; 2], ends: [GridPoint; 2]| {
        let [from, to] = edge.map(inexact);
        let side = |end| (to - from).cross(inexact(end) - from);
        side(ends[0]) * side(ends[1]) < 0.0
    };
    parts(first, second) && parts(second, first)
}
