//! Cosmetic particles in flat buffers: they fly, and bounce off walls, in single precision.
//!
//! A compute shader in the plugin does the same, step for step, from the same data.

mod birth;
mod bounce;
mod clearing;
mod grid;
mod obstacle;
mod obstacles;
mod sweep;

use crate::{
    bodies::Forces,
    common::{LaneWidth, Threads},
};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{dispatch, f32x4, f32x16, prelude::*};
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};
pub use grid::{Layout, ObstacleGrid};
pub use obstacle::Obstacle;
pub use obstacles::{Collider, Obstacles};
use std::sync::{Mutex, PoisonError};

/// A particle's position, and then its velocity.
pub type Motion = [f32; 4];

/// Particles in each piece of a threaded step. Those of one age are together, and those near walls
/// cost the most, so a thread takes the next piece when it is free.
const PIECE: usize = 4096;

/// Particles in a vector.
const GROUP: usize = 4;

/// What one step does to a particle that meets nothing.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Flight {
    /// It moves by its velocity times `carry`, plus `fall`.
    fall: Vec2,
    /// Its velocity becomes `kept` times itself, plus `gain`.
    gain: Vec2,
    carry: f32,
    kept: f32,
    seconds: f32,
    padding: f32,
}

impl Flight {
    /// The same closed form as a ball's, with linear `drag` per second.
    pub fn new(acceleration: Vec2, drag: f32, seconds: f64) -> Self {
        let drag_alone = Forces { linear_drag: drag, ..Forces::default() };
        let forces = Forces { acceleration: acceleration.into(), ..drag_alone };
        let (kept, gain) = forces.effect(DVec2::ZERO, seconds);
        Self {
            fall: (forces.chord(DVec2::ZERO, 0.0, seconds) * seconds).as_vec2(),
            gain: gain.as_vec2(),
            carry: (drag_alone.chord(DVec2::X, 0.0, seconds).x * seconds) as f32,
            kept: kept as f32,
            seconds: seconds as f32,
            padding: 0.0,
        }
    }

    /// Moves each particle by a step. Threads change no result.
    pub fn step(&self, motions: &mut [Motion], obstacles: &Obstacles, threads: &Threads) {
        let busy = threads.count().min(motions.len().div_ceil(PIECE));
        let pieces = Mutex::new(motions.chunks_mut(PIECE));
        let next = || pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
        threads.share(0..busy, |_| {
            while let Some(piece) = next() {
                dispatch!(LaneWidth::Widest.level(), simd => self.step_part(simd, piece, obstacles));
            }
        });
    }

    #[inline(always)]
    fn step_part<S: Simd>(&self, simd: S, motions: &mut [Motion], obstacles: &Obstacles) {
        let each = |motion: Vec4| f32x16::block_splat(f32x4::simd_from(simd, motion.to_array()));
        let of = |position: Vec2, velocity: Vec2| each(Vec4::from((position, velocity)));
        let own = of(Vec2::ONE, Vec2::splat(self.kept));
        let crossed = of(Vec2::splat(self.carry), Vec2::ZERO);
        let steady = of(self.fall, self.gain);
        let [low, high] = obstacles.clear_box();
        let low = of(low, Vec2::NEG_INFINITY);
        let high = of(high, Vec2::INFINITY);
        let sky =
            of(Vec2::new(f32::NEG_INFINITY, obstacles.still.layout.max.y), Vec2::NEG_INFINITY);
        let clearing_low = of(obstacles.clearing[0], Vec2::NEG_INFINITY);
        let clearing_high = of(obstacles.clearing[1], Vec2::INFINITY);

        let (groups, rest) = motions.as_chunks_mut::<GROUP>();
        for group in groups {
            let old = f32x16::from_slice(simd, group.as_flattened());
            let new = old * own + (old.slide_within_blocks::<2>(old) * crossed + steady);
            let least = old.min(new);
            let most = old.max(new);
            let is_clear = least.simd_gt(low) & most.simd_lt(high);
            let before = *group;
            new.store_slice(group.as_flattened_mut());
            // Most particles are in the sky, above all, or else in a room. Each has four bits.
            if (is_clear & least.simd_gt(sky)).all_true()
                || (is_clear & least.simd_gt(clearing_low) & most.simd_lt(clearing_high)).all_true()
            {
                continue;
            }
            let mut unclear = !is_clear.to_bitmask() as u16;
            for index in 0..GROUP {
                let [min, max] =
                    [least, most].map(|all| Vec2::from_slice(&all.as_slice()[4 * index..]));
                unclear |= u16::from(!obstacles.still.is_above(min, max)) << (4 * index);
            }
            while unclear != 0 {
                let index = unclear.trailing_zeros() as usize / 4;
                group[index] = self.step_near_walls(before[index], obstacles);
                unclear &= !(0b1111 << (4 * index));
            }
        }
        rest.iter_mut().for_each(|motion| *motion = self.step_near_walls(*motion, obstacles));
    }

    #[inline(never)]
    fn step_near_walls(&self, motion: Motion, obstacles: &Obstacles) -> Motion {
        let old = Vec4::from_array(motion);
        let position = old.xy() + (old.zw() * self.carry + self.fall);
        if obstacles.surely_miss(old.xy(), position) {
            Vec4::from((position, old.zw() * self.kept + self.gain)).to_array()
        } else if obstacles.moving.is_some() {
            bounce::step::<true>(self, motion, obstacles)
        } else {
            bounce::step::<false>(self, motion, obstacles)
        }
    }
}
