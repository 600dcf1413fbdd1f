//! Resting manifolds side by side, and the kernel that solves them. A manifold's two points are solved
//! as one, so a block that lies flat is never tipped by the order of its corners.

use crate::{
    bodies::Body,
    common::{LANES, larger_lanes, smaller_lanes},
    contacts::{Bearing, ITERATED_SOFTNESS, Spring},
    solver::motions::{Motions, load, only_in, widen},
};
use fearless_simd::{f64x8, prelude::*};
use glam::DVec2;

/// A rigid solve adds this share to each point's own response. Two points that nearly coincide would
/// otherwise have no one answer.
const CONDITIONING: f64 = 1e-3;

/// The rows of a manifold.
const POINTS: [usize; 2] = [0, 1];
pub(super) const FRICTION: usize = 2;
pub(super) const ROLLING: usize = 3;
const ROWS: usize = 4;

/// One manifold as the kernel takes it. The default does nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Constraint {
    pub normal: [f64; 2],
    pub gaps: [f64; 2],
    pub forces: [f64; ROWS],
    /// By row and by end: what a unit of the body's rim speed adds to the row's speed.
    pub arms: [[f32; 2]; ROWS],
    /// By row: what a wall or a belt takes from its speed.
    pub wall_speeds: [f32; ROWS],
    pub rim_responses: [f32; 2],
    pub friction: f32,
    pub push_out_speed: f32,
    /// A point that closes faster than this has been struck.
    pub fastest: f32,
    pub resists_rolling: bool,
    /// Whether it has in any substep of this tick. Only [`Batch::get`] sets this.
    pub may_resist_rolling: bool,
}

/// Manifolds that share no body. An empty lane has the first lane's bodies, whose own results are
/// written last, and so has the wall's end of a lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Batch {
    /// Slots, counted from the first of the batch's part.
    ends: [[u32; LANES]; 2],
    rim_responses: [[f32; LANES]; 2],
    normal: [[f64; LANES]; 2],
    forces: [[f64; LANES]; ROWS],
    arms: [[[f32; LANES]; 2]; ROWS],
    gaps: [[f64; LANES]; 2],
    wall_speeds: [[f32; LANES]; ROWS],
    friction: [f32; LANES],
    push_out_speed: [f32; LANES],
    fastest: [f32; LANES],
    /// The share of the usual softness that its springs have.
    softness: [f32; LANES],
    /// A bit for each lane.
    is_used: u8,
    is_active: u8,
    between_bodies: u8,
    resists_rolling: u8,
    may_resist_rolling: u8,
}

impl Batch {
    /// A lane that has been left still has its bodies, which no new one may share.
    pub fn is_full(&self) -> bool {
        self.is_used == u8::MAX || self.is_active != self.is_used
    }

    pub fn active_count(&self) -> usize {
        self.is_active.count_ones() as usize
    }

    /// Takes the next lane, for two bodies or for one twice.
    #[inline(always)]
    pub fn push(&mut self, ends: [u32; 2]) -> usize {
        let lane = self.is_used.trailing_ones() as usize;
        if lane == 0 {
            self.ends = ends.map(|end| [end; LANES]);
            self.softness = [ITERATED_SOFTNESS; LANES];
        }
        self.ends[0][lane] = ends[0];
        self.ends[1][lane] = ends[1];
        self.is_used |= 1 << lane;
        self.between_bodies |= u8::from(ends[0] != ends[1]) << lane;
        lane
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, constraint: &Constraint) {
        let lane = lane % LANES;
        for index in 0..2 {
            self.normal[index][lane] = constraint.normal[index];
            self.gaps[index][lane] = constraint.gaps[index];
            self.rim_responses[index][lane] = constraint.rim_responses[index];
        }
        for row in 0..ROWS {
            self.forces[row][lane] = constraint.forces[row];
            self.arms[row][0][lane] = constraint.arms[row][0];
            self.arms[row][1][lane] = constraint.arms[row][1];
            self.wall_speeds[row][lane] = constraint.wall_speeds[row];
        }
        self.friction[lane] = constraint.friction;
        self.push_out_speed[lane] = constraint.push_out_speed;
        self.fastest[lane] = constraint.fastest;
        let set_bit =
            |bits: &mut u8, is_set| *bits = *bits & !(1 << lane) | u8::from(is_set) << lane;
        set_bit(&mut self.is_active, constraint.normal != [0.0; 2]);
        set_bit(&mut self.resists_rolling, constraint.resists_rolling);
        self.may_resist_rolling |= self.resists_rolling;
    }

