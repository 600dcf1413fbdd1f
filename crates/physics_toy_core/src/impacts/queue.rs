//! Predicts events, and serves them in order of time.

use super::{advancement::first_impact, approach::first_at_wall};
use crate::{
    bodies::{Bodies, Body, DEEPEST_IN_WALL, WallSet},
    common::{Substep, Timeline, larger},
    contacts::{Ends, Proximity, Stage},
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

/// Events at the same time go by serial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Event {
    /// The bits of a positive float sort as the float does.
    time_bits: u64,
    serial: u64,
    pub meets: Meets,
    others_serial: u64,
    pub ball: u32,
    /// A later ball, or a wall.
    pub other: u32,
    /// The balls' event counts when this was predicted.
    stamps: [u16; 2],
    /// How many events of its pair have come to nothing, one after another.
    pub tries: u8,
}

impl Event {
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time_bits)
    }

    pub fn ends(&self) -> Ends {
        Ends { body: self.ball, other: self.other, with_wall: self.meets != Meets::Ball }
    }

    pub fn balls(&self) -> impl Iterator<Item = u32> + use<> {
        let count = if self.meets == Meets::Ball { 2 } else { 1 };
        [self.ball, self.other].into_iter().take(count)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct EventQueue {
    events: BinaryHeap<Reverse<Event>>,
}

/// A quick test that passes every pair that meets before the first of their substeps ends.
#[inline(always)]
pub(super) fn may_meet(a: &Body, b: &Body, timeline: &Timeline) -> bool {
    let now = larger(a.time, b.time);
    let left = timeline[a.level.max(b.level)].end - now;
    let offset = b.position_at(now) - a.position_at(now);
    sweep::may_reach_point(offset, a.chord - b.chord, a.radius + b.radius, left)
}

impl EventQueue {
    /// The earliest event up to `end` whose balls are still on the courses that it was predicted from.
    pub fn next(&mut self, bodies: &Bodies, end: f64) -> Option<Event> {
        while self.events.peek()?.0.time() <= end {
            let Reverse(event) = self.events.pop()?;
            if event.balls().zip(event.stamps).all(|(ball, stamp)| bodies[ball].events == stamp) {
                return Some(event);
            }
        }
        None
    }

    #[inline(always)]
    pub fn extend(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.events.push(Reverse(event)));
    }
}

impl Event {
    /// Predicts the impact of a pair that [may meet](may_meet).
    pub fn of_balls(bodies: &Bodies, balls: [u32; 2], timeline: &Timeline) -> Option<Self> {
        let [a, b] = balls.map(|ball| &bodies[ball]);
        let substep = &timeline[a.level.max(b.level)];
        let now = larger(a.time, b.time);
        let offset = b.position_at(now) - a.position_at(now);
        let velocity = a.chord - b.chord;
        let wait = sweep::time_to_point(offset, velocity, a.radius + b.radius)?;
        if now + wait > substep.end {
            return None;
        }
        let proximity = Proximity::of_balls(bodies, balls, offset - velocity * wait);
        (proximity.normal.dot(velocity) >= proximity.limits(substep).impact_speed).then(|| {
            let [ball, other] = bodies.in_order(balls);
            Self {
                time_bits: (now + wait).to_bits(),
                serial: bodies.serial(ball),
                meets: Meets::Ball,
                others_serial: bodies.serial(other),
                ball,
                other,
                stamps: [bodies[ball].events, bodies[other].events],
                tries: 0,
            }
        })
    }

    pub fn on_wall(
        bodies: &Bodies,
        walls: &WallSet,
        pair: [u32; 2],
        substep: &Substep,
    ) -> Option<Self> {
        let [slot, wall] = pair;
        let body = &bodies[slot];
        let ball = bodies.details(slot);
        let mut reaches = false;
        let impact = first_at_wall(body, walls, wall, body.radius, substep, |time, nearest| {
            reaches = true;
            let limits = Proximity::of_wall(body, ball, &walls[wall], nearest).limits(substep);
            nearest.normal.dot(body.chord - nearest.velocity) >= limits.impact_speed
                && !walls.ignores(wall, nearest, (body, ball), body.chord, time)
        });
        match impact {
            Some(time) => Some(Self::at_wall(time, Meets::Wall, bodies, pair)),
            None => reaches.then(|| Self::of_sinking(bodies, walls, pair, substep))?,
        }
    }

    /// Contact springs give way under enough load, so this is what keeps walls impassable.
    pub fn of_sinking(
        bodies: &Bodies,
        walls: &WallSet,
        pair: [u32; 2],
        substep: &Substep,
    ) -> Option<Self> {
        let [slot, wall] = pair;
        let body = &bodies[slot];
        let reach = body.radius * (1.0 - DEEPEST_IN_WALL);
        let sinks = |time, nearest: &Nearest| {
            let noise = 1e-12 * (body.chord.length() + nearest.velocity.length());
            nearest.normal.dot(body.chord - nearest.velocity) > noise
                && !walls[wall].lets_pass(nearest, body.radius, body.chord, walls.now + time)
        };
        let time = first_at_wall(body, walls, wall, reach, substep, sinks)?;
        Some(Self::at_wall(time, Meets::DepthLimit, bodies, pair))
    }

    fn at_wall(time: f64, meets: Meets, bodies: &Bodies, [ball, wall]: [u32; 2]) -> Self {
        Self {
            time_bits: time.to_bits(),
            serial: bodies.serial(ball),
            meets,
            others_serial: wall.into(),
            ball,
            other: wall,
            stamps: [bodies[ball].events, 0],
            tries: 0,
        }
    }

    /// Predicts the impact of any pair, from where its bodies now are.
    pub fn of_any(stage: Stage, ends: Ends, timeline: &Timeline) -> Option<Self> {
        let Stage { bodies, walls, .. } = stage;
        let [a, b] = ends.slots().map(|slot| &bodies[slot]);
        if ends.is_shaped(bodies, walls) {
            Self::of_shapes(stage, ends, (larger(a.time, b.time), 0), timeline)
        } else if ends.with_wall {
            Self::on_wall(bodies, walls, [ends.body, ends.other], &timeline[a.level])
        } else {
            may_meet(a, b, timeline).then(|| Self::of_balls(bodies, ends.slots(), timeline))?
        }
    }

    /// The next impact of its pair, after it has come to nothing.
    pub fn again(&self, stage: Stage, timeline: &Timeline) -> Option<Self> {
        Self::of_shapes(stage, self.ends(), (self.time(), self.tries + 1), timeline)
    }

    fn of_shapes(
        stage: Stage,
        ends: Ends,
        (start, tries): (f64, u8),
        timeline: &Timeline,
    ) -> Option<Self> {
        let bodies = stage.bodies;
        let [a, b] = ends.slots().map(|slot| &bodies[slot]);
        // What is held cannot get out of a wall's way, so it would be met for ever.
        if a.held && b.held {
            return None;
        }
        let time = first_impact(stage, ends, (start, tries > 0), &timeline[a.level.max(b.level)])?;
        let mut event =
            Self { tries, ..Self::at_wall(time, Meets::Wall, bodies, [ends.body, ends.other]) };
        if !ends.with_wall {
            event.meets = Meets::Ball;
            event.others_serial = bodies.serial(ends.other);
            event.stamps[1] = b.events;
        }
        Some(event)
    }
}
