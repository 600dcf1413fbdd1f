//! Which islands of balls have been still for long enough to sleep.

use super::union_find;
use crate::{
    bodies::{Body, WallSet},
    common::Id,
    contacts::Pair,
};
use glam::DVec2;

/// A ball is still while its centre and its rim are slower than this, in radii a second.
const STILL_SPEED: f64 = 0.2;

/// How long all of an island must be still, in seconds.
const STILL_SECONDS: f64 = 0.5;

/// An island is a pile if this many pairs of its balls bear loads. A pile creeps for a long time, and
/// is not missed if it stops.
const PILE_LOADS: u32 = 8;

/// Any other island sleeps only below this speed, in radii a second, so a slow ball rolls on.
const DEAD_STILL_SPEED: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(super) struct SleepTimers {
    /// Each waking ball that is still, and for how many seconds, in order.
    pub still: Vec<(Id, f64)>,
    // The rest is working space, by ball.
    starts: Vec<DVec2>,
    seconds: Vec<f64>,
    islands: Vec<u32>,
    /// At the index of each island's first ball.
    tallies: Vec<Tally>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    loads: u32,
    is_supported: bool,
    is_moving: bool,
    creeps: bool,
}

impl SleepTimers {
    /// Call before a step, since clearing overlap moves balls that have no velocity.
    pub fn note_starts(&mut self, bodies: &[Body]) {
        self.starts.clear();
        if !self.still.is_empty() {
            self.starts.extend(bodies.iter().map(|body| body.position));
        }
    }

    /// Takes in a step. Says whether any ball has been still for long enough.
    pub fn watch(&mut self, ids: &[Id], bodies: &[Body], tick: f64) -> bool {
        let mut known = self.still.drain(..).peekable();
        self.seconds.clear();
        self.seconds.extend(ids.iter().zip(bodies).enumerate().map(|(index, (id, body))| {
            while known.next_if(|(old, _)| old.serial < id.serial).is_some() {}
            let before = known.next_if(|(old, _)| old.serial == id.serial).map(|timer| timer.1);
            let travel = before.map_or(DVec2::ZERO, |_| body.position - self.starts[index]);
            let is_still = is_slower(body, STILL_SPEED)
                && travel.length_squared() < (STILL_SPEED * body.radius * tick).powi(2);
            if is_still { (before.unwrap_or(0.0) + tick).min(STILL_SECONDS) } else { 0.0 }
        }));
        drop(known);
        let timed = ids.iter().copied().zip(self.seconds.iter().copied());
        self.still.extend(timed.filter(|&(_, seconds)| seconds > 0.0));
        self.seconds.contains(&STILL_SECONDS)
    }

    /// After [`Self::watch`]: the indices of the balls whose whole islands may sleep.
    pub fn ready(&mut self, bodies: &[Body], pairs: &[Pair], walls: &WallSet) -> Vec<usize> {
        let Self { islands, tallies, seconds, .. } = self;
        union_find::find(islands, bodies.len(), pairs);
        tallies.clear();
        tallies.resize(bodies.len(), Tally::default());
        for ((body, &island), &seconds) in bodies.iter().zip(&*islands).zip(&*seconds) {
            let tally = &mut tallies[island as usize];
            tally.is_supported |= body.supported && body.weight() > 0.0;
            tally.is_moving |= seconds < STILL_SECONDS;
            tally.creeps |= !is_slower(body, DEAD_STILL_SPEED);
        }
        for pair in pairs {
            let tally = &mut tallies[islands[pair.ball as usize] as usize];
            tally.loads += u32::from(!pair.is_wall & (pair.normal_force > 0.0));
            tally.is_moving |= pair.is_wall && walls[pair.other].motion.is_some();
        }
        let may_sleep = |&ball: &usize| {
            let Tally { loads, is_supported, is_moving, creeps } = tallies[islands[ball] as usize];
            is_supported && !is_moving && (loads >= PILE_LOADS || !creeps)
        };
        (0..bodies.len()).filter(may_sleep).collect()
    }
}

#[inline(always)]
fn is_slower(body: &Body, radii_a_second: f64) -> bool {
    let speed = radii_a_second * body.radius;
    (body.motion.velocity.length_squared() < speed * speed) & (body.motion.rim_speed.abs() < speed)
}
