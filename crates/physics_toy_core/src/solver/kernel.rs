//! The contact kernel. Each contact is a [`Spring`] with Coulomb friction.

use super::{
    batch::Batch,
    motions::{Motions, load, narrow, only_in, widen},
};
use crate::{
    bodies::{Body, Support},
    common::{LANES, Substep, each, larger_lanes, smaller_lanes, unpair},
    contacts::{LOADED_LEEWAY, Limits, PARTING_GAP, Spring},
};
use fearless_simd::{f64x8, mask64x8, prelude::*};

/// Along the normal, and across it.
type Forces<S> = (f64x8<S>, f64x8<S>);

impl Batch {
    /// Applies the forces of the last substep, as a first guess at this one's.
    #[inline(always)]
    pub(super) fn warm_start<S: Simd>(&self, simd: S, bodies: &mut [Body], seconds: f64) {
        let forces = (load(simd, self.normal_force), load(simd, self.friction_force));
        Meetings::of(simd, self, bodies).apply(self, forces, seconds, bodies);
    }

    /// One iteration as springs.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(
        &mut self,
        simd: S,
        bodies: &mut [Body],
        spring: Spring,
        seconds: f64,
    ) {
        let Spring { recovery, yielded, over_relaxation } = spring;
        let gap = load(simd, self.gap);
        let mass_rate = widen(simd, self.mass_rate);
        let is_apart = gap.simd_gt(0.0);
        let closing_gap = mass_rate * gap * (1.0 / seconds);
        // The limit is on top of what the load makes the spring give, or heavy loads would sink.
        let limit = mass_rate * widen(simd, self.push_out_speed)
            + load(simd, self.normal_force) * (yielded / (1.0 - yielded));
        let allowed = is_apart.select(closing_gap, larger_lanes(closing_gap * recovery, -limit));
        let kept = is_apart.select(f64x8::splat(simd, 1.0), f64x8::splat(simd, 1.0 - yielded));

        let meetings = Meetings::of(simd, self, bodies);
        let forces = self.forces_for(&meetings, allowed, kept, over_relaxation);
        self.change_to(forces, meetings, seconds, bodies);
    }

    /// Measures where the drift has left the balls, and makes one iteration as if rigid. Returns a
    /// bit for each lane that needs a [review](Self::review).
    #[inline(always)]
    pub(super) fn relax<S: Simd>(
        &mut self,
        simd: S,
        bodies: &mut [Body],
        spring: Spring,
        seconds: f64,
    ) -> u8 {
        let zero = f64x8::splat(simd, 0.0);
        let gap = self.measure(simd, bodies);
        let meetings = Meetings::of(simd, self, bodies);
        let closing_speed = meetings.closing_speed();
        let old = (load(simd, self.normal_force), load(simd, self.friction_force));
        let is_loaded = old.0.simd_gt(0.0);

        // A contact that has been struck is not relaxed, or a cradle would lose speed.
        let (is_slow, flags) = self.check(gap, closing_speed, seconds);
        let touches = is_loaded | gap.simd_le(widen(simd, self.touching_gap));
        self.touched_now |= touches.to_bitmask() as u8 & self.is_used;

        let allowed = widen(simd, self.mass_rate) * larger_lanes(gap, zero) * (1.0 / seconds);
        let new =
            self.forces_for(&meetings, allowed, f64x8::splat(simd, 1.0), spring.over_relaxation);
        let forces = (is_slow.select(new.0, old.0), is_slow.select(new.1, old.1));
        self.change_to(forces, meetings, seconds, bodies);
        flags
    }

    /// Measures every lane, and sets its masses and limits for the tick: as [`Self::prepare`] does,
    /// all at once. Returns a bit for each lane that needs a review.
    #[inline(always)]
    pub(super) fn prepare_all<S: Simd>(
        &mut self,
        simd: S,
        bodies: &[Body],
        substep: &Substep,
    ) -> u8 {
        let gap = self.measure(simd, bodies);
        let meetings = Meetings::of(simd, self, bodies);
        let a = Presses::gather(simd, self.ends[0], bodies);
        let b = Presses::gather(simd, self.ends[1], bodies);
        let (x, y) = meetings.normal;
        let relative = (x * (a.free.0 - b.free.0) + y * (a.free.1 - b.free.1)).abs();
        let pressure = larger_lanes(relative, larger_lanes(a.squeeze, b.squeeze));
        let radius = smaller_lanes(a.radius, b.radius);
        let in_pile = smaller_lanes(a.in_pile, b.in_pile).simd_gt(0.0);
        let limits =
            Limits::of_lanes(pressure, radius, widen(simd, self.restitution), in_pile, substep);
        self.push_out_speed = narrow(limits.push_out_speed);
        self.resting_speed = narrow(limits.resting_speed);
        self.impact_speed = narrow(limits.impact_speed);
        self.overlap = narrow(limits.overlap);

        let is_used = only_in(self.is_used, f64x8::splat(simd, 1.0));
        let on_a = meetings.a.inverse_mass * substep.length;
        let on_b = meetings.b.inverse_mass * substep.length;
        let on_rims = on_a * (widen(simd, self.rim_responses[0]) + 1.0)
            + on_b * (widen(simd, self.rim_responses[1]) + 1.0);
        let most = f64x8::splat(simd, f32::MAX.into());
        self.mass_rate = narrow(smaller_lanes(is_used / (on_a + on_b), most));
        self.slip_mass_rate = narrow(smaller_lanes(is_used / on_rims, most));
        let parting_gap = radius * PARTING_GAP;
        self.parting_gap =
            narrow(pressure.simd_gt(0.0).select(parting_gap, f64x8::splat(simd, 0.0)));
        self.touching_gap = narrow(only_in(self.touched_before, parting_gap));
        self.touched_now |=
            gap.simd_le(widen(simd, self.touching_gap)).to_bitmask() as u8 & self.is_used;
        self.check(gap, meetings.closing_speed(), substep.length).1
    }

    /// As [`Limits::rests`]: which lanes close slowly, and a bit for each that needs a review.
    #[inline(always)]
    fn check<S: Simd>(
        &self,
        gap: f64x8<S>,
        closing_speed: f64x8<S>,
        seconds: f64,
    ) -> (mask64x8<S>, u8) {
        let simd = gap.simd;
        let resting_speed = widen(simd, self.resting_speed);
        let is_loaded = load(simd, self.normal_force).simd_gt(0.0);
        let leeway = is_loaded.select(resting_speed * LOADED_LEEWAY, resting_speed);
        let is_slow =
            closing_speed.abs().simd_lt(larger_lanes(leeway, widen(simd, self.impact_speed)));
        let reach = larger_lanes(resting_speed, closing_speed) * (2.0 * seconds);
        let is_near = (gap - widen(simd, self.parting_gap)).simd_lt(reach);
        let is_shallow = (-gap).simd_le(widen(simd, self.overlap));
        (is_slow, !((is_slow & is_near & is_shallow).to_bitmask() as u8) & self.is_used)
    }

    /// Sets the normals and the gaps, and returns those.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, bodies: &[Body]) -> f64x8<S> {
        let (a_x, a_y, a_radius) = places(simd, self.ends[0], bodies);
        let (b_x, b_y, b_radius) = places(simd, self.ends[1], bodies);
        let x = b_x - a_x;
        let y = b_y - a_y;
        let distance = (x * x + y * y).sqrt();
        let is_apart = distance.simd_gt(0.0);
        let one = f64x8::splat(simd, 1.0);
        let inverse = one / is_apart.select(distance, one);
        self.normal = [is_apart.select(x * inverse, one).into(), (y * inverse).into()];
        let gap = distance - (a_radius + b_radius);
        self.gap = gap.into();
        gap
    }

    /// `allowed` is the force that would bring about the closing speed that is allowed, and `kept`
    /// is the share of its normal force that the contact does not yield.
    #[inline(always)]
    fn forces_for<S: Simd>(
        &self,
        meetings: &Meetings<S>,
        allowed: f64x8<S>,
        kept: f64x8<S>,
        over_relaxation: f64,
    ) -> Forces<S> {
        let simd = kept.simd;
        let stopping = widen(simd, self.mass_rate) * meetings.closing_speed();
        let old = load(simd, self.normal_force);
        let wanted =
            kept * over_relaxation * (old - allowed + stopping) + old * (1.0 - over_relaxation);
        let normal_force = larger_lanes(wanted, f64x8::splat(simd, 0.0));
        // Friction acts across the normal, so both forces can be found from the same velocities.
        let grip = widen(simd, self.friction) * normal_force;
        let unlimited = load(simd, self.friction_force)
            + widen(simd, self.slip_mass_rate) * meetings.slip_speed();
        (normal_force, smaller_lanes(larger_lanes(unlimited, -grip), grip))
    }

    #[inline(always)]
    fn change_to<S: Simd>(
        &mut self,
        (normal_force, friction_force): Forces<S>,
        meetings: Meetings<S>,
        seconds: f64,
        bodies: &mut [Body],
    ) {
        let simd = normal_force.simd;
        let changes = (
            normal_force - load(simd, self.normal_force),
            friction_force - load(simd, self.friction_force),
        );
        meetings.apply(self, changes, seconds, bodies);
        self.normal_force = normal_force.into();
        self.friction_force = friction_force.into();
    }
}

