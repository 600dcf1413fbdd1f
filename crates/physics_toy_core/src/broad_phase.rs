//! Finds the pairs that may touch during a tick.
//!
//! Each ball claims a box that covers its expected path, and overlapping claims make a pair. A ball
//! that is knocked off course enlarges its claim, and gains the pairs that this adds.

use crate::{
    body::Body,
    bounds::Bounds,
    grid::Grid,
    overlap::return_from_beyond,
    pair::{Pair, PairKey},
    timing::Timing,
    wall_set::WallSet,
};
use glam::DVec2;
use std::ops::ControlFlow;

/// The clear space, in radii, that a claim always leaves round its ball's path.
pub(crate) const CLEARANCE: f64 = 0.05;

/// The space, in radii, that a new claim leaves. More means more idle pairs, less means more
/// claims to enlarge.
const SLACK: f64 = 0.08;

/// A ball stops looking for partners once their [`crowding`] adds up to this, which balls that do
/// not overlap never reach. Without a limit, n balls spawned on one point would make n² pairs.
const CROWD: u32 = 64;

/// Partners that a ball takes before it starts to weigh the crowd.
const FEW: u32 = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct BroadPhase {
    /// In the order of their keys at first. Enlarged claims add to the end.
    pub pairs: Vec<Pair>,
    keys: Vec<PairKey>,
    overlapping: Vec<[u32; 2]>,
    claims: Vec<Bounds>,
    /// The indices of solid balls.
    solid: Vec<u32>,
    solid_claims: Grid,
}

impl BroadPhase {
    /// Starts a tick afresh.
    pub fn clear(&mut self) {
        self.claims.clear();
        self.solid.clear();
        self.keys.clear();
    }

    /// Makes the next ball's claim, first bringing it back if it is beyond a boundary.
    #[inline(always)]
    pub fn add(&mut self, body: &mut Body, walls: &WallSet, tick: f64) {
        let index = self.claims.len() as u32;
        let mut claim = claim_ahead(body, body.motion.velocity, tick);
        if let boundaries @ [_, ..] = walls.boundaries(&claim) {
            return_from_beyond(body, boundaries);
            claim = claim_ahead(body, body.motion.velocity, tick);
        }
        self.claims.push(claim);
        if body.solid {
            self.solid.push(index);
        }
        walls.for_each_near(&claim, body.layers, |wall| self.keys.push(PairKey::wall(index, wall)));
    }

    /// Call once all balls are added. Returns how many were too crowded to get all their pairs.
    pub fn find_pairs(&mut self, bodies: &[Body]) -> usize {
        let Self { pairs, keys, overlapping, claims, solid, solid_claims } = self;
        solid_claims.rebuild(claims, solid);
        overlapping.clear();
        let mut crowded = 0;
        solid_claims.find_pairs(overlapping, |overlapping, index, claim, skip| {
            let pair_up = unless_crowded(index, bodies, |other| overlapping.push([index, other]));
            crowded += usize::from(solid_claims.search(claim, skip, pair_up).is_break());
        });
        let meet = |ends: &&[u32; 2]| {
            bodies[ends[0] as usize].layers.meets(bodies[ends[1] as usize].layers)
        };
        keys.extend(
            overlapping.iter().filter(meet).map(|&[one, another]| PairKey::balls(one, another)),
        );
        keys.sort_unstable();
        pairs.clear();
        pairs.extend(keys.iter().copied().map(Pair::from));
        crowded
    }

    /// Makes a ball's claim cover the rest of its drift, and returns the box of that drift.
    /// `pairing` says whether anything will still read the pairs.
    #[inline(always)]
    pub fn cover(
        &mut self,
        index: u32,
        bodies: &[Body],
        walls: &WallSet,
        timing: &Timing,
        pairing: bool,
    ) -> Bounds {
        let body = &bodies[index as usize];
        let path = Bounds::around(
            body.position,
            body.position_at(timing.substep),
            body.radius * (1.0 + CLEARANCE),
        );
        let old = self.claims[index as usize];
        if !old.contains(&path) {
            let ahead = claim_ahead(body, body.chord, timing.tick_left() - body.time);
            let new = old.union(&path).union(&ahead);
            if pairing {
                self.add_pairs(index, bodies, walls, &new);
            }
            self.claims[index as usize] = new;
            if body.solid {
                self.solid_claims.enlarge(index, new);
            }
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
        let _ = self.solid_claims.search(path, 0, unless_crowded(index, bodies, visit));
    }

    /// Pairs a ball with all that a `new` claim reaches and its present one does not.
    #[inline(never)]
    fn add_pairs(&mut self, index: u32, bodies: &[Body], walls: &WallSet, new: &Bounds) {
        let (old, first) = (self.claims[index as usize], self.pairs.len());
        if bodies[index as usize].solid {
            let pair_up = unless_crowded(index, bodies, |other| {
                if !self.claims[other as usize].overlaps(&old) {
                    self.pairs.push(PairKey::balls(index, other).into());
                }
            });
            let _ = self.solid_claims.search(new, 0, pair_up);
        }
        walls.for_each_near(new, bodies[index as usize].layers, |wall| {
            if !walls.is_near(wall, &old) {
                self.pairs.push(PairKey::wall(index, wall).into());
            }
        });
        // The order of a search depends on which walls have moved before.
        self.pairs[first..].sort_unstable_by_key(|pair| (pair.is_wall, pair.ball, pair.other));
    }
}

#[inline(always)]
fn claim_ahead(body: &Body, velocity: DVec2, seconds: f64) -> Bounds {
    let swerve = body.forces.acceleration.abs().max_element() * seconds * seconds;
    Bounds::around(
        body.position,
        body.position + velocity * seconds,
        body.radius * (1.0 + SLACK) + swerve,
    )
}

/// Passes the balls that a search finds and this one meets on to `visit`, and breaks it off in a crowd.
#[inline(always)]
fn unless_crowded(
    index: u32,
    bodies: &[Body],
    mut visit: impl FnMut(u32),
) -> impl FnMut(u32) -> ControlFlow<()> {
    let (mut found, mut crowd, layers) = (0, 0, bodies[index as usize].layers);
    #[inline(always)]
    move |other| {
        if other != index && bodies[other as usize].layers.meets(layers) {
            visit(other);
            found += 1;
            if found > FEW {
                crowd += crowding(&bodies[index as usize], &bodies[other as usize]);
            }
        }
        if crowd < CROWD { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

/// How much `other` crowds `body`: a lot if they share a place, and a little if it is a near
/// neighbour of some size.
#[cold]
fn crowding(body: &Body, other: &Body) -> u32 {
    let distance_squared = body.position.distance_squared(other.position);
    let within = |distance: f64| distance_squared < distance * distance;
    let shares_place = within(body.radius.min(other.radius));
    let is_neighbour =
        within(2.0 * (body.radius + other.radius)) && other.radius > 0.5 * body.radius;
    16 * u32::from(shares_place) + u32::from(is_neighbour)
}
