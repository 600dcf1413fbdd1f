//! Four numbers at a time, in whatever registers the processor has.

use fearless_simd::{Level, f64x2, f64x4, mask64x4, prelude::*};

pub(crate) const LANES: usize = 4;

/// Which vector instructions the contact solver uses. All give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LaneWidth {
    /// The widest that the processor has, found at run time.
    #[default]
    Widest,
    /// Those that the build's target always has: two numbers at a time on x86-64.
    Baseline,
    /// None: one number at a time.
    Scalar,
}

impl LaneWidth {
    pub(crate) fn level(self) -> Level {
        match self {
            Self::Widest => Level::new(),
            Self::Baseline => Level::baseline(),
            Self::Scalar => Level::fallback(),
        }
    }
}

/// Turns a pair of numbers for each lane into a vector of firsts and one of seconds.
#[inline(always)]
pub(crate) fn unpair<S: Simd>(simd: S, pairs: [[f64; 2]; LANES]) -> (f64x4<S>, f64x4<S>) {
    let load = |lane: usize| f64x2::simd_from(simd, pairs[lane]);
    cross(load(0).combine(load(2)), load(1).combine(load(3)))
}

/// The reverse of [`unpair`].
#[inline(always)]
pub(crate) fn pair_up<S: Simd>(firsts: f64x4<S>, seconds: f64x4<S>) -> [f64x2<S>; LANES] {
    let (even, odd) = cross(firsts, seconds);
    let (a, c) = even.split();
    let (b, d) = odd.split();
    [a, b, c, d]
}

/// Interleaves within each half, which compiles to two quick instructions.
#[inline(always)]
fn cross<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> (f64x4<S>, f64x4<S>) {
    let is_even = mask64x4::from_slice(a.simd, &[-1, 0, -1, 0]);
    let inner = a.slide_within_blocks::<1>(b);
    (is_even.select(a, inner), is_even.select(inner, b))
}

/// [`larger`] in each lane. The vectors' own `max` differs by processor: given NaN, x86 returns its
/// second operand, while wasm and Arm return NaN.
#[inline(always)]
pub(crate) fn larger_lanes<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
    a.simd_gt(b).select(a, b)
}

/// As [`larger_lanes`], for [`smaller`].
#[inline(always)]
pub(crate) fn smaller_lanes<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
    a.simd_lt(b).select(a, b)
}

/// `f64::max` in one instruction, by not caring for NaN.
#[inline(always)]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// As [`larger`], for `f64::min`.
#[inline(always)]
pub(crate) fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