    /// Readies a lane that has lasted from the last tick, as if it had been set afresh.
    #[inline(always)]
    pub fn shift(&mut self, lane: usize, normal: DVec2, gaps: [f64; 2]) {
        let lane = lane % LANES;
        for index in 0..2 {
            self.normal[index][lane] = normal[index];
            self.gaps[index][lane] = gaps[index];
        }
        if self.forces[0][lane] + self.forces[1][lane] == 0.0 {
            self.forces[FRICTION][lane] = 0.0;
        }
    }

    pub fn get(&self, lane: usize) -> Constraint {
        let lane = lane % LANES;
        Constraint {
            normal: POINTS.map(|axis| self.normal[axis][lane]),
            gaps: POINTS.map(|point| self.gaps[point][lane]),
            forces: std::array::from_fn(|row| self.forces[row][lane]),
            arms: std::array::from_fn(|row| POINTS.map(|end| self.arms[row][end][lane])),
            wall_speeds: std::array::from_fn(|row| self.wall_speeds[row][lane]),
            rim_responses: POINTS.map(|end| self.rim_responses[end][lane]),
            friction: self.friction[lane],
            push_out_speed: self.push_out_speed[lane],
            fastest: self.fastest[lane],
            resists_rolling: self.resists_rolling >> lane & 1 == 1,
            may_resist_rolling: self.may_resist_rolling >> lane & 1 == 1,
        }
    }

    pub fn set_forces(&mut self, lane: usize, forces: [f64; ROWS]) {
        self.forces.iter_mut().zip(forces).for_each(|(lanes, force)| lanes[lane] = force);
    }

    pub fn soften(&mut self, lane: usize, share: f32) {
        self.softness[lane] = share;
    }

    #[inline(always)]
    pub fn read(&self, lane: usize, bearing: &mut Bearing) {
        let lane = lane % LANES;
        bearing.normal_forces = self.normal_forces_of(lane);
        bearing.friction_force = self.forces[FRICTION][lane];
        bearing.rolling_force = self.forces[ROLLING][lane];
        bearing.is_direct = self.softness[lane] < 1.0;
    }

    #[inline(always)]
    pub fn normal_forces_of(&self, lane: usize) -> [f64; 2] {
        POINTS.map(|point| self.forces[point][lane % LANES])
    }

    /// Whether no lane bears anything, as those between the blocks of one row seldom do.
    #[inline(always)]
    fn is_idle<S: Simd>(&self, simd: S) -> bool {
        let [first, second, friction, rolling] = self.forces;
        let total = load(simd, first)
            + load(simd, second)
            + load(simd, friction).abs()
            + load(simd, rolling).abs();
        total.simd_eq(0.0).all_true()
    }

    /// Whether it would stay so.
    #[inline(always)]
    fn is_spared<S: Simd>(&self, [first, second]: &[Demand<S>; 2]) -> bool {
        larger_lanes(first.excess, second.excess).simd_le(0.0).all_true()
            && self.is_idle(first.excess.simd)
    }

