//! Which islands have been still for long enough to sleep.

use super::grouping::unite_joined;
use crate::common::UnionFind;
use crate::{
    bodies::{Bodies, Body, Details, VACANT, WallSet},
    contacts::Pairs,
    joints::Joints,
    solver::ContactSolver,
};

/// A ball is still while its centre and its rim are slower than this, in radii a second.
const STILL_SPEED: f64 = 0.2;

/// How long all of an island must be still, in seconds.
const STILL_SECONDS: f64 = 0.5;

/// An island is a pile if this many pairs of its balls bear loads. A pile creeps for a long time, and
/// is not missed if it stops.
const PILE_LOADS: u32 = 8;

/// Any other island sleeps only below this speed, in radii a second, so a slow ball rolls on.
const DEAD_STILL_SPEED: f64 = 1e-6;

/// A tower starts to topple slowly. So in a pile, no point of a block or of a jointed ball may be faster
/// than the first of these, in sizes a second. In any other island none may be faster than the second.
const PILED_FRAME_SPEED: f64 = 0.02;
const LONE_FRAME_SPEED: f64 = 1e-4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Stillness {
    /// Whether any waking ball's timer may be running. If so, a step must note where each starts.
    pub is_timing: bool,
    sets: UnionFind,
    /// At each island's first slot.
    tallies: Vec<Tally>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    loads: u32,
    is_supported: bool,
    is_moving: bool,
    creeps: bool,
}

impl Stillness {
    /// Takes in how a step has left a ball. Returns how near that is to sleep, from 0 to 1.
    #[inline(always)]
    pub fn watch(body: &Body, ball: &mut Details, may_sleep: bool, tick: f64) -> f64 {
        // Clearing overlap moves balls that have no velocity.
        let travel = || body.position.distance_squared(ball.start);
        let is_still = may_sleep
            && (body.level != 0 || ball.is_jointed)
            && body.level != VACANT
            && is_slower(body, STILL_SPEED)
            && (ball.still_seconds == 0.0 || travel() < (STILL_SPEED * body.radius * tick).powi(2));
        ball.still_seconds =
            if is_still { (ball.still_seconds + tick).min(STILL_SECONDS) } else { 0.0 };
        ball.still_seconds / STILL_SECONDS
    }

    /// Adds the slots of the balls whose whole islands may sleep.
    pub fn find_ready(
        &mut self,
        bodies: &Bodies,
        (pairs, solver, joints): (&Pairs, &ContactSolver, &Joints),
        walls: &WallSet,
        ready: &mut Vec<u32>,
    ) {
        let Self { sets, tallies, .. } = self;
        sets.reset(bodies.all.len());
        tallies.clear();
        tallies.resize(bodies.all.len(), Tally::default());
        solver.graph.iter().for_each(|filed| {
            let balls = filed.constraint.balls;
            sets.unite(balls);
            tallies[balls[0] as usize].loads += u32::from(filed.constraint.normal_force > 0.0);
        });
        pairs.of_balls().for_each(|pair| sets.unite(pair.balls));
        pairs.of_shapes.all.iter().for_each(|pair| sets.unite(pair.ends.slots()));
        unite_joined(sets, joints);
        for pair in &pairs.of_shapes.all {
            let tally = &mut tallies[sets.root(pair.ends.body)];
            let is_loaded = |contact| solver.manifolds.bearing(contact).normal_force() > 0.0;
            tally.loads += u32::from(!pair.ends.with_wall && pair.contacts.iter().any(is_loaded));
            tally.is_moving |= pair.ends.with_wall && walls[pair.ends.other].is_moving();
            tally.is_moving |= pair.ends.bodies().any(|slot| bodies.details(slot).is_hooked)
                || pair.ends.with_wall && walls[pair.ends.other].is_hooked;
        }
        for mut linkage in joints.linkages() {
            if let Some(slot) = linkage.slots.next() {
                let tally = &mut tallies[sets.root(slot)];
                tally.is_moving |= linkage.is_driven;
                tally.is_supported = true;
            }
        }
        for slot in bodies.slots() {
            let body = &bodies[slot];
            let loads = std::mem::take(&mut tallies[slot as usize].loads);
            let tally = &mut tallies[sets.root(slot)];
            tally.loads += loads;
            tally.is_supported |= body.is_supported() && body.weight() > 0.0;
            tally.is_moving = tally.is_moving || bodies.details(slot).still_seconds < STILL_SECONDS;
            if bodies.is_mixed && bodies.details(slot).has_frame() {
                let reach = bodies.frame(slot).reach.max(body.radius);
                let speed = (body.motion.velocity.length() + body.spin.abs() * reach) / body.radius;
                tally.is_moving |= speed > PILED_FRAME_SPEED;
                tally.creeps |= speed > LONE_FRAME_SPEED;
            } else {
                tally.creeps |= !is_slower(body, DEAD_STILL_SPEED);
            }
        }
        for (_, pair) in pairs.on_walls() {
            tallies[sets.root(pair.ball)].is_moving |= walls[pair.wall].is_moving();
        }
        ready.extend(bodies.slots().filter(|&slot| {
            let Tally { loads, is_supported, is_moving, creeps } = tallies[sets.root(slot)];
            is_supported && !is_moving && (loads >= PILE_LOADS || !creeps)
        }));
    }
}

#[inline(always)]
fn is_slower(body: &Body, radii_a_second: f64) -> bool {
    let speed = radii_a_second * body.radius;
    (body.motion.velocity.length_squared() < speed * speed) & (body.motion.rim_speed.abs() < speed)
}
