//! Clears overlap left by a spawn, a teleport or a switch, by position alone: nothing is thrown.

use super::{pair::Pair, proximity::Proximity};
use crate::bodies::{Body, Boundary, DEEPEST_IN_WALL, WallSet};
use glam::DVec2;

/// The clear space, in radii, that a box always leaves round its ball's path.
pub(crate) const CLEARANCE: f64 = 0.05;

/// How fast a pair comes apart, in its summed radii a second.
const CLEARING_SPEED: f64 = 5.0;

/// The overlap, in radii, that is left to the contact springs of a pressed pair. Less would fight
/// the springs at the foot of a pile.
const SPRING_TRAVEL: f64 = 0.04;

/// The overlap, in radii, that is left alone when nothing presses: the rounding of `f32` input.
const ROUNDING: f64 = 1e-4;

/// How much of a pair's overlap needs clearing, if positive.
pub(crate) fn excess(proximity: &Proximity) -> f64 {
    let allowed = if proximity.pressure > 0.0 { SPRING_TRAVEL } else { ROUNDING };
    -proximity.gap - allowed * proximity.radius
}

/// Brings back at once a ball that is beyond a boundary.
#[inline(always)]
pub(crate) fn return_from_beyond(body: &mut Body, boundaries: &[Boundary]) {
    for boundary @ &Boundary { point, outward, .. } in boundaries {
        let beyond = outward.dot(body.position - point);
        let nearest_allowed = body.radius * (1.0 - DEEPEST_IN_WALL);
        if beyond > -nearest_allowed && boundary.meets(body) {
            // In two moves, since a very distant ball would round the second away.
            body.position -= outward * outward.dot(body.position);
            body.position += outward * (outward.dot(point) - nearest_allowed);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Overlaps {
    /// Each overlapping pair, its normal, and its excess.
    found: Vec<(Pair, DVec2, f64)>,
    /// By ball, or empty while nothing overlaps.
    shifts: Vec<DVec2>,
}

impl Overlaps {
    /// Says whether the pair needs clearing.
    #[inline(always)]
    pub fn note(&mut self, pair: &Pair, proximity: &Proximity) -> bool {
        let excess = excess(proximity);
        if excess > 0.0 {
            self.found.push((*pair, proximity.normal, excess));
        }
        excess > 0.0
    }

    /// Moves the noted pairs apart by one substep's worth, and never further into a wall. Their
    /// balls are among the `active`, whose `pairs` these are.
    pub fn clear<'a>(
        &mut self,
        bodies: &mut [Body],
        active: &[u32],
        pairs: impl Iterator<Item = &'a Pair> + Clone,
        walls: &WallSet,
        seconds: f64,
    ) {
        self.shifts.clear();
        if self.found.is_empty() {
            return;
        }
        self.shifts.resize(bodies.len(), DVec2::ZERO);
        for (pair, normal, excess) in self.found.drain(..) {
            let a = pair.ball as usize;
            let b = pair.other as usize;
            let radius = bodies[a].radius;
            if pair.is_wall {
                let left = excess + normal.dot(self.shifts[a]);
                self.shifts[a] -= normal * left.clamp(0.0, 2.0 * CLEARING_SPEED * radius * seconds);
                continue;
            }
            // Shared by size, not mass, so that a light ball between heavy ones still gets room.
            let reach = radius + bodies[b].radius;
            let left = excess + normal.dot(self.shifts[a] - self.shifts[b]);
            let shift = normal * (left.clamp(0.0, CLEARING_SPEED * reach * seconds) / reach);
            self.shifts[a] -= shift * bodies[b].radius;
            self.shifts[b] += shift * radius;
        }
        for &ball in active {
            // Any further, and the ball could meet a wall that is not among its pairs.
            let shift = &mut self.shifts[ball as usize];
            *shift = shift.clamp_length_max(CLEARANCE * bodies[ball as usize].radius);
        }
        self.keep_out_of_walls(bodies, pairs.filter(|pair| pair.is_wall), walls);
        for &ball in active {
            bodies[ball as usize].position += self.shifts[ball as usize];
        }
    }

    /// How far the last [`Self::clear`] moved a ball.
    #[inline(always)]
    pub fn shift(&self, ball: u32) -> DVec2 {
        self.shifts.get(ball as usize).copied().unwrap_or_default()
    }

    /// First slides each shift along the walls in its way. In a wedge, sliding along one wall can
    /// lead into the other, so a shift that is still blocked is then shortened.
    fn keep_out_of_walls<'a>(
        &mut self,
        bodies: &[Body],
        pairs: impl Iterator<Item = &'a Pair> + Clone,
        walls: &WallSet,
    ) {
        for sliding in [true, false] {
            for pair in pairs.clone() {
                if self.shift(pair.ball) == DVec2::ZERO {
                    continue;
                }
                let body = &bodies[pair.ball as usize];
                let nearest = walls.nearest(pair.other, body.position, 0.0);
                if walls[pair.other].lets_pass(
                    &nearest,
                    body.radius,
                    body.motion.velocity,
                    walls.now,
                ) {
                    continue;
                }
                let shift = &mut self.shifts[pair.ball as usize];
                let room = (nearest.distance - body.radius).max(0.0);
                let inward = nearest.normal.dot(*shift);
                if sliding && inward > room {
                    *shift -= nearest.normal * (inward - room);
                } else if inward > room + 1e-9 * body.radius {
                    *shift *= room / inward;
                }
            }
        }
    }
}
