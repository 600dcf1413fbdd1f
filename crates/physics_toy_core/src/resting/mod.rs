//! Solves resting contacts by warm-started sequential impulses, once before each drift and once
//! after. The scheme is Erin Catto's "soft step".

mod batch;
mod bed;
mod seating;

use crate::{
    LaneWidth, body::Body, lanes::larger, overlap::Overlaps, pair::Pair, proximity::Proximity, timing::Timing,
    wall_set::WallSet,
};
use batch::{Contact, SPRING_ANGLE};
pub(crate) use bed::{Bed, CALM_TRAVEL};
use fearless_simd::dispatch;
use glam::DVec2;
pub(crate) use seating::NO_SEAT;
use seating::Seating;

/// A contact supports its balls if it bears this share of their weight. Balls that merely fall
/// side by side stay in exact free flight.
const SUPPORTING_SHARE: f64 = 0.01;

#[derive(Clone, Debug, Default)]
pub(crate) struct RestingContacts {
    pub lane_width: LaneWidth,
    pub bed: Bed,
    /// Between balls, then on walls. Walls are solved last, so that a load squeezes balls into each
    /// other before it does into walls.
    seatings: [Seating; 2],
    count: usize,
    /// Whether a body may be marked as supported.
    any_supported: bool,
    /// The surface velocity at each contact with a moving wall, in this substep.
    moving_walls: Vec<DVec2>,
}

impl RestingContacts {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Starts a tick, and marks the balls that the last one left supported. Returns how far the
    /// most loaded spring would give with one substep, in radii.
    pub fn begin(&mut self, bodies: &mut [Body], pairs: &[Pair], walls: &WallSet, tick: f64) -> f64 {
        self.seatings.iter_mut().for_each(|seating| seating.clear(bodies.len()));
        self.bed.clear(bodies.len());
        (self.count, self.any_supported) = (0, false);
        let mut worst = 0.0_f64;
        for pair in pairs.iter().filter(|pair| pair.push > 0.0) {
            if pair.is_wall && pair.measure(bodies, walls, tick, |radii| radii).is_none() {
                continue;
            }
            self.any_supported |= support(pair, bodies, walls);
            let [a, b] = pair.balls().map(|ball| &bodies[ball as usize]);
            let (strain, radius) = (pair.push * pair.inverse_mass(bodies), a.radius.min(b.radius));
            if strain > worst * radius {
                worst = strain / radius;
            }
        }
        worst * (tick / SPRING_ANGLE).powi(2)
    }

    /// Prepares for several substeps: finds the calm balls, and books seats for the pairs whose
    /// gaps are within `near(summed radii)`. The pairs between balls must come first.
    pub fn prepare(
        &mut self,
        bodies: &[Body],
        pairs: &mut [Pair],
        timing: &Timing,
        near: impl Fn(f64) -> f64,
    ) {
        if self.any_supported {
            self.bed.lull(bodies, timing);
        }
        let (between_balls, on_walls) = pairs.split_at_mut(pairs.partition_point(|it| !it.is_wall));
        for pair in &mut *between_balls {
            if pair.push > 0.0 || pair.offset_if_within(bodies, &near).is_some() {
                self.seatings[0].book(pair);
            }
        }
        on_walls.iter_mut().for_each(|pair| self.seatings[1].book(pair));
        self.seatings[0].confirm(between_balls);
        self.seatings[1].confirm(on_walls);
    }

    /// Makes a pair a contact, or renews it.
    #[inline(always)]
    pub fn add(
        &mut self,
        pair: &mut Pair,
        proximity: &Proximity,
        bodies: &[Body],
        walls: &WallSet,
        timing: &Timing,
    ) {
        let other = if !pair.is_wall {
            pair.other
        } else if walls[pair.other].motion.is_none() {
            bodies.len() as u32
        } else {
            let centre = bodies[pair.ball as usize].position;
            self.moving_walls.push(walls.nearest(pair.other, centre, 0.0).velocity);
            (bodies.len() + self.moving_walls.len()) as u32
        };
        let contact = Contact {
            ends: [pair.ball, other],
            normal: proximity.normal,
            gap: proximity.gap,
            mass: 1.0 / pair.inverse_mass(bodies),
            friction: proximity.surface.friction,
            push_out_speed: proximity.push_out_speed(timing.tick),
            push: pair.push * timing.substep,
            rub: pair.rub * timing.substep,
        };
        self.seatings[usize::from(pair.is_wall)].seat(pair, &contact);
        self.count += usize::from(!std::mem::replace(&mut pair.resting, true));
    }