    /// Applies the forces of the last substep, as a first guess at this one's.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, bodies: &mut [Body], seconds: f64) {
        if self.is_idle(simd) {
            return;
        }
        let mut lanes = Lanes::gather(simd, self, bodies, seconds);
        lanes.apply::<0>(self, load(simd, self.forces[0]));
        lanes.apply::<1>(self, load(simd, self.forces[1]));
        lanes.apply::<FRICTION>(self, load(simd, self.forces[FRICTION]));
        if self.resists_rolling != 0 {
            lanes.apply::<ROLLING>(self, load(simd, self.forces[ROLLING]));
        }
        lanes.scatter(bodies);
    }

    /// One iteration as springs, each as stiff as one between balls of the same masses.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, bodies: &mut [Body], spring: Spring, seconds: f64) {
        let mut lanes = Lanes::gather(simd, self, bodies, seconds);
        let softness = lanes.linear_response()
            * (widen(simd, self.softness) * (spring.yielded / (1.0 - spring.yielded)));
        let first = self.as_spring::<S, 0>(&lanes, softness, spring, seconds);
        let second = self.as_spring::<S, 1>(&lanes, softness, spring, seconds);
        let demands = [first, second];
        if self.is_spared(&demands) {
            return;
        }
        let forces = self.normal_forces(&lanes, demands, spring.over_relaxation);
        self.change_to(forces, &mut lanes, self.is_active);
        lanes.scatter(bodies);
    }

    #[inline(always)]
    fn as_spring<S: Simd, const POINT: usize>(
        &self,
        lanes: &Lanes<S>,
        softness: f64x8<S>,
        spring: Spring,
        seconds: f64,
    ) -> Demand<S> {
        let simd = softness.simd;
        let gap = load(simd, self.gaps[POINT]);
        let is_apart = gap.simd_gt(0.0);
        let closing_gap = gap * (1.0 / seconds);
        let given = softness * load(simd, self.forces[POINT]);
        // The limit is on top of what the load makes the spring give, or heavy loads would sink.
        let limit = widen(simd, self.push_out_speed) + given;
        let pushing = larger_lanes(closing_gap * spring.recovery, -limit) + given;
        let response = lanes.response::<POINT, POINT>(self);
        Demand {
            excess: lanes.speed::<POINT>(self) - is_apart.select(closing_gap, pushing),
            response: response
                + is_apart.select(
                    response * CONDITIONING,
                    larger_lanes(softness, response * CONDITIONING),
                ),
        }
    }

    /// Follows the gaps through the drift, and makes one iteration as if rigid.
    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, bodies: &mut [Body], spring: Spring, seconds: f64) {
        let mut lanes = Lanes::gather(simd, self, bodies, seconds);
        let (first, is_first_slow) = self.as_rigid::<S, 0>(&lanes, seconds);
        let (second, is_second_slow) = self.as_rigid::<S, 1>(&lanes, seconds);
        let demands = [first, second];
        if self.is_spared(&demands) {
            return;
        }
        let forces = self.normal_forces(&lanes, demands, spring.over_relaxation);
        self.change_to(forces, &mut lanes, self.is_active & is_first_slow & is_second_slow);
        lanes.scatter(bodies);
    }

    /// It also gives a bit for each lane whose point has not been struck. One that has is left to
    /// have its impact.
    #[inline(always)]
    fn as_rigid<S: Simd, const POINT: usize>(
        &mut self,
        lanes: &Lanes<S>,
        seconds: f64,
    ) -> (Demand<S>, u8) {
        let speed = lanes.speed::<POINT>(self);
        let simd = speed.simd;
        let gap = load(simd, self.gaps[POINT]) - speed * seconds;
        self.gaps[POINT] = gap.into();
        let allowed = larger_lanes(gap, f64x8::splat(simd, 0.0)) * (1.0 / seconds);
        let is_slow = speed.simd_lt(larger_lanes(allowed, widen(simd, self.fastest)));
        let response = lanes.response::<POINT, POINT>(self) * (1.0 + CONDITIONING);
        (Demand { excess: speed - allowed, response }, is_slow.to_bitmask() as u8)
    }

    /// The forces that meet both points' demands, and never pull.
    #[inline(always)]
    fn normal_forces<S: Simd>(
        &self,
        lanes: &Lanes<S>,
        [first, second]: [Demand<S>; 2],
        over_relaxation: f64,
    ) -> [f64x8<S>; 2] {
        let simd = first.excess.simd;
        let zero = f64x8::splat(simd, 0.0);
        let coupling = lanes.response::<0, 1>(self);
        let old = [load(simd, self.forces[0]), load(simd, self.forces[1])];
        let on_first = first.excess * over_relaxation + first.response * old[0] + coupling * old[1];
        let on_second =
            second.excess * over_relaxation + second.response * old[1] + coupling * old[0];
        // In ratios, since the product of two inverse masses could overflow.
        let second_mass = f64x8::splat(simd, 1.0) / second.response;
        let share = coupling * second_mass;
        let both = (on_first - share * on_second) / (first.response - share * coupling);
        let second_force =
            larger_lanes((on_second - coupling * larger_lanes(both, zero)) * second_mass, zero);
        [larger_lanes((on_first - coupling * second_force) / first.response, zero), second_force]
    }

    /// In the lanes that have a bit, applies these normal forces, and then the friction that they allow.
    #[inline(always)]
    fn change_to<S: Simd>(&mut self, forces: [f64x8<S>; 2], lanes: &mut Lanes<S>, bits: u8) {
        self.change_row::<S, 0>(forces[0], lanes, bits);
        self.change_row::<S, 1>(forces[1], lanes, bits);
        let normal_force = forces[0] + forces[1];
        if self.resists_rolling & bits != 0 {
            self.resist::<S, ROLLING>(normal_force, lanes, self.resists_rolling & bits);
        }
        let grip = widen(normal_force.simd, self.friction) * normal_force;
        self.resist::<S, FRICTION>(grip, lanes, bits);
    }

    #[inline(always)]
    fn resist<S: Simd, const ROW: usize>(
        &mut self,
        most: f64x8<S>,
        lanes: &mut Lanes<S>,
        bits: u8,
    ) {
        let response = lanes.response::<ROW, ROW>(self);
        let stopping = lanes.speed::<ROW>(self) / response;
        let unlimited = load(most.simd, self.forces[ROW]) + stopping;
        let can_move = response.simd_gt(0.0).to_bitmask() as u8;
        let force = smaller_lanes(larger_lanes(unlimited, -most), most);
        self.change_row::<S, ROW>(force, lanes, bits & can_move);
    }

    #[inline(always)]
    fn change_row<S: Simd, const ROW: usize>(
        &mut self,
        force: f64x8<S>,
        lanes: &mut Lanes<S>,
        bits: u8,
    ) {
        let old = load(force.simd, self.forces[ROW]);
        let change = only_in(bits, force - old);
        lanes.apply::<ROW>(self, change);
        self.forces[ROW] = (old + change).into();
    }
}

