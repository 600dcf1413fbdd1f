//! The contact kernel. Each contact is a stiff, heavily damped spring with Coulomb friction, and
//! several that share no ball are solved at once.

use crate::{
    bodies::{Motion, RIM_RESPONSE, SLIP_MASS_SHARE},
    common::{LANES, larger_lanes, pair_up, smaller_lanes, unpair},
};
use fearless_simd::{f64x4, prelude::*};
use glam::DVec2;
use std::f64::consts::TAU;

/// Radians that the spring turns in a substep: a quarter cycle. Stiffer springs jitter.
pub(super) const SPRING_ANGLE: f64 = TAU / 4.0;

/// The spring's damping ratio. Less makes piles ring; more makes overlap slow to go.
const DAMPING_RATIO: f64 = 10.0;

/// The share of its overlap that the spring tries to remove in a substep.
const RECOVERY: f64 = SPRING_ANGLE / (2.0 * DAMPING_RATIO + SPRING_ANGLE);

/// The share of its impulse that the spring gives up in a substep.
const YIELD: f64 = 1.0 / (1.0 + SPRING_ANGLE * (2.0 * DAMPING_RATIO + SPRING_ANGLE));

/// The travel of a ball that was struck. Its contacts are not relaxed, or a cradle would lose speed.
pub(super) const STRUCK: DVec2 = DVec2::NAN;

/// A [`Motion`] as two pairs, each of which loads in one instruction.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Packed {
    pub velocity: DVec2,
    /// The rim speed and the inverse mass.
    rest: DVec2,
}

impl From<Motion> for Packed {
    fn from(Motion { velocity, rim_speed, inverse_mass }: Motion) -> Self {
        Self { velocity, rest: DVec2::new(rim_speed, inverse_mass) }
    }
}

impl From<Packed> for Motion {
    fn from(Packed { velocity, rest }: Packed) -> Self {
        Self { velocity, rim_speed: rest.x, inverse_mass: rest.y }
    }
}

/// What goes in one lane. With no mass, it does nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contact {
    pub normal: DVec2,
    pub gap: f64,
    pub mass: f64,
    pub friction: f64,
    pub push_out_speed: f64,
    /// The impulses of one substep, along the normal and across it.
    pub normal_impulse: f64,
    pub friction_impulse: f64,
}

/// [`Contact`]s side by side. What the warm start reads comes first.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Batch {
    /// Indices of motions.
    ends: [[u32; LANES]; 2],
    normal: [[f64; LANES]; 2],
    normal_impulse: [f64; LANES],
    friction_impulse: [f64; LANES],
    gap: [f64; LANES],
    mass: [f64; LANES],
    friction: [f64; LANES],
    push_out_speed: [f64; LANES],
}

impl Batch {
    /// Lanes are filled in order. Until then each has the first one's ends, whose own results are
    /// written last.
    #[inline(always)]
    pub fn set_ends(&mut self, lane: usize, ends: [u32; 2]) {
        if lane == 0 {
            self.ends = ends.map(|end| [end; LANES]);
        }
        [self.ends[0][lane], self.ends[1][lane]] = ends;
    }

    pub fn set_second_end(&mut self, lane: usize, end: u32) {
        self.ends[1][lane] = end;
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, contact: &Contact) {
        [self.normal[0][lane], self.normal[1][lane]] = contact.normal.to_array();
        self.normal_impulse[lane] = contact.normal_impulse;
        self.friction_impulse[lane] = contact.friction_impulse;
        self.gap[lane] = contact.gap;
        self.mass[lane] = contact.mass;
        self.friction[lane] = contact.friction;
        self.push_out_speed[lane] = contact.push_out_speed;
    }

    /// A lane's normal and friction impulses.
    #[inline(always)]
    pub fn impulses(&self, lane: usize) -> (f64, f64) {
        (self.normal_impulse[lane], self.friction_impulse[lane])
    }

