//! When a moving point first comes within reach of a shape.
//!
//! Each function gives the time from now: zero if the point is within reach and closing, and
//! nothing if it never closes.

use glam::DVec2;

/// A quick test that rules out most pairs, and never one that comes within reach in `seconds`.
#[inline(always)]
pub(crate) fn may_reach_point(offset: DVec2, velocity: DVec2, reach: f64, seconds: f64) -> bool {
    let approach = offset.dot(velocity);
    (approach > 0.0) & (offset.length_squared() - reach * reach <= 2.0 * approach * seconds)
}

#[inline]
pub(crate) fn time_to_point(offset: DVec2, velocity: DVec2, reach: f64) -> Option<f64> {
    let approach = offset.dot(velocity);
    if approach <= 0.0 {
        return None;
    }
    let clearance = offset.length_squared() - reach * reach;
    if clearance <= 0.0 {
        return Some(0.0);
    }
    // These forms of the discriminant and the root avoid cancellation for distant, small targets.
    let miss = offset.perp_dot(velocity);
    let discriminant = velocity.length_squared() * reach * reach - miss * miss;
    (discriminant > 0.0).then(|| clearance / (approach + discriminant.sqrt()))
}

pub(crate) fn time_to_line(distance: f64, closing_speed: f64, reach: f64) -> Option<f64> {
    (closing_speed > 0.0).then(|| (distance - reach).max(0.0) / closing_speed)
}

/// `ends` are relative to the moving point.
pub(crate) fn time_to_segment(ends: [DVec2; 2], velocity: DVec2, reach: f64) -> Option<f64> {
    let span = ends[1] - ends[0];
    if let Some(across) = span.perp().try_normalize() {
        let toward = if across.dot(ends[0]) < 0.0 { -across } else { across };
        let on_face =
            time_to_line(toward.dot(ends[0]), toward.dot(velocity), reach).filter(|&time| {
                (0.0..=span.length_squared()).contains(&span.dot(velocity * time - ends[0]))
            });
        if on_face.is_some() {
            return on_face;
        }
    }
    ends.into_iter().filter_map(|end| time_to_point(end, velocity, reach)).reduce(f64::min)
}
