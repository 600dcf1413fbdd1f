//! Bodies' motions, one in each lane.

use crate::{
    bodies::Body,
    common::{LANES, each, pair_up, unpair},
};
use fearless_simd::{f64x8, mask64x8, prelude::*};

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: [f64; LANES]) -> f64x8<S> {
    f64x8::simd_from(simd, lanes)
}

#[inline(always)]
pub(super) fn widen<S: Simd>(simd: S, lanes: [f32; LANES]) -> f64x8<S> {
    load(simd, each(lanes, f64::from))
}

#[inline(always)]
pub(super) fn narrow<S: Simd>(lanes: f64x8<S>) -> [f32; LANES] {
    each(lanes.into(), |lane: f64| lane as f32)
}

/// The values in the lanes that have a bit, and zero in the others.
#[inline(always)]
pub(super) fn only_in<S: Simd>(bits: u8, values: f64x8<S>) -> f64x8<S> {
    mask64x8::from_bitmask(values.simd, bits.into()).select(values, f64x8::splat(values.simd, 0.0))
}

/// A motion in each lane, and where it came from.
pub(super) struct Motions<S: Simd> {
    slots: [u32; LANES],
    pub x: f64x8<S>,
    pub y: f64x8<S>,
    pub rim_speed: f64x8<S>,
    pub inverse_mass: f64x8<S>,
}

impl<S: Simd> Motions<S> {
    #[inline(always)]
    pub fn gather(simd: S, slots: [u32; LANES], bodies: &[Body]) -> Self {
        let found = each(slots, |slot| &bodies[slot as usize].motion);
        let (x, y) = unpair(simd, each(found, |motion| motion.velocity.to_array()));
        let (rim_speed, inverse_mass) =
            unpair(simd, each(found, |motion| [motion.rim_speed, motion.inverse_mass]));
        Self { slots, x, y, rim_speed, inverse_mass }
    }

    #[inline(always)]
    pub fn scatter(&self, bodies: &mut [Body]) {
        let velocities = pair_up(self.x, self.y);
        let rim_speeds: [f64; LANES] = self.rim_speed.into();
        for lane in (0..LANES).rev() {
            let motion = &mut bodies[self.slots[lane] as usize].motion;
            velocities[lane].store_slice(motion.velocity.as_mut());
            motion.rim_speed = rim_speeds[lane];
        }
    }
}
