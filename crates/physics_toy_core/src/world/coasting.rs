//! A short cut through steps in which nothing is near anything, with the same bits as the long way.
//! It covers most of a pool shot.
//!
//! Each moving ball gets a circle that it can roam without coming near another's circle or a wall.

use super::{World, awake};
use crate::{
    bodies::{Body, Forces, Wall},
    contacts::Pair,
};
use glam::DVec2;

/// Finding the circles takes the square of this many tests, at most.
const MOST_THINGS: usize = 96;

/// The gap that the circles leave, in radii. It must exceed any at which a pair touches or rests.
const MARGIN: f64 = 0.02;

/// A longer step, in seconds, lets a pair rest at a wider gap than that.
const LONGEST_STEP: f64 = 0.25;

/// The most room, in radii.
const FAR: f64 = 1e6;

#[derive(Clone, Copy, Debug)]
struct Range {
    slot: u32,
    radius: f64,
    centre: DVec2,
    /// How far from the centre the ball may be. A still ball has no room.
    room: f64,
    /// How far it went in a step, when the circle was drawn.
    travel: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Coasting {
    /// Whether the last step left nothing to resolve, and nothing but motion has been changed since.
    is_calm: bool,
    ranges: Vec<Range>,
}

impl World {
    /// Takes a step the short way, if it can.
    #[inline]
    pub(super) fn coast(&mut self, seconds: f64) -> bool {
        let is_calm = self.is_calm_for(seconds);
        let Self { bodies, walls, coasting, .. } = self;
        let may_coast = is_calm
            && (coasting.holds(&bodies.all, seconds)
                || coasting.survey(&bodies.all, walls.all(), seconds));
        if may_coast {
            for range in &coasting.ranges {
                bodies.all[range.slot as usize]
                    .coast(&mut bodies.details[range.slot as usize], seconds);
            }
        }
        may_coast
    }

    #[inline]
    pub(super) fn is_calm_for(&self, seconds: f64) -> bool {
        self.coasting.is_calm
            && seconds < LONGEST_STEP
            && !self.walls.has_changed_for(seconds)
            && !self.sensors.shapes.has_changed()
    }

    /// For how long, up to `most`, no ball of a calm world can come near anything, in steps of this length.
    /// No ball's acceleration exceeds `strongest`, and one that is still stays so.
    pub(super) fn clear_seconds(&self, mut most: f64, strongest: f64, step: f64) -> f64 {
        // Each obstacle is convex, so its gap closes no faster than the gap to its tangent does.
        let until_closed = |gap: f64, closing: f64, acceleration: f64| match gap {
            ..=0.0 => 0.0,
            _ => {
                2.0 * gap
                    / (closing + (closing * closing + 2.0 * acceleration * gap).sqrt()).max(0.0)
            }
        };
        let ranges = &self.coasting.ranges;
        let is_moving = |range: &Range| {
            self.bodies[range.slot].motion.velocity != DVec2::ZERO
                || self.bodies.details(range.slot).sphere.roll != DVec2::ZERO
        };
        for (index, range) in ranges.iter().enumerate().filter(|(_, range)| is_moving(range)) {
            let Body { position, motion, radius, .. } = self.bodies[range.slot];
            let reach = radius * (1.0 + MARGIN);
            let others = ranges[..index]
                .iter()
                .filter(|other| !is_moving(other))
                .chain(&ranges[index + 1..]);
            for other in others.map(|other| &self.bodies[other.slot]) {
                let velocity = motion.velocity - other.motion.velocity;
                let radii = reach + other.radius * (1.0 + MARGIN);
                let travel = (velocity.abs().element_sum() + strongest * most) * most;
                if position.distance_squared(other.position) < (radii + travel).powi(2) {
                    let (way, distance) = (other.position - position).normalize_and_length();
                    most = most.min(until_closed(
                        distance - radii,
                        way.dot(velocity),
                        2.0 * strongest,
                    ));
                }
            }
            let speed = motion.velocity.abs().element_sum() + 2.0 * strongest * most;
            for wall in self.walls.all() {
                if wall
                    .shape
                    .distance_if_within(position, reach + wall.radius + speed * most)
                    .is_some()
                {
                    let nearest = wall.nearest(position, 0.0);
                    most = most.min(until_closed(
                        nearest.distance - reach,
                        nearest.normal.dot(motion.velocity),
                        strongest,
                    ));
                }
            }
            if let Some(slate) =
                self.slate().filter(|slate| !slate.bears(position, speed * (most + 2.0 * step)))
            {
                for (gap, way) in slate.drops(position) {
                    most = most.min(until_closed(
                        gap - 2.0 * speed * step,
                        way.dot(motion.velocity),
                        strongest,
                    ));
                }
            }
            if most < step {
                break;
            }
        }
        most
    }