/// What a point asks of an iteration.
struct Demand<S: Simd> {
    /// How much too fast it closes.
    excess: f64x8<S>,
    /// How much of that a unit of its own force takes away.
    response: f64x8<S>,
}

/// The two bodies of each lane.
struct Lanes<S: Simd> {
    a: Motions<S>,
    b: Motions<S>,
    normal: [f64x8<S>; 2],
    /// By end: what a unit of force adds in a substep to its speed, and to its rim's.
    linear: [f64x8<S>; 2],
    angular: [f64x8<S>; 2],
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn gather(simd: S, batch: &Batch, bodies: &[Body], seconds: f64) -> Self {
        let a = Motions::gather(simd, batch.ends[0], bodies);
        let mut b = Motions::gather(simd, batch.ends[1], bodies);
        if batch.between_bodies != batch.is_used {
            b.x = only_in(batch.between_bodies, b.x);
            b.y = only_in(batch.between_bodies, b.y);
            b.inverse_mass = only_in(batch.between_bodies, b.inverse_mass);
        }
        let linear = [a.inverse_mass * seconds, b.inverse_mass * seconds];
        let angular = [
            linear[0] * widen(simd, batch.rim_responses[0]),
            linear[1] * widen(simd, batch.rim_responses[1]),
        ];
        let normal = [load(simd, batch.normal[0]), load(simd, batch.normal[1])];
        Self { a, b, normal, linear, angular }
    }

    #[inline(always)]
    fn scatter(&self, bodies: &mut [Body]) {
        self.b.scatter(bodies);
        self.a.scatter(bodies);
    }

    #[inline(always)]
    fn linear_response(&self) -> f64x8<S> {
        self.linear[0] + self.linear[1]
    }

    #[inline(always)]
    fn arms<const ROW: usize>(&self, batch: &Batch) -> [f64x8<S>; 2] {
        let simd = self.a.x.simd;
        [widen(simd, batch.arms[ROW][0]), widen(simd, batch.arms[ROW][1])]
    }

    /// What a unit of one row's force takes from another's speed.
    #[inline(always)]
    fn response<const ONE: usize, const ANOTHER: usize>(&self, batch: &Batch) -> f64x8<S> {
        let one = self.arms::<ONE>(batch);
        let another = self.arms::<ANOTHER>(batch);
        let turning = one[0] * another[0] * self.angular[0] + one[1] * another[1] * self.angular[1];
        if ONE == ROLLING { turning } else { turning + self.linear_response() }
    }

    #[inline(always)]
    fn speed<const ROW: usize>(&self, batch: &Batch) -> f64x8<S> {
        let Self { a, b, normal: [x, y], .. } = self;
        let arms = self.arms::<ROW>(batch);
        let turning =
            a.rim_speed * arms[0] + b.rim_speed * arms[1] - widen(x.simd, batch.wall_speeds[ROW]);
        match ROW {
            ROLLING => turning,
            FRICTION => *x * (a.y - b.y) - *y * (a.x - b.x) + turning,
            _ => *x * (a.x - b.x) + *y * (a.y - b.y) + turning,
        }
    }

    #[inline(always)]
    fn apply<const ROW: usize>(&mut self, batch: &Batch, force: f64x8<S>) {
        let arms = self.arms::<ROW>(batch);
        let Self { a, b, normal: [x, y], linear, angular } = self;
        a.rim_speed -= force * (arms[0] * angular[0]);
        b.rim_speed -= force * (arms[1] * angular[1]);
        if ROW != ROLLING {
            let [along_x, along_y] =
                if ROW == FRICTION { [-*y * force, *x * force] } else { [*x * force, *y * force] };
            a.x -= along_x * linear[0];
            a.y -= along_y * linear[0];
            b.x += along_x * linear[1];
            b.y += along_y * linear[1];
        }
    }
}