    /// Leaves a pair with no contact and no forces.
    #[inline(always)]
    pub fn remove(&mut self, pair: &mut Pair) {
        if std::mem::take(&mut pair.resting) {
            self.seatings[usize::from(pair.is_wall)].vacate(pair);
            self.count -= 1;
        }
        (pair.push, pair.rub) = (0.0, 0.0);
    }

    /// Tells a pair what its contact, if it has one, now bears. `rate` is substeps a second.
    #[inline(always)]
    pub fn read(&self, pair: &mut Pair, rate: f64) {
        if pair.resting {
            let (push, rub) = self.seatings[usize::from(pair.is_wall)].impulses(pair);
            (pair.push, pair.rub) = (push * rate, rub * rate);
            pair.touched |= push > 0.0;
        }
    }

    /// Before the drift: finds velocities that the contacts allow, and which restless balls are
    /// supported. `watched` indexes the pairs of those balls.
    pub fn solve(
        &mut self,
        bodies: &mut [Body],
        (pairs, watched): (&mut [Pair], &[u32]),
        walls: &WallSet,
        timing: &Timing,
    ) {
        if self.count == 0 && !self.any_supported {
            return;
        }
        self.any_supported = true;
        self.bed.accelerate(bodies, &self.moving_walls, timing.substep);
        self.moving_walls.clear();
        let (motions, rate) = (&mut self.bed.motions[..], 1.0 / timing.substep);
        dispatch!(self.lane_width.level(), simd => {
            for seating in &self.seatings {
                for batch in &seating.batches {
                    batch.warm_start(simd, motions);
                }
            }
            for seating in &mut self.seatings {
                for batch in &mut seating.batches {
                    batch.solve(simd, motions, rate);
                }
            }
        });

        for &ball in self.bed.restless() {
            let body = &mut bodies[ball as usize];
            (body.supported, body.squeeze) = (false, 0.0);
        }
        for &index in watched {
            let pair = &mut pairs[index as usize];
            self.read(pair, rate);
            support(pair, bodies, walls);
        }
        self.bed.launch(bodies, timing.substep);
    }

    /// After the drift: takes back the speed that the springs added.
    pub fn relax(&mut self, bodies: &mut [Body], overlaps: &Overlaps, timing: &Timing) {
        if !self.any_supported {
            return;
        }
        self.bed.land(bodies, |ball| overlaps.shift(ball), timing.substep);
        let (motions, travels) = (&mut self.bed.motions[..], &self.bed.travels[..]);
        let rate = 1.0 / timing.substep;
        dispatch!(self.lane_width.level(), simd => {
            for seating in &mut self.seatings {
                for batch in &mut seating.batches {
                    batch.relax(simd, motions, travels, rate);
                }
            }
        });
        self.bed.hand_back(bodies, timing);
    }
}

/// Marks a pair's balls as supported and squeezed, if it pushes hard enough. Says whether it does.
#[inline(always)]
fn support(pair: &Pair, bodies: &mut [Body], walls: &WallSet) -> bool {
    let [a, b] = pair.balls().map(|ball| &bodies[ball as usize]);
    let weight = larger(a.weight(), b.weight());
    let supports = pair.push * pair.inverse_mass(bodies) > SUPPORTING_SHARE * weight;
    if supports {
        // On a wall, a ball is only ever sent along it. In a pile, it can be pressed any way.
        let squeeze = if pair.is_wall {
            walls.nearest(pair.other, a.position, 0.0).normal.perp_dot(a.forces.acceleration).abs()
        } else {
            weight
        };
        for ball in pair.balls() {
            let body = &mut bodies[ball as usize];
            (body.supported, body.squeeze) = (true, larger(squeeze, body.squeeze));
        }
    }
    supports
}
