//! The balls as contacts see them, packed tight, and which of them are calm.
//!
//! A calm ball is deep in a pile and barely moves. It lives here for the whole tick: the drift takes
//! it to stand still, and its pairs with other calm balls are measured only once. Any other ball is
//! active, and is copied in and out in each substep.

use super::batch::{Packed, STRUCK};
use crate::{
    bodies::{Body, Motion},
    common::Timing,
};
use glam::DVec2;

/// The furthest that a calm ball goes in a tick, in radii. Its contacts' normals are stale by as
/// many radians; less makes a settling pile slower.
pub(crate) const CALM_TRAVEL: f64 = 2e-3;

#[derive(Clone, Debug, Default)]
pub(crate) struct SolverBodies {
    /// By ball, then one for all still walls, then one for each contact with a moving wall.
    pub(super) motions: Vec<Packed>,
    /// How far each of those went in this substep.
    pub(super) travels: Vec<DVec2>,
    /// By ball. Both are empty in a tick in which nothing is supported.
    is_calm: Vec<bool>,
    calm_bodies: Vec<CalmBody>,
    active: Vec<u32>,
}

/// What moves a calm ball.
#[derive(Clone, Copy, Debug, Default)]
struct CalmBody {
    /// In a substep, its forces keep this share of its velocity and add this much.
    kept: f64,
    gain: DVec2,
    /// The speed at which it is activated.
    top_speed: f64,
    /// How far its body is behind.
    owed: DVec2,
}

impl SolverBodies {
    /// Starts a tick in which no ball is calm.
    pub fn clear(&mut self, ball_count: usize) {
        self.is_calm.clear();
        self.calm_bodies.clear();
        self.active.clear();
        self.active.extend(0..ball_count as u32);
    }

    /// Takes in the balls that are calm.
    pub fn find_calm(&mut self, bodies: &[Body], timing: &Timing) {
        self.active.clear();
        self.motions.clear();
        let calm_speed = CALM_TRAVEL / timing.tick;
        for (index, body) in (0..).zip(bodies) {
            // Under half of the resting speed, two calm balls can never have an impact.
            let top_speed = (calm_speed * body.radius).min(body.squeeze * timing.tick);
            let is_calm = body.motion.velocity.abs().element_sum() < top_speed;
            let (kept, gain) = body.forces.effect(body.motion.velocity, timing.substep);
            self.is_calm.push(is_calm);
            self.calm_bodies.push(CalmBody { kept, gain, top_speed, owed: DVec2::ZERO });
            self.motions.push(body.motion.into());
            if !is_calm {
                self.active.push(index);
            }
        }
    }

    #[inline(always)]
    pub fn is_calm(&self, ball: u32) -> bool {
        self.is_calm.get(ball as usize).is_some_and(|&is_calm| is_calm)
    }

    /// The balls that are not calm. A ball that is activated joins the end.
    pub fn active(&self) -> &[u32] {
        &self.active
    }

    /// Brings a calm ball's body up to date.
    #[inline(always)]
    pub fn catch_up(&mut self, ball: u32, bodies: &mut [Body]) {
        if self.is_calm(ball) {
            let body = &mut bodies[ball as usize];
            body.position += std::mem::take(&mut self.calm_bodies[ball as usize].owed);
            body.motion = self.motions[ball as usize].into();
        }
    }

    /// Makes a ball active for the rest of the tick. What it is owed waits for the drift to end.
    #[inline(always)]
    pub fn activate(&mut self, ball: u32, bodies: &mut [Body]) {
        if self.is_calm(ball) {
            self.is_calm[ball as usize] = false;
            bodies[ball as usize].motion = self.motions[ball as usize].into();
            self.active.push(ball);
        }
    }

    /// Gives every ball a substep of its forces.
    pub(super) fn accelerate(&mut self, bodies: &[Body], moving_walls: &[DVec2], substep: f64) {
        self.motions.resize(bodies.len(), Packed::default());
        for (motion, calm_body) in self.motions.iter_mut().zip(&self.calm_bodies) {
            motion.velocity = motion.velocity * calm_body.kept + calm_body.gain;
        }
        for &ball in &self.active {
            let body = &bodies[ball as usize];
            let velocity = body.forces.velocity_after(body.motion.velocity, substep);
            self.motions[ball as usize] = Motion { velocity, ..body.motion }.into();
        }
        let walls = [DVec2::ZERO].iter().chain(moving_walls);
        self.motions
            .extend(walls.map(|&velocity| Packed::from(Motion { velocity, ..Motion::default() })));
    }

    /// Hands the active balls their solved velocities, and moves or activates the calm ones.
    pub(super) fn launch(&mut self, bodies: &mut [Body], substep: f64) {
        for &ball in &self.active {
            let body = &mut bodies[ball as usize];
            let solved = self.motions[ball as usize];
            let velocity = if body.supported {
                solved.velocity
            } else {
                // Free flight will apply its forces.
                let unhindered = body.forces.velocity_after(body.motion.velocity, substep);
                body.motion.velocity + (solved.velocity - unhindered)
            };
            body.motion = Motion { velocity, ..solved.into() };
        }
        self.travels.clear();
        self.travels.extend(self.motions.iter().map(|motion| motion.velocity * substep));
        let calm =
            self.is_calm.iter_mut().zip(&mut self.calm_bodies).zip(&self.motions).zip(bodies);
        for (ball, (((is_calm, calm_body), motion), body)) in (0..).zip(calm) {
            if !*is_calm {
            } else if motion.velocity.abs().element_sum() < calm_body.top_speed {
                calm_body.owed += motion.velocity * substep;
            } else {
                *is_calm = false;
                body.motion = (*motion).into();
                self.active.push(ball);
            }
        }
    }

    /// Takes in where the drift has left the active balls. `shift` says how far one was moved to
    /// clear overlap.
    pub(super) fn land(&mut self, bodies: &mut [Body], shift: impl Fn(u32) -> DVec2, substep: f64) {
        for &ball in &self.active {
            let body = &mut bodies[ball as usize];
            if let Some(calm_body) = self.calm_bodies.get_mut(ball as usize) {
                body.position += std::mem::take(&mut calm_body.owed);
            }
            self.motions[ball as usize] = body.motion.into();
            self.travels[ball as usize] =
                if body.events == 0 { body.chord * substep + shift(ball) } else { STRUCK };
        }
    }

    /// Hands the active balls their relaxed velocities, and at the end of the tick the calm too.
    pub(super) fn hand_back(&mut self, bodies: &mut [Body], timing: &Timing) {
        for &ball in &self.active {
            bodies[ball as usize].motion = self.motions[ball as usize].into();
        }
        if timing.substeps_left == 1 {
            (0..self.is_calm.len() as u32).for_each(|ball| self.catch_up(ball, bodies));
        }
    }
}
