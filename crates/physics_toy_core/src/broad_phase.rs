//! Finds the pairs that may touch during a tick.
//!
//! Each ball claims a box that covers its expected path, and overlapping claims make a pair. A ball
//! that is knocked off course enlarges its claim, and gains the pairs that this adds.

use crate::{
    body::Body,
    bounds::Bounds,
    grid::Grid,
    overlap::return_from_beyond,
    pair::Pair,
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
    /// At first those between balls and then those on walls, each in order. Enlarged claims add to
    /// the end.
    pub pairs: Vec<Pair>,
    /// By ball.
    pub claims: Vec<Bounds>,
    pub solid_claims: Grid,
    /// The indices of solid balls.
    solid: Vec<u32>,
    /// Whether there may be two solid balls that do not meet.
    has_layers: bool,
    between_balls: Vec<[u32; 2]>,
    on_walls: Vec<[u32; 2]>,
    /// By ball: where its pairs go.
    starts: Vec<u32>,
}

/// What [`BroadPhase::find_pairs`] learns on its way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    /// No ball's acceleration exceeds this.
    pub strongest: f64,
    /// How many balls were too crowded to get all their pairs.
    pub crowded: usize,
}

impl BroadPhase {
    /// Starts a tick afresh, first bringing back any ball that is beyond a boundary.
    pub fn find_pairs(&mut self, bodies: &mut [Body], walls: &WallSet, tick: f64) -> Census {
        let strongest = self.stake_claims(bodies, walls, tick);
        let Self { between_balls, claims, solid, solid_claims, .. } = self;
        solid_claims.rebuild(claims, solid);
        between_balls.clear();
        let mut crowded = 0;
        solid_claims.find_pairs(between_balls, |found, index, claim, skip| {
            let pair_up = unless_crowded(index, bodies, |other| found.push([index, other]));
            crowded += usize::from(solid_claims.search(claim, skip, pair_up).is_break());
        });
        if self.has_layers {
            between_balls
                .retain(|&[a, b]| bodies[a as usize].layers.meets(bodies[b as usize].layers));
        }
        self.list_in_order();
        Census { strongest, crowded }
    }

    /// Pairs the balls with walls too. Returns a bound on their accelerations.
    fn stake_claims(&mut self, bodies: &mut [Body], walls: &WallSet, tick: f64) -> f64 {
        let Self { claims, solid, on_walls, has_layers, .. } = self;
        claims.resize(bodies.len(), Bounds::EMPTY);
        solid.clear();
        on_walls.clear();
        let (mut strongest, mut shared_layers) = (DVec2::ZERO, u32::MAX);
        for ((index, body), claim) in (0..).zip(bodies).zip(claims) {
            body.begin_tick();
            *claim = claim_ahead(body, body.motion.velocity, tick);
            if let boundaries @ [_, ..] = walls.boundaries(claim) {
                return_from_beyond(body, boundaries);
                *claim = claim_ahead(body, body.motion.velocity, tick);
            }
            strongest = strongest.max(body.forces.acceleration.abs());
            if body.solid {
                solid.push(index);
                shared_layers &= body.layers.member & body.layers.mask;
            }
            walls.for_each_near(claim, body.layers, |wall| on_walls.push([index, wall]));
        }
        *has_layers = shared_layers == 0;
        strongest.element_sum()
    }

    /// A counting sort by the first ball, and then a sort of each ball's few pairs.
    fn list_in_order(&mut self) {
        let Self { pairs, claims, between_balls, on_walls, starts, .. } = self;
        starts.clear();
        starts.resize(claims.len() + 1, 0);
        between_balls.iter().for_each(|&[a, b]| starts[a.min(b) as usize + 1] += 1);
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        pairs.resize(between_balls.len(), Pair::of_balls(0, 0));
        for &[a, b] in &*between_balls {
            let pair = Pair::of_balls(a, b);
            let next = &mut starts[pair.ball as usize];
            pairs[*next as usize] = pair;
            *next += 1;
        }
        for run in pairs.chunk_by_mut(|a, b| a.ball == b.ball) {
            run.sort_unstable_by_key(|pair| pair.other);
        }
        on_walls.sort_unstable();
        pairs.extend(on_walls.iter().map(|&[ball, wall]| Pair::of_wall(ball, wall)));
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
                    self.pairs.push(Pair::of_balls(index, other));
                }
            });
            let _ = self.solid_claims.search(new, 0, pair_up);
        }
        walls.for_each_near(new, bodies[index as usize].layers, |wall| {
            if !walls.is_near(wall, &old) {
                self.pairs.push(Pair::of_wall(index, wall));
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
