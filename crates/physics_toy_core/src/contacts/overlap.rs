//! Clears overlap left by a spawn, a teleport or a switch, by position alone: nothing is thrown.

use super::{ends::Ends, pair::WallPair};
use crate::{
    bodies::{Bodies, Body, Boundary, DEEPEST_IN_WALL, Details, WallSet},
    common::{Id, Substep},
};
use glam::DVec2;
use std::f64::consts::PI;

/// The clear space, in radii, that a box always leaves round its ball's path.
pub(crate) const CLEARANCE: f64 = 0.05;

/// How fast a pair comes apart, in its summed radii a second.
const CLEARING_SPEED: f64 = 5.0;

/// Brings back at once a ball that is beyond a boundary.
#[inline(always)]
pub(crate) fn return_from_beyond(body: &mut Body, ball: &Details, boundaries: &[Boundary]) {
    for boundary @ &Boundary { point, outward, .. } in boundaries {
        let beyond = outward.dot(body.position - point);
        let nearest_allowed = body.radius * (1.0 - DEEPEST_IN_WALL);
        if beyond > -nearest_allowed && boundary.meets(ball) {
            // In two moves, since a very distant ball would round the second away.
            body.position -= outward * outward.dot(body.position);
            body.position += outward * (outward.dot(point) - nearest_allowed);
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Overlap {
    /// The order in which they are cleared: by serial, and walls last.
    order: (bool, u64, u64),
    /// Two balls, or one twice.
    balls: [u32; 2],
    normal: DVec2,
    excess: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Overlaps {
    pub found: Vec<Overlap>,
    /// By slot. All are zero between substeps.
    shifts: Vec<DVec2>,
    shifted: Vec<u32>,
}

impl Overlap {
    /// The balls must be in order of serial.
    #[inline(always)]
    pub fn of_balls(bodies: &Bodies, balls: [u32; 2], normal: DVec2, excess: f64) -> Option<Self> {
        let order = || (false, bodies.serial(balls[0]), bodies.serial(balls[1]));
        (excess > 0.0).then(|| Self { order: order(), balls, normal, excess })
    }

    pub fn of_shapes(ends: Ends, ids: [Id; 2], normal: DVec2, excess: f64) -> Self {
        let order = (ends.with_wall, ids[0].serial, ids[1].serial);
        Self { order, balls: ends.slots(), normal, excess }
    }

    #[inline(always)]
    pub fn on_wall(bodies: &Bodies, pair: &WallPair, excess: f64) -> Option<Self> {
        let order = || (true, bodies.serial(pair.ball), pair.wall_id.serial);
        (excess > 0.0).then(|| Self {
            order: order(),
            balls: [pair.ball; 2],
            normal: pair.normal,
            excess,
        })
    }
}

impl Overlaps {
    /// Moves the pairs that were found apart by one substep's worth, and never further into a wall.
    pub fn clear<'a>(
        &mut self,
        bodies: &mut Bodies,
        on_walls: impl Iterator<Item = &'a WallPair> + Clone,
        walls: &WallSet,
        substep: &Substep,
    ) {
        if self.found.is_empty() {
            return;
        }
        self.shifts.resize(bodies.all.len(), DVec2::ZERO);
        self.found.sort_unstable_by_key(|overlap| {
            // Two blocks may overlap at several of their parts.
            (overlap.order, overlap.normal.to_array().map(f64::to_bits), overlap.excess.to_bits())
        });
        let mut coincident = 0;
        for Overlap { balls, mut normal, excess, .. } in self.found.drain(..) {
            self.shifted.extend(balls);
            let [a, b] = balls.map(|ball| ball as usize);
            let [body, other] = balls.map(|ball| &bodies[ball]);
            if a == b {
                let left = excess + normal.dot(self.shifts[a]);
                let most = 2.0 * CLEARING_SPEED * body.radius * substep.length;
                self.shifts[a] -= normal * left.clamp(0.0, most);
                continue;
            }
            if body.position == other.position
                && balls.iter().all(|&ball| bodies.block(ball).is_none())
            {
                coincident += 1;
                normal = scattered(coincident);
            }
            // Shared by size, not mass, so that a light ball between heavy ones still gets room.
            let reach = body.radius + other.radius;
            let left = excess + normal.dot(self.shifts[a] - self.shifts[b]);
            let shift = normal * (left.clamp(0.0, CLEARING_SPEED * reach * substep.length) / reach);
            self.shifts[a] -= shift * other.radius;
            self.shifts[b] += shift * body.radius;
        }
        self.shifted.sort_unstable();
        self.shifted.dedup();
        for &ball in &self.shifted {
            // Any further, and the ball could meet a wall that is not among its pairs.
            let shift = &mut self.shifts[ball as usize];
            *shift = shift.clamp_length_max(CLEARANCE * bodies[ball].radius);
        }
        self.keep_out_of_walls(bodies, on_walls, walls, substep.start);
        for ball in self.shifted.drain(..) {
            bodies[ball].position += std::mem::take(&mut self.shifts[ball as usize]);
            if bodies.block(ball).is_some() {
                bodies.frame_mut(ball).is_stirred = true;
            }
        }
    }

    /// First slides each shift along the walls in its way. In a wedge, sliding along one wall can
    /// lead into the other, so a shift that is still blocked is then shortened.
    fn keep_out_of_walls<'a>(
        &mut self,
        bodies: &Bodies,
        pairs: impl Iterator<Item = &'a WallPair> + Clone,
        walls: &WallSet,
        time: f64,
    ) {
        for sliding in [true, false] {
            for pair in pairs.clone() {
                let shift = &mut self.shifts[pair.ball as usize];
                if *shift == DVec2::ZERO {
                    continue;
                }
                let body = &bodies[pair.ball];
                let nearest = walls.nearest(pair.wall, body.position, time);
                let velocity = body.motion.velocity;
                if walls[pair.wall].lets_pass(&nearest, body.radius, velocity, walls.now + time) {
                    continue;
                }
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

/// Each turns from the last by the golden angle, so balls on one point spread evenly.
#[cold]
fn scattered(count: u32) -> DVec2 {
    let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
    let (y, x) = libm::sincos(f64::from(count) * golden_angle);
    DVec2::new(x, y)
}
