//! Two things that may touch during a tick.

use super::proximity::Proximity;
use crate::bodies::{Body, WallSet};
use glam::DVec2;

/// The slot of a pair that has none. Other slots count lanes from the first batch.
pub(crate) const NO_SLOT: u32 = u32::MAX;

/// A ball and another ball, or a ball and a wall, by index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    /// The earlier of two balls.
    pub ball: u32,
    pub other: u32,
    /// The forces that it bore when last read, from which its contact starts.
    pub normal_force: f64,
    pub friction_force: f64,
    /// Its place in the contact solver.
    pub slot: u32,
    pub is_wall: bool,
    pub touched_last_tick: bool,
    pub touched: bool,
    /// The contact solver has it.
    pub resting: bool,
}

impl Pair {
    #[inline(always)]
    pub fn of_balls(one: u32, another: u32) -> Self {
        Self { is_wall: false, ..Self::of_wall(one.min(another), one.max(another)) }
    }

    #[inline(always)]
    pub fn of_wall(ball: u32, wall: u32) -> Self {
        Self {
            ball,
            other: wall,
            normal_force: 0.0,
            friction_force: 0.0,
            slot: NO_SLOT,
            is_wall: true,
            touched_last_tick: false,
            touched: false,
            resting: false,
        }
    }

    /// Its two balls, or its one ball twice.
    #[inline(always)]
    pub fn balls(&self) -> [u32; 2] {
        [self.ball, if self.is_wall { self.ball } else { self.other }]
    }

    #[inline(always)]
    pub fn inverse_mass(&self, bodies: &[Body]) -> f64 {
        let of = |ball: u32| bodies[ball as usize].motion.inverse_mass;
        if self.is_wall { of(self.ball) } else { of(self.ball) + of(self.other) }
    }

    /// From the first of two balls to the second, unless their gap is above `near(summed radii)`.
    #[inline(always)]
    pub fn offset_if_within(&self, bodies: &[Body], near: impl Fn(f64) -> f64) -> Option<DVec2> {
        let body = &bodies[self.ball as usize];
        let other = &bodies[self.other as usize];
        let offset = other.position - body.position;
        let radii = body.radius + other.radius;
        let reach = radii + near(radii);
        (offset.length_squared() <= reach * reach).then_some(offset)
    }

    /// How the pair stands between substeps, and its closing speed.
    ///
    /// A seam gives nothing, nor does a one-way wall that the ball is passing, nor two balls whose
    /// gap is above `near(summed radii)`.
    #[inline(always)]
    pub fn measure(
        &self,
        bodies: &[Body],
        walls: &WallSet,
        tick: f64,
        near: impl Fn(f64) -> f64,
    ) -> Option<(Proximity, f64)> {
        let body = &bodies[self.ball as usize];
        if self.is_wall {
            let wall = &walls[self.other];
            let nearest = walls.nearest(self.other, body.position, 0.0);
            let closing_speed = nearest.normal.dot(body.motion.velocity - nearest.velocity);
            let proximity = Proximity::of_wall(body, wall, &nearest);
            let is_leaving =
                wall.one_way.is_some() && closing_speed < -proximity.resting_speed(tick);
            let is_ignored =
                is_leaving || walls.ignores(self.other, &nearest, body, body.motion.velocity, 0.0);
            return (!is_ignored).then_some((proximity, closing_speed));
        }
        let other = &bodies[self.other as usize];
        let offset = self.offset_if_within(bodies, near)?;
        let proximity = Proximity::of_balls(body, other, offset, self.ball + self.other);
        let closing_speed = proximity.normal.dot(body.motion.velocity - other.motion.velocity);
        Some((proximity, closing_speed))
    }
}