/// The x, y and radius of a ball in each lane.
#[inline(always)]
fn places<S: Simd>(
    simd: S,
    slots: [u32; LANES],
    bodies: &[Body],
) -> (f64x8<S>, f64x8<S>, f64x8<S>) {
    let found = each(slots, |slot| &bodies[slot as usize]);
    let (x, y) = unpair(simd, each(found, |body| body.position.to_array()));
    (x, y, load(simd, each(found, |body| body.radius)))
}

/// What presses a ball in each lane.
struct Presses<S: Simd> {
    /// The acceleration that no support takes up.
    free: (f64x8<S>, f64x8<S>),
    squeeze: f64x8<S>,
    radius: f64x8<S>,
    /// One or zero.
    in_pile: f64x8<S>,
}

impl<S: Simd> Presses<S> {
    #[inline(always)]
    fn gather(simd: S, slots: [u32; LANES], bodies: &[Body]) -> Self {
        let found = each(slots, |slot| &bodies[slot as usize]);
        let support = widen(simd, each(found, |body| f32::from(body.support as u8)));
        let is_free = support.simd_eq(f64::from(Support::Free as u8));
        let (x, y) = unpair(simd, each(found, |body| body.forces.acceleration.to_array()));
        let zero = f64x8::splat(simd, 0.0);
        Self {
            free: (is_free.select(x, zero), is_free.select(y, zero)),
            squeeze: widen(simd, each(found, |body| body.squeeze)),
            radius: load(simd, each(found, |body| body.radius)),
            in_pile: support
                .simd_eq(f64::from(Support::Pile as u8))
                .select(f64x8::splat(simd, 1.0), zero),
        }
    }
}

