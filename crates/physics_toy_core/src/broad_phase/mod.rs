//! Finds the pairs that may touch during a tick.
//!
//! Each ball has a swept box that covers its expected path, and two boxes that overlap make a pair.
//! A ball that is knocked off course enlarges its box, and gains the pairs that this adds.

mod budget;

use crate::{
    bodies::{Body, WallSet},
    common::{Threads, Timing, larger, part_size},
    contacts::{CLEARANCE, Pair, return_from_beyond, widest_near_gap},
    geometry::{Bounds, Grid},
};
use budget::{PairBudget, most_pairs};
use glam::DVec2;
use std::ops::{ControlFlow, Range};

/// The space, in radii, that a new box leaves. More means more idle pairs, less means more
/// boxes to enlarge.
const SLACK: f64 = 0.08;

/// A ball stops looking for partners once their [`crowding`] adds up to this, which balls that do
/// not overlap never reach. Without a limit, n balls spawned on one point would make n² pairs.
const CROWD: u32 = 64;

/// Partners that a ball takes before it starts to weigh the crowd.
const FEW: u32 = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct BroadPhase {
    pub threads: Threads,
    /// First the near pairs of balls and then those on walls, each in order; then the far pairs of
    /// balls. Enlarged boxes add to the end.
    pub pairs: Vec<Pair>,
    /// How many of the pairs are in order.
    pub ordered_count: usize,
    /// By ball.
    pub boxes: Vec<Bounds>,
    pub budget: PairBudget,
    solid_boxes: Grid,
    /// The indices of solid balls.
    solid: Vec<u32>,
    findings: Vec<Findings>,
    /// By ball: where its near pairs go.
    starts: Vec<u32>,
}

/// What is found in one part of the balls.
#[derive(Clone, Debug, Default)]
struct Findings {
    strongest: DVec2,
    crowded: usize,
    solid: Vec<u32>,
    on_walls: Vec<[u32; 2]>,
    near: Vec<[u32; 2]>,
    far: Vec<[u32; 2]>,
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
        let size = part_size(bodies.len());
        self.budget = PairBudget::for_balls(bodies.len());
        self.boxes.resize(bodies.len(), Bounds::EMPTY);
        self.findings.resize_with(bodies.len().div_ceil(size), Findings::default);
        let parts =
            bodies.chunks_mut(size).zip(self.boxes.chunks_mut(size)).zip(&mut self.findings);
        self.threads.share(parts.enumerate(), |(part, ((bodies, boxes), findings))| {
            findings.make_boxes((part * size) as u32, bodies, boxes, walls, tick);
        });
        let strongest =
            self.findings.iter().fold(DVec2::ZERO, |all, found| all.max(found.strongest));
        let strongest = strongest.element_sum();

        self.solid.clear();
        self.findings.iter().for_each(|found| self.solid.extend(&found.solid));
        self.solid_boxes.rebuild(&self.boxes, &self.solid);
        let grid = &self.solid_boxes;
        let bodies = &*bodies;
        self.threads.share(self.findings.iter_mut().enumerate(), |(part, findings)| {
            let near = |radii| widest_near_gap(strongest, radii, tick);
            findings.pair_up(grid, part * size..(part + 1) * size, bodies, near);
        });
        self.list_pairs();
        Census { strongest, crowded: self.findings.iter().map(|found| found.crowded).sum() }
    }

    /// Near pairs get a counting sort by their first ball, and then a sort of each ball's few.
    fn list_pairs(&mut self) {
        let Self { pairs, boxes, findings, starts, .. } = self;
        let near = || findings.iter().flat_map(|found| &found.near);
        starts.clear();
        starts.resize(boxes.len() + 1, 0);
        near().for_each(|&[ball, _]| starts[ball as usize + 1] += 1);
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        pairs.resize(total as usize, Pair::of_balls(0, 0));
        near().for_each(|&[ball, other]| {
            let next = &mut starts[ball as usize];
            pairs[*next as usize] = Pair::of_balls(ball, other);
            *next += 1;
        });
        for run in pairs.chunk_by_mut(|a, b| a.ball == b.ball) {
            run.sort_unstable_by_key(|pair| pair.other);
        }
        for Findings { on_walls, .. } in &*findings {
            pairs.extend(on_walls.iter().map(|&[ball, wall]| Pair::of_wall(ball, wall)));
        }
        self.ordered_count = pairs.len();
        for Findings { far, .. } in &*findings {
            pairs.extend(far.iter().map(|&[ball, other]| Pair::of_balls(ball, other)));
        }
    }

    /// Makes a ball's box cover the rest of its drift, and returns the box of that drift.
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
        let old = self.boxes[index as usize];
        if !old.contains(&path) {
            let ahead = box_ahead(body, body.chord, timing.tick_left() - body.time);
            let new = old.union(&path).union(&ahead);
            if pairing {
                self.add_pairs(index, bodies, walls, &new);
            }
            self.boxes[index as usize] = new;
            if body.solid {
                self.solid_boxes.enlarge(index, new);
            }
        }
        path
    }

    /// Calls `visit` for each other solid ball that may cross a ball's `path` in this substep.
    pub fn for_each_near(
        &mut self,
        index: u32,
        bodies: &[Body],
        path: &Bounds,
        mut visit: impl FnMut(u32),
    ) {
        let mut found = 0;
        let count = unless_crowded(index, bodies, |other| {
            found += 1;
            visit(other);
        });
        let _ = self.solid_boxes.search(path, 0, count);
        self.budget.pay_for_search(found);
    }

    /// Pairs a ball with all that a `new` box reaches and its present one does not.
    #[inline(never)]
    fn add_pairs(&mut self, index: u32, bodies: &[Body], walls: &WallSet, new: &Bounds) {
        let old = self.boxes[index as usize];
        let first = self.pairs.len();
        if bodies[index as usize].solid && !self.budget.is_spent() {
            let mut found = 0;
            let pair_up = unless_crowded(index, bodies, |other| {
                found += 1;
                if !self.boxes[other as usize].overlaps(&old) {
                    self.pairs.push(Pair::of_balls(index, other));
                }
            });
            let _ = self.solid_boxes.search(new, 0, pair_up);
            self.budget.pay_for_search(found);
        }
        walls.for_each_near(new, &bodies[index as usize], |wall| {
            if !walls.is_near(wall, &old) {
                self.pairs.push(Pair::of_wall(index, wall));
            }
        });
        // The order of a search depends on which walls have moved before.
        self.pairs[first..].sort_unstable_by_key(|pair| (pair.is_wall, pair.ball, pair.other));
    }
}

