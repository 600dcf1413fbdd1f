//! Resting contacts between balls, stored side by side so that several are solved at once.

use crate::{
    bodies::{Bodies, Body, Surface},
    common::{LANES, Substep},
    contacts::{Limits, PARTING_GAP, Peak, Proximity, Touched},
};
use glam::DVec2;

/// All that lasts of a resting contact between two balls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    /// By slot, in order of serial.
    pub balls: [u32; 2],
    pub touched: Touched,
    pub normal_force: f64,
    pub friction_force: f64,
    pub peak: Peak,
}

/// Constraints that share no ball. What the warm start reads comes first. Numbers that only set a
/// limit or a rate of convergence are single, to keep a large pile in the cache.
///
/// An empty lane has no mass, and the first lane's balls, whose own results are written last.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Batch {
    /// Slots, counted from the first of the batch's part.
    pub(super) ends: [[u32; LANES]; 2],
    pub(super) rim_responses: [[f32; LANES]; 2],
    pub(super) normal: [[f64; LANES]; 2],
    pub(super) normal_force: [f64; LANES],
    pub(super) friction_force: [f64; LANES],

    pub(super) gap: [f64; LANES],
    /// The pair's mass over the substep's length, against closing and against slipping.
    pub(super) mass_rate: [f32; LANES],
    pub(super) slip_mass_rate: [f32; LANES],
    pub(super) friction: [f32; LANES],
    pub(super) push_out_speed: [f32; LANES],

    pub(super) resting_speed: [f32; LANES],
    pub(super) impact_speed: [f32; LANES],
    pub(super) overlap: [f32; LANES],
    /// It stays a constraint until its gap is this much more than one begins at.
    pub(super) parting_gap: [f32; LANES],
    /// It touches while its gap is at most this.
    pub(super) touching_gap: [f32; LANES],
    pub(super) restitution: [f32; LANES],
    pub peaks: [Peak; LANES],
    /// A bit for each lane.
    pub(super) is_used: u8,
    pub(super) touched_before: u8,
    pub(super) touched_now: u8,
}

impl Batch {
    #[inline(always)]
    pub fn lanes(&self) -> std::ops::Range<usize> {
        0..self.is_used.trailing_ones() as usize
    }

    /// Counted from the first of its part.
    #[inline(always)]
    pub fn ends(&self, lane: usize) -> [u32; 2] {
        [self.ends[0][lane], self.ends[1][lane]]
    }

    #[inline(always)]
    pub fn normal_force(&self, lane: usize) -> f64 {
        self.normal_force[lane]
    }

    /// Leaves a lane as if it had only just begun to rest.
    pub fn unload(&mut self, lane: usize) {
        self.normal_force[lane] = 0.0;
        self.friction_force[lane] = 0.0;
        self.peaks[lane] = Peak::default();
    }

    #[inline(always)]
    pub fn touched(&self, lane: usize) -> Touched {
        let bit = |bits: u8| bits >> lane & 1 == 1;
        Touched { before: bit(self.touched_before), now: bit(self.touched_now) }
    }

    #[inline(always)]
    pub fn set_touched(&mut self, lane: usize, touched: Touched) {
        let others = !(1 << lane);
        self.touched_before = self.touched_before & others | u8::from(touched.before) << lane;
        self.touched_now = self.touched_now & others | u8::from(touched.now) << lane;
    }

    /// Makes these lanes, a bit for each, not yet touched in the next step.
    #[inline(always)]
    pub fn forget_touches(&mut self, lanes: u8) {
        self.touched_now &= !lanes;
    }

    /// `first` is the first slot of its part.
    #[inline(always)]
    pub fn constraint(&self, lane: usize, first: u32) -> Constraint {
        Constraint {
            balls: self.ends(lane).map(|end| first + end),
            touched: self.touched(lane),
            normal_force: self.normal_force[lane],
            friction_force: self.friction_force[lane],
            peak: self.peaks[lane],
        }
    }

    /// Fills the next lane, which must be [prepared](Self::prepare) before it is solved.
    pub(super) fn push(&mut self, constraint: &Constraint, first: u32, bodies: &Bodies) -> usize {
        let lane = self.lanes().end;
        let balls = constraint.balls.map(|ball| bodies.details(ball));
        let surface = balls[0].surface.against(balls[1].surface);
        for (end, ball) in balls.into_iter().enumerate() {
            self.ends[end][lane] = constraint.balls[end] - first;
            self.rim_responses[end][lane] = ball.rim_response as f32;
        }
        self.normal_force[lane] = constraint.normal_force;
        self.friction_force[lane] = constraint.friction_force;
        self.peaks[lane] = constraint.peak;
        self.friction[lane] = surface.friction as f32;
        self.restitution[lane] = surface.restitution as f32;
        self.set_touched(lane, constraint.touched);
        self.is_used |= 1 << lane;
        self.pad();
        lane
    }