    /// For balls that have been moved, and are near nothing new.
    pub(super) fn coast_from_here(&mut self) {
        for range in &mut self.coasting.ranges {
            range.centre = self.bodies[range.slot].position;
            range.room = 0.0;
        }
    }

    /// After a step the long way, starts from where that has left the balls, with no room yet.
    pub(super) fn prepare_to_coast(&mut self) {
        let Self { bodies, walls, pairs, solver, report, .. } = &*self;
        let is_still = |&ball: &u32| bodies[ball].motion.velocity == DVec2::ZERO;
        let is_idle = |pair: &Pair| {
            pair.balls.iter().all(is_still)
                || !pair.touched.before && !pair.is_within(bodies, |radii| MARGIN * radii)
        };
        let is_calm = bodies.all.len() + walls.all().len() <= MOST_THINGS
            && !bodies.is_mixed
            && pairs.of_shapes.all.is_empty()
            && report.substeps == 1
            && report.impacts.is_empty()
            && report.held + report.asleep == 0
            && !(self.sensors.are_any() || self.stillness.is_timing || self.ledger.has_orphans())
            && pairs.of_balls().all(is_idle)
            && pairs.on_walls().all(|(_, pair)| {
                let body = &bodies[pair.ball];
                let is_far = || {
                    walls.nearest(pair.wall, body.position, 0.0).distance
                        > body.radius * (1.0 + MARGIN)
                };
                pair.normal_force == 0.0
                    && (is_still(&pair.ball)
                        || !pair.touched.before && !pair.is_resting && is_far())
            })
            && solver.graph.iter().all(|filed| {
                filed.constraint.normal_force == 0.0 && filed.constraint.balls.iter().all(is_still)
            })
            && awake(bodies).all(|(body, _)| body.forces == Forces::default())
            && walls.all().iter().all(|wall| !wall.is_moving());
        self.coasting.is_calm = is_calm;
        self.coasting.ranges.clear();
        if is_calm {
            let is_in_step =
                |&slot: &u32| !self.hopping.is_lifted(self.bodies.details(slot).handle);
            self.coasting.ranges.extend(self.bodies.slots().filter(is_in_step).map(|slot| {
                let Body { radius, position: centre, .. } = self.bodies[slot];
                Range { slot, radius, centre, room: 0.0, travel: 0.0 }
            }));
        }
    }
}

impl Coasting {
    #[inline]
    pub fn forget(&mut self) {
        self.is_calm = false;
    }

    #[inline]
    fn holds(&self, bodies: &[Body], seconds: f64) -> bool {
        self.ranges.iter().all(|range| {
            let body = &bodies[range.slot as usize];
            let offset = body.position - range.centre;
            let reach = offset
                .length_squared()
                .max((offset + body.motion.velocity * seconds).length_squared());
            reach <= range.room * range.room
        })
    }

    /// Draws new circles. It fails if a ball has been put outside its old one, or if one has no room
    /// for this step.
    #[inline(never)]
    fn survey(&mut self, bodies: &[Body], walls: &[Wall], seconds: f64) -> bool {
        if !self.holds(bodies, 0.0) {
            return false;
        }
        for range in &mut self.ranges {
            let body = &bodies[range.slot as usize];
            range.centre = body.position;
            range.room = 0.0;
            range.travel = body.motion.velocity.length() * seconds;
        }
        for index in 0..self.ranges.len() {
            let Range { centre, radius, travel, .. } = self.ranges[index];
            if travel == 0.0 {
                continue;
            }
            let reach = radius * (1.0 + MARGIN);
            let mut room = FAR * reach;
            for other in self.ranges[..index].iter().chain(&self.ranges[index + 1..]) {
                // Two moving balls share their gap in proportion to their speeds.
                let gap = centre.distance(other.centre) - reach - other.radius * (1.0 + MARGIN);
                room = room.min(gap * travel / (travel + other.travel));
            }
            for wall in walls {
                room = wall
                    .shape
                    .distance_if_within(centre, room + reach + wall.radius)
                    .map_or(room, |distance| distance - reach - wall.radius);
            }
            if room < travel {
                return false;
            }
            self.ranges[index].room = room;
        }
        true
    }
}