impl Findings {
    /// Makes the boxes of the balls from `first` on, and pairs them with walls.
    fn make_boxes(
        &mut self,
        first: u32,
        bodies: &mut [Body],
        boxes: &mut [Bounds],
        walls: &WallSet,
        tick: f64,
    ) {
        self.solid.clear();
        self.on_walls.clear();
        let mut strongest = DVec2::ZERO;
        for ((index, body), swept_box) in (first..).zip(bodies).zip(boxes) {
            body.begin_tick();
            *swept_box = box_ahead(body, body.motion.velocity, tick);
            if let boundaries @ [_, ..] = walls.boundaries(swept_box) {
                return_from_beyond(body, boundaries);
                *swept_box = box_ahead(body, body.motion.velocity, tick);
            }
            let pull = body.forces.acceleration.abs();
            strongest = DVec2::new(larger(pull.x, strongest.x), larger(pull.y, strongest.y));
            if body.solid {
                self.solid.push(index);
            }
            walls.for_each_near(swept_box, body, |wall| self.on_walls.push([index, wall]));
        }
        self.on_walls.sort_unstable();
        self.strongest = strongest;
    }

    /// Finds the pairs of the balls in these slots. Those with a gap above `near(summed radii)` are far.
    fn pair_up(
        &mut self,
        grid: &Grid,
        slots: Range<usize>,
        bodies: &[Body],
        near: impl Fn(f64) -> f64,
    ) {
        let Self { near: near_pairs, far, crowded, .. } = self;
        near_pairs.clear();
        *crowded = 0;
        let most = most_pairs(slots.len(), bodies.len());
        grid.find_pairs(slots, near_pairs, |found, index, swept_box, skip| {
            let is_full = found.len() > most;
            let pair_up = unless_crowded(index, bodies, |other| found.push([index, other]));
            *crowded += usize::from(is_full || grid.search(swept_box, skip, pair_up).is_break());
        });
        // Each pair is written to both lists and counted in one, since a branch would be mispredicted.
        far.resize(near_pairs.len(), [0; 2]);
        let mut near_count = 0;
        let mut far_count = 0;
        for index in 0..near_pairs.len() {
            let pair = Pair::of_balls(near_pairs[index][0], near_pairs[index][1]);
            let [a, b] = pair.balls().map(|ball| bodies[ball as usize].layers);
            let is_near = pair.offset_if_within(bodies, &near).is_some();
            near_pairs[near_count] = pair.balls();
            far[far_count] = pair.balls();
            near_count += usize::from(a.meets(b) & is_near);
            far_count += usize::from(a.meets(b) & !is_near);
        }
        near_pairs.truncate(near_count);
        far.truncate(far_count);
    }
}

#[inline(always)]
fn box_ahead(body: &Body, velocity: DVec2, seconds: f64) -> Bounds {
    let pull = body.forces.acceleration.abs();
    let swerve = larger(pull.x, pull.y) * seconds * seconds;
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
    let mut found = 0;
    let mut crowd = 0;
    let layers = bodies[index as usize].layers;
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
