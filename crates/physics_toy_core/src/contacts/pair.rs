//! Pairs whose boxes overlap. A pair lasts for as long as they do.

use super::{
    peak::Peak,
    proximity::{PARTING_GAP, Proximity, drum_pull, fastest_resting, widest_near_gap},
};
use crate::{
    bodies::{Bodies, Body, WallSet},
    common::{Id, Substep, larger, smaller},
};
use glam::DVec2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Touched {
    /// In the last step.
    pub before: bool,
    /// So far in this one.
    pub now: bool,
}

impl Touched {
    #[inline(always)]
    pub fn note(&mut self, proximity: &Proximity) {
        let touching_gap = if self.before { PARTING_GAP } else { 0.0 };
        self.now |= proximity.gap <= touching_gap * proximity.radius;
    }
}

/// Two balls that do not rest on each other, by slot and in no set order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub balls: [u32; 2],
    pub touched: Touched,
    /// Whether they may be near enough to rest or touch in the next substep.
    pub is_near: bool,
}

impl Pair {
    #[inline(always)]
    pub fn new(balls: [u32; 2]) -> Self {
        Self { balls, touched: Touched::default(), is_near: true }
    }

    /// A quick test that passes every pair that rests or touches in a substep. `offset` runs from
    /// one to the other, `velocity` is the first's as the second sees it, and no ball's
    /// acceleration exceeds `strongest`.
    #[inline(always)]
    pub fn may_rest_or_touch(
        &self,
        [a, b]: [&Body; 2],
        offset: DVec2,
        velocity: DVec2,
        strongest: f64,
        substep: &Substep,
    ) -> bool {
        let radii = a.radius + b.radius;
        let speed =
            larger(fastest_resting(strongest, radii, substep), velocity.abs().element_sum());
        let parting = if self.touched.before & !self.touched.now { PARTING_GAP } else { 0.0 };
        let reach = radii
            + smaller(
                2.0 * speed * substep.length,
                widest_near_gap(strongest, 0.5 * radii, substep),
            )
            + parting * radii;
        offset.length_squared() <= reach * reach
    }

    /// A quicker test, which also passes those that meet in this substep's drift, or pass the other
    /// after it.
    #[inline(always)]
    pub fn may_come_near(
        &self,
        [a, b]: [&Body; 2],
        offset: DVec2,
        velocity: DVec2,
        strongest: f64,
        substep: &Substep,
    ) -> bool {
        let radii = a.radius + b.radius;
        let speed = fastest_resting(strongest, radii, substep) + velocity.abs().element_sum();
        let reach = radii * (1.0 + PARTING_GAP) + speed * (3.0 * substep.length);
        offset.length_squared() <= reach * reach
    }

    /// Whether their gap is within `near(summed radii)`.
    #[inline(always)]
    pub fn is_within(&self, bodies: &Bodies, near: impl Fn(f64) -> f64) -> bool {
        let [a, b] = self.balls.map(|ball| &bodies[ball]);
        let radii = a.radius + b.radius;
        let reach = radii + near(radii);
        a.position.distance_squared(b.position) <= reach * reach
    }

    /// Puts its balls in order of serial. Returns how they stand between substeps, and their
    /// closing speed.
    #[inline(always)]
    pub fn measure(&mut self, bodies: &Bodies) -> (Proximity, f64) {
        self.balls = bodies.in_order(self.balls);
        let [a, b] = self.balls.map(|ball| &bodies[ball]);
        let proximity = Proximity::of_balls(bodies, self.balls, b.position - a.position);
        (proximity, proximity.normal.dot(a.motion.velocity - b.motion.velocity))
    }
}

/// A ball and a wall, which may be a resting contact.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WallPair {
    pub ball: u32,
    pub wall: u32,
    /// The index holds only until the walls change.
    pub wall_id: Id,
    pub touched: Touched,
    pub is_resting: bool,
    /// Whether it bears a ball that no other ball does.
    pub bears_alone: bool,
    /// What it bears while it rests.
    pub normal_force: f64,
    pub friction_force: f64,
    /// It counts only while there is a normal force.
    pub peak: Peak,
    /// The rest is as last measured, with the ball's centre here.
    pub centre: DVec2,
    /// No part of the wall was nearer to the ball's surface.
    pub gap: f64,
    pub normal: DVec2,
    pub wall_velocity: DVec2,
    pub friction: f64,
    pub rim_response: f64,
    pub push_out_speed: f64,
    /// What the ball's weight, or a drum's pull, could press it sideways with.
    pub squeeze: f64,
}

impl WallPair {
    pub fn new([ball, wall]: [u32; 2], walls: &WallSet) -> Self {
        Self { ball, wall, wall_id: walls[wall].id, gap: f64::NEG_INFINITY, ..Self::default() }
    }

    /// Whether the ball's surface is surely more than `gap` from a wall that does not move, with
    /// its centre here. It only ever saves work.
    #[inline(always)]
    pub fn stays_beyond(&self, centre: DVec2, gap: f64, walls: &WallSet) -> bool {
        let room = self.gap - gap;
        room > 0.0
            && centre.distance_squared(self.centre) < room * room
            && walls[self.wall].motion.is_none()
    }

    /// The same, of a pair that does not rest.
    #[inline(always)]
    pub fn is_clear(&self, centre: DVec2, gap: f64, walls: &WallSet) -> bool {
        !self.is_resting && self.stays_beyond(centre, gap, walls)
    }

    /// How the pair stands at the start of a substep, and its closing speed. A seam gives nothing,
    /// nor does a one-way wall that the ball is passing.
    #[inline(always)]
    pub fn measure(
        &mut self,
        bodies: &Bodies,
        walls: &WallSet,
        substep: &Substep,
    ) -> Option<(Proximity, f64)> {
        let body = &bodies[self.ball];
        let ball = bodies.details(self.ball);
        let wall = &walls[self.wall];
        let nearest = walls.nearest(self.wall, body.position, substep.start);
        let velocity = body.motion.velocity;
        let closing_speed = nearest.normal.dot(velocity - nearest.velocity);
        let proximity = Proximity::of_wall(body, ball, wall, &nearest);
        self.centre = body.position;
        self.gap = proximity.gap;
        self.normal = nearest.normal;
        self.wall_velocity = nearest.velocity;
        // On a wall, a ball is only ever sent along it, unless that turns.
        self.squeeze = nearest.normal.perp_dot(body.forces.acceleration).abs();
        if wall.motion.is_some_and(|motion| motion.spin != 0.0) {
            self.squeeze =
                self.squeeze.max(proximity.pressure - body.weight().max(body.squeeze.into()));
            // A ball that set off along the tangent would drift into the drum.
            let inward = 0.5 * substep.length * drum_pull(body, wall, &nearest);
            self.wall_velocity -= nearest.normal * inward;
        }
        let is_leaving =
            wall.one_way.is_some() && closing_speed < -proximity.limits(substep).resting_speed;
        let is_ignored =
            is_leaving || walls.ignores(self.wall, &nearest, (body, ball), velocity, substep.start);
        (!is_ignored).then_some((proximity, closing_speed))
    }

    pub fn stop_resting(&mut self) {
        self.is_resting = false;
        self.normal_force = 0.0;
        self.friction_force = 0.0;
    }
}
