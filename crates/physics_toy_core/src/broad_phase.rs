//! Finds the pairs that may touch during a tick.
//!
//! Each ball claims a box that covers its expected path, and overlapping claims make a pair. A ball
//! that is knocked off course enlarges its claim, and gains the pairs that this adds.

use crate::{Id, body::Body, bounds::Bounds, grid::Grid, proximity::Proximity, wall_set::WallSet};
use std::ops::ControlFlow;

/// The clear space, in radii, that a claim always leaves round its ball's path.
pub(crate) const CLEARANCE: f64 = 0.05;

/// The space, in radii, that a new claim leaves. More means more idle pairs, less means more
/// claims to enlarge.
const SLACK: f64 = 0.15;

/// A ball stops looking for partners once their [`crowding`] adds up to this, which balls that do
/// not overlap never reach. Without a limit, n balls spawned on one point would make n² pairs.
const CROWD: u32 = 64;

/// A ball and another ball, or a ball and a wall, by index.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pair {
    /// The later of two balls.
    pub ball: u32,
    pub other: u32,
    /// The forces that it bore in the last substep, from which the next one starts.
    pub push: f64,
    pub rub: f64,
    pub is_wall: bool,
    pub touched_last_tick: bool,
    pub touched: bool,
    /// The contact solver has it in this substep.
    pub resting: bool,
}

impl Pair {
    fn balls(one: u32, another: u32) -> Self {
        Self { ball: one.max(another), other: one.min(another), ..Self::default() }
    }

    fn wall(ball: u32, wall: u32) -> Self {
        Self { ball, other: wall, is_wall: true, ..Self::default() }
    }

    pub fn ids(&self, bodies: &[Body], walls: &WallSet) -> [Id; 2] {
        let other =
            if self.is_wall { walls[self.other].id } else { bodies[self.other as usize].id };
        [bodies[self.ball as usize].id, other]
    }

    /// How the pair stands between substeps, and its closing speed. A seam gives nothing.
    #[inline(always)]
    pub fn measure(&self, bodies: &[Body], walls: &WallSet) -> Option<(Proximity, f64)> {
        let body = &bodies[self.ball as usize];
        if self.is_wall {
            let wall = &walls[self.other];
            let nearest = wall.shape.nearest(body.position);
            let closing_speed = nearest.normal.dot(body.motion.velocity);
            return (!walls.is_seam(&nearest, body.radius))
                .then(|| (Proximity::of_wall(body, wall, &nearest), closing_speed));
        }
        let other = &bodies[self.other as usize];
        let offset = other.position - body.position;
        let proximity = Proximity::of_balls(body, other, offset, self.ball + self.other);
        let closing_speed = proximity.normal.dot(body.motion.velocity - other.motion.velocity);
        Some((proximity, closing_speed))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BroadPhase {
    /// In order of ball at first. Enlarged claims add to the end.
    pub pairs: Vec<Pair>,
    claims: Vec<Bounds>,
    solid_claims: Grid,
}

impl BroadPhase {
    /// Starts a tick afresh. Returns how many balls were too crowded to get all their pairs.
    pub fn rebuild(&mut self, bodies: &[Body], walls: &WallSet, tick: f64) -> usize {
        self.pairs.clear();
        self.claims.clear();
        self.solid_claims.reset(bodies.len());
        let mut crowded = 0;
        for (index, body) in (0..).zip(bodies) {
            let claim = claim_ahead(body, body.motion.velocity * tick, tick);
            let first = self.pairs.len();
            if body.solid {
                let pair_up = |other| self.pairs.push(Pair::balls(index, other));
                crowded += usize::from(
                    search(&self.solid_claims, bodies, index, &claim, pair_up).is_break(),
                );
                self.solid_claims.insert(index, claim);
            }
            walls.for_each_near(&claim, |wall| self.pairs.push(Pair::wall(index, wall)));
            self.pairs[first..].sort_unstable_by_key(|pair| (pair.is_wall, pair.other));
            self.claims.push(claim);
        }
        crowded
    }

    /// Makes a ball's claim cover its drift up to `end`, and returns the box of that drift.
    /// `tick_end` is when the tick ends, on the same clock.
    #[inline]
    pub fn cover(
        &mut self,
        index: u32,
        bodies: &[Body],
        walls: &WallSet,
        [end, tick_end]: [f64; 2],
    ) -> Bounds {
        let body = &bodies[index as usize];
        let path =
            Bounds::around(body.position, body.position_at(end), body.radius * (1.0 + CLEARANCE));
        if !self.claims[index as usize].contains(&path) {
            let remaining = tick_end - body.time;
            let ahead = claim_ahead(body, body.chord * remaining, remaining);
            self.enlarge(index, bodies, walls, &ahead.union(&path));
        }
        path
    }

    /// Calls `visit` for each other solid ball that may cross a ball's `path` in this substep.
    pub fn for_each_near(
        &self,
        index: u32,
        bodies: &[Body],
        path: &Bounds,
        visit: impl FnMut(u32),
    ) {
        let _ = search(&self.solid_claims, bodies, index, path, visit);
    }

    fn enlarge(&mut self, index: u32, bodies: &[Body], walls: &WallSet, addition: &Bounds) {
        let old = self.claims[index as usize];
        let new = old.union(addition);
        if bodies[index as usize].solid {
            let _ = search(&self.solid_claims, bodies, index, &new, |other| {
                if !self.claims[other as usize].overlaps(&old) {
                    self.pairs.push(Pair::balls(index, other));
                }
            });
            self.solid_claims.insert(index, new);
        }
        walls.for_each_near(&new, |wall| {
            if !walls.is_near(wall, &old) {
                self.pairs.push(Pair::wall(index, wall));
            }
        });
        self.claims[index as usize] = new;
    }
}

fn claim_ahead(body: &Body, travel: glam::DVec2, seconds: f64) -> Bounds {
    let swerve = body.forces.acceleration.abs().max_element() * seconds * seconds;
    Bounds::around(body.position, body.position + travel, body.radius * (1.0 + SLACK) + swerve)
}

/// Visits the other balls whose claims overlap `area`. It breaks off if the ball is in a crowd.
fn search(
    claims: &Grid,
    bodies: &[Body],
    index: u32,
    area: &Bounds,
    mut visit: impl FnMut(u32),
) -> ControlFlow<()> {
    let body = &bodies[index as usize];
    let mut crowd = 0;
    claims.try_for_each(area, |other| {
        if other != index {
            visit(other);
            crowd += crowding(body, &bodies[other as usize]);
        }
        if crowd < CROWD { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}

/// How much `other` crowds `body`: a lot if they share a place, and a little if it is a near
/// neighbour of some size.
fn crowding(body: &Body, other: &Body) -> u32 {
    let distance_squared = body.position.distance_squared(other.position);
    let within = |distance: f64| distance_squared < distance * distance;
    let shares_place = within(body.radius.min(other.radius));
    let is_neighbour =
        within(2.0 * (body.radius + other.radius)) & (other.radius > 0.5 * body.radius);
    8 * u32::from(shares_place) + u32::from(is_neighbour)
}
