//! Eight numbers at a time, in whatever registers the processor has.

use fearless_simd::{Level, f64x2, f64x8, mask64x8, prelude::*};

/// Eight fill AVX-512's registers, and in narrower ones they cost about the same as two lots of four.
pub(crate) const LANES: usize = 8;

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

/// As `array::map`, which at this length would not be inlined.
#[inline(always)]
pub(crate) fn each<T, U>([a, b, c, d, e, f, g, h]: [T; LANES], to: impl Fn(T) -> U) -> [U; LANES] {
    [to(a), to(b), to(c), to(d), to(e), to(f), to(g), to(h)]
}

/// Turns a pair of numbers for each lane into a vector of firsts and one of seconds.
#[inline(always)]
pub(crate) fn unpair<S: Simd>(simd: S, pairs: [[f64; 2]; LANES]) -> (f64x8<S>, f64x8<S>) {
    let [a, b, c, d, e, f, g, h] = each(
        pairs,
        #[inline(always)]
        |pair| f64x2::simd_from(simd, pair),
    );
    cross(a.combine(c).combine(e.combine(g)), b.combine(d).combine(f.combine(h)))
}

/// The reverse of [`unpair`].
#[inline(always)]
pub(crate) fn pair_up<S: Simd>(firsts: f64x8<S>, seconds: f64x8<S>) -> [f64x2<S>; LANES] {
    let (even, odd) = cross(firsts, seconds);
    let [a, c, e, g] = quarters(even);
    let [b, d, f, h] = quarters(odd);
    [a, b, c, d, e, f, g, h]
}

#[inline(always)]
fn quarters<S: Simd>(lanes: f64x8<S>) -> [f64x2<S>; 4] {
    let (low, high) = lanes.split();
    let (a, b) = low.split();
    let (c, d) = high.split();
    [a, b, c, d]
}

/// Interleaves within each quarter, which compiles to two quick instructions.
#[inline(always)]
fn cross<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    let is_even = mask64x8::from_slice(a.simd, &[-1, 0, -1, 0, -1, 0, -1, 0]);
    let inner = a.slide_within_blocks::<1>(b);
    (is_even.select(a, inner), is_even.select(inner, b))
}

/// [`larger`] in each lane. The vectors' own `max` differs by processor: given NaN, x86 returns its
/// second operand, while wasm and Arm return NaN.
#[inline(always)]
pub(crate) fn larger_lanes<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_gt(b).select(a, b)
}

/// As [`larger_lanes`], for [`smaller`].
#[inline(always)]
pub(crate) fn smaller_lanes<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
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
