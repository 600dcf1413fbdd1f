//! What a field may hold. As reflected attributes, these keep the inspector from breaking a body.

use std::ops::RangeInclusive;

pub const ANY: RangeInclusive<f32> = f32::NEG_INFINITY..=f32::INFINITY;
pub const POSITIVE: RangeInclusive<f32> = 1e-6..=f32::INFINITY;
pub const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=f32::INFINITY;
pub const FRACTION: RangeInclusive<f32> = 0.0..=1.0;