    /// Copies a lane of another batch of the same part.
    pub(super) fn copy_lane(&mut self, lane: usize, from: &Self, from_lane: usize) {
        macro_rules! copy {
            ($($field:ident $([$end:literal])?),*) => {
                $(self.$field$([$end])?[lane] = from.$field$([$end])?[from_lane];)*
            };
        }
        copy!(ends[0], ends[1], rim_responses[0], rim_responses[1], normal[0], normal[1]);
        copy!(
            normal_force,
            friction_force,
            gap,
            mass_rate,
            slip_mass_rate,
            friction,
            restitution,
            peaks
        );
        copy!(push_out_speed, resting_speed, impact_speed, overlap, parting_gap, touching_gap);
        self.set_touched(lane, from.touched(from_lane));
        self.pad();
    }

    /// Empties the last lane.
    pub(super) fn pop(&mut self) {
        self.is_used >>= 1;
        let lane = self.lanes().end;
        self.normal_force[lane] = 0.0;
        self.friction_force[lane] = 0.0;
        self.mass_rate[lane] = 0.0;
        self.slip_mass_rate[lane] = 0.0;
        self.set_touched(lane, Touched::default());
        self.pad();
    }

    fn pad(&mut self) {
        for lane in self.lanes().end..LANES {
            self.ends[0][lane] = self.ends[0][0];
            self.ends[1][lane] = self.ends[1][0];
        }
    }

    /// Measures a lane, and sets its masses and limits for the rest of the tick. `bodies` are those
    /// of its part.
    #[inline(always)]
    pub(super) fn prepare(&mut self, lane: usize, bodies: &[Body], substep: &Substep) {
        let [a, b] = self.ends(lane).map(|end| &bodies[end as usize]);
        let surface = Surface::new(self.restitution[lane].into(), 0.0);
        let proximity = Proximity::of_bodies(a, b, b.position - a.position, surface);
        let limits = proximity.limits(substep);
        [self.normal[0][lane], self.normal[1][lane]] = proximity.normal.to_array();
        self.gap[lane] = proximity.gap;

        let [on_a, on_b] = [a, b].map(|body| (body.motion.inverse_mass * substep.length) as f32);
        let [rim_a, rim_b] = [0, 1].map(|end| 1.0 + self.rim_responses[end][lane]);
        self.mass_rate[lane] = (1.0 / (on_a + on_b)).min(f32::MAX);
        self.slip_mass_rate[lane] = (1.0 / (on_a * rim_a + on_b * rim_b)).min(f32::MAX);
        self.push_out_speed[lane] = limits.push_out_speed as f32;
        self.resting_speed[lane] = limits.resting_speed as f32;
        self.impact_speed[lane] = limits.impact_speed as f32;
        self.overlap[lane] = limits.overlap as f32;

        let parting_gap = (PARTING_GAP * proximity.radius) as f32;
        let mut touched = self.touched(lane);
        self.parting_gap[lane] = if proximity.pressure > 0.0 { parting_gap } else { 0.0 };
        self.touching_gap[lane] = if touched.before { parting_gap } else { 0.0 };
        touched.note(&proximity);
        self.set_touched(lane, touched);
    }

    /// What to do about a lane that has been measured, for the coming substep.
    #[inline(always)]
    pub(super) fn review(&self, lane: usize, bodies: &[Body], substep: &Substep) -> Review {
        let [a, b] = self.ends(lane).map(|end| &bodies[end as usize].motion);
        let normal = DVec2::new(self.normal[0][lane], self.normal[1][lane]);
        let limits = Limits {
            resting_speed: self.resting_speed[lane].into(),
            impact_speed: self.impact_speed[lane].into(),
            push_out_speed: self.push_out_speed[lane].into(),
            overlap: self.overlap[lane].into(),
        };
        let gap = self.gap[lane];
        let force = self.normal_force[lane];
        let closing_speed = normal.dot(a.velocity - b.velocity);
        let beyond = gap - f64::from(self.parting_gap[lane]);
        Review {
            rests: limits.rests(beyond, closing_speed, force > 0.0, substep.length),
            normal,
            excess: limits.excess(gap, force * (a.inverse_mass + b.inverse_mass), substep),
        }
    }
}

pub(super) struct Review {
    pub rests: bool,
    pub normal: DVec2,
    /// The overlap that needs clearing, if positive.
    pub excess: f64,
}