/// A [`Meeting`](crate::bodies::Meeting) in each lane.
struct Meetings<S: Simd> {
    a: Motions<S>,
    b: Motions<S>,
    normal: (f64x8<S>, f64x8<S>),
}

impl<S: Simd> Meetings<S> {
    #[inline(always)]
    fn of(simd: S, batch: &Batch, bodies: &[Body]) -> Self {
        Self {
            a: Motions::gather(simd, batch.ends[0], bodies),
            b: Motions::gather(simd, batch.ends[1], bodies),
            normal: (load(simd, batch.normal[0]), load(simd, batch.normal[1])),
        }
    }

    #[inline(always)]
    fn closing_speed(&self) -> f64x8<S> {
        let Self { a, b, normal: (x, y) } = self;
        *x * (a.x - b.x) + *y * (a.y - b.y)
    }

    #[inline(always)]
    fn slip_speed(&self) -> f64x8<S> {
        let Self { a, b, normal: (x, y) } = self;
        *x * (a.y - b.y) - *y * (a.x - b.x) + (a.rim_speed + b.rim_speed)
    }

    #[inline(always)]
    fn apply(self, batch: &Batch, forces: Forces<S>, seconds: f64, bodies: &mut [Body]) {
        let Self { mut a, mut b, normal: (x, y) } = self;
        let along_x = x * forces.0 - y * forces.1;
        let along_y = y * forces.0 + x * forces.1;
        let on_a = a.inverse_mass * seconds;
        let on_b = b.inverse_mass * seconds;
        a.x -= along_x * on_a;
        a.y -= along_y * on_a;
        a.rim_speed -= forces.1 * (widen(x.simd, batch.rim_responses[0]) * on_a);
        b.x += along_x * on_b;
        b.y += along_y * on_b;
        b.rim_speed -= forces.1 * (widen(x.simd, batch.rim_responses[1]) * on_b);
        a.scatter(bodies);
        b.scatter(bodies);
    }
}
