//! Predicts events, and serves them in order of time.

use super::approach::first_at_wall;
use crate::{
    bodies::{Body, DEEPEST_IN_WALL, WallSet},
    common::Timing,
    contacts::Proximity,
    geometry::{Nearest, sweep},
};
use std::{cmp::Reverse, collections::BinaryHeap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meets {
    Ball,
    Wall,
    /// A load has pressed the ball as deep into a wall as it may go.
    DepthLimit,
}

/// Events at the same time go by the indices of their balls, which is the order of their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Event {
    /// The bits of a positive float sort as the float does.
    time_bits: u64,
    pub ball: u32,
    pub meets: Meets,
    pub other: u32,
    /// The balls' event counts when this was predicted.
    stamps: [u32; 2],
}

impl Event {
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time_bits)
    }

    pub fn balls(&self) -> impl Iterator<Item = u32> + use<> {
        let count = if self.meets == Meets::Ball { 2 } else { 1 };
        [self.ball, self.other].into_iter().take(count)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EventQueue {
    events: BinaryHeap<Reverse<Event>>,
}

impl EventQueue {
    /// The earliest event whose balls are still on the courses that it was predicted from.
    pub(super) fn next(&mut self, bodies: &[Body]) -> Option<Event> {
        std::iter::from_fn(|| self.events.pop()).map(|Reverse(event)| event).find(|event| {
            event
                .balls()
                .zip(event.stamps)
                .all(|(ball, stamp)| bodies[ball as usize].events == stamp)
        })
    }

    #[inline(always)]
    pub(super) fn predict_balls(
        &mut self,
        bodies: &[Body],
        one: u32,
        another: u32,
        timing: &Timing,
    ) {
        let ball = one.min(another);
        let other = one.max(another);
        let a = &bodies[ball as usize];
        let b = &bodies[other as usize];
        let now = a.time.max(b.time);
        let offset = b.position_at(now) - a.position_at(now);
        let velocity = a.chord - b.chord;
        let reach = a.radius + b.radius;
        if !sweep::may_reach_point(offset, velocity, reach, timing.substep - now) {
            return;
        }
        let Some(wait) = sweep::time_to_point(offset, velocity, reach) else { return };
        let proximity = Proximity::of_balls(a, b, offset - velocity * wait, 0);
        if now + wait <= timing.substep
            && proximity.normal.dot(velocity) >= proximity.resting_speed(timing.tick)
        {
            self.add(now + wait, ball, Meets::Ball, other, [a.events, b.events]);
        }
    }

    pub(super) fn predict_wall(
        &mut self,
        bodies: &[Body],
        walls: &WallSet,
        ball: u32,
        wall: u32,
        timing: &Timing,
    ) {
        let body = &bodies[ball as usize];
        let mut reaches = false;
        let impact = first_at_wall(body, walls, wall, body.radius, timing, |time, nearest| {
            reaches = true;
            let proximity = Proximity::of_wall(body, &walls[wall], nearest);
            nearest.normal.dot(body.chord - nearest.velocity)
                >= proximity.resting_speed(timing.tick)
                && !walls.ignores(wall, nearest, body, body.chord, time)
        });
        if let Some(time) = impact {
            self.add(time, ball, Meets::Wall, wall, [body.events, 0]);
        } else if reaches {
            self.predict_sinking(bodies, walls, ball, wall, timing);
        }
    }

    /// Contact springs give way under enough load, so this is what keeps walls impassable.
    pub(super) fn predict_sinking(
        &mut self,
        bodies: &[Body],
        walls: &WallSet,
        ball: u32,
        wall: u32,
        timing: &Timing,
    ) {
        let body = &bodies[ball as usize];
        let reach = body.radius * (1.0 - DEEPEST_IN_WALL);
        let sinks = |time, nearest: &Nearest| {
            let noise = 1e-12 * (body.chord.length() + nearest.velocity.length());
            nearest.normal.dot(body.chord - nearest.velocity) > noise
                && !walls[wall].lets_pass(nearest, body.radius, body.chord, walls.now + time)
        };
        if let Some(time) = first_at_wall(body, walls, wall, reach, timing, sinks) {
            self.add(time, ball, Meets::DepthLimit, wall, [body.events, 0]);
        }
    }

    fn add(&mut self, time: f64, ball: u32, meets: Meets, other: u32, stamps: [u32; 2]) {
        self.events.push(Reverse(Event { time_bits: time.to_bits(), ball, meets, other, stamps }));
    }
}