    /// Applies the impulses of the last substep, as a first guess at this one's.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, motions: &mut [Packed]) {
        let impulses = (self.normal_impulse.simd_into(simd), self.friction_impulse.simd_into(simd));
        Meetings::of(simd, self, motions).apply(impulses, motions);
    }

    /// One iteration as springs. `rate` is substeps a second.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, motions: &mut [Packed], rate: f64) {
        let load = |lanes| f64x4::simd_from(simd, lanes);
        let gap = load(self.gap);
        let mass = load(self.mass);
        let normal_impulse = load(self.normal_impulse);
        let is_apart = gap.simd_gt(0.0);
        let closing_gap = mass * gap * rate;
        // The limit is on top of what the load makes the spring give, or heavy loads would sink.
        let limit = mass * load(self.push_out_speed) + normal_impulse * (YIELD / (1.0 - YIELD));
        // An empty lane can keep the NaN gap of a ball that was struck, and gets the limit: zero.
        let allowed = is_apart.select(closing_gap, larger_lanes(closing_gap * RECOVERY, -limit));
        let kept = is_apart.select(load([1.0; LANES]), load([1.0 - YIELD; LANES]));

        let meetings = Meetings::of(simd, self, motions);
        let impulses = self.impulses_for(&meetings, allowed, kept);
        self.change_to(impulses, meetings, motions);
    }

    /// Follows the ends' `travels`, and then makes one iteration as if rigid.
    #[inline(always)]
    pub fn relax<S: Simd>(
        &mut self,
        simd: S,
        motions: &mut [Packed],
        travels: &[DVec2],
        rate: f64,
    ) {
        let load = |lanes| f64x4::simd_from(simd, lanes);
        // With equal lengths, one bounds check serves both.
        let travels = &travels[..motions.len()];
        let a = unpair(simd, self.ends[0].map(|end| &travels[end as usize]));
        let b = unpair(simd, self.ends[1].map(|end| &travels[end as usize]));
        let [x, y] = [load(self.normal[0]), load(self.normal[1])];
        let gap = load(self.gap) + (x * (b.0 - a.0) + y * (b.1 - a.1));
        self.gap = gap.into();

        let allowed = load(self.mass) * larger_lanes(gap, load([0.0; LANES])) * rate;
        let meetings = Meetings::of(simd, self, motions);
        let (normal_impulse, friction_impulse) =
            self.impulses_for(&meetings, allowed, load([1.0; LANES]));
        let struck = gap.is_nan();
        let impulses = (
            struck.select(load(self.normal_impulse), normal_impulse),
            struck.select(load(self.friction_impulse), friction_impulse),
        );
        self.change_to(impulses, meetings, motions);
    }

    /// `allowed` is the impulse that would bring about the closing speed that is allowed, and `kept`
    /// is the share of its normal impulse that the contact does not yield.
    #[inline(always)]
    fn impulses_for<S: Simd>(
        &self,
        Meetings { a, b, normal: (x, y) }: &Meetings<S>,
        allowed: f64x4<S>,
        kept: f64x4<S>,
    ) -> Impulses<S> {
        let load = |lanes| f64x4::simd_from(kept.simd, lanes);
        let approach_x = a.x - b.x;
        let approach_y = a.y - b.y;
        let closing_speed = *x * approach_x + *y * approach_y;
        let slip_speed = *x * approach_y - *y * approach_x + a.rim_speed + b.rim_speed;
        let mass = load(self.mass);
        let wanted = kept * (load(self.normal_impulse) - allowed + mass * closing_speed);
        let normal_impulse = larger_lanes(wanted, load([0.0; LANES]));
        // Friction acts across the normal, so both impulses can be found from the same velocities.
        let grip = load(self.friction) * normal_impulse;
        let unlimited = load(self.friction_impulse) + mass * SLIP_MASS_SHARE * slip_speed;
        (normal_impulse, smaller_lanes(larger_lanes(unlimited, -grip), grip))
    }

    #[inline(always)]
    fn change_to<S: Simd>(
        &mut self,
        (normal_impulse, friction_impulse): Impulses<S>,
        meetings: Meetings<S>,
        motions: &mut [Packed],
    ) {
        let load = |lanes| f64x4::simd_from(normal_impulse.simd, lanes);
        meetings.apply(
            (
                normal_impulse - load(self.normal_impulse),
                friction_impulse - load(self.friction_impulse),
            ),
            motions,
        );
        self.normal_impulse = normal_impulse.into();
        self.friction_impulse = friction_impulse.into();
    }
}

/// Along the normal, and across it.
type Impulses<S> = (f64x4<S>, f64x4<S>);

/// A [`Meeting`](crate::bodies::Meeting) in each lane.
struct Meetings<S: Simd> {
    a: Motions<S>,
    b: Motions<S>,
    normal: (f64x4<S>, f64x4<S>),
}

impl<S: Simd> Meetings<S> {
    #[inline(always)]
    fn of(simd: S, batch: &Batch, motions: &[Packed]) -> Self {
        Self {
            a: Motions::gather(simd, batch.ends[0], motions),
            b: Motions::gather(simd, batch.ends[1], motions),
            normal: (batch.normal[0].simd_into(simd), batch.normal[1].simd_into(simd)),
        }
    }

    #[inline(always)]
    fn apply(self, (normal_impulse, friction_impulse): Impulses<S>, motions: &mut [Packed]) {
        let Self { mut a, mut b, normal: (x, y) } = self;
        let along_x = x * normal_impulse - y * friction_impulse;
        let along_y = y * normal_impulse + x * friction_impulse;
        let twist = friction_impulse * RIM_RESPONSE;
        a.x -= along_x * a.inverse_mass;
        a.y -= along_y * a.inverse_mass;
        a.rim_speed -= twist * a.inverse_mass;
        b.x += along_x * b.inverse_mass;
        b.y += along_y * b.inverse_mass;
        b.rim_speed -= twist * b.inverse_mass;
        a.scatter(motions);
        b.scatter(motions);
    }
}

/// A motion in each lane, and where it came from.
struct Motions<S: Simd> {
    indices: [u32; LANES],
    x: f64x4<S>,
    y: f64x4<S>,
    rim_speed: f64x4<S>,
    inverse_mass: f64x4<S>,
}

impl<S: Simd> Motions<S> {
    #[inline(always)]
    fn gather(simd: S, indices: [u32; LANES], motions: &[Packed]) -> Self {
        let found = indices.map(|index| &motions[index as usize]);
        let (x, y) = unpair(simd, found.map(|body| &body.velocity));
        let (rim_speed, inverse_mass) = unpair(simd, found.map(|body| &body.rest));
        Self { indices, x, y, rim_speed, inverse_mass }
    }

    #[inline(always)]
    fn scatter(&self, motions: &mut [Packed]) {
        let velocities = pair_up(self.x, self.y);
        let others = pair_up(self.rim_speed, self.inverse_mass);
        for lane in (0..LANES).rev() {
            let motion = &mut motions[self.indices[lane] as usize];
            velocities[lane].store_slice(motion.velocity.as_mut());
            others[lane].store_slice(motion.rest.as_mut());
        }
    }
}
