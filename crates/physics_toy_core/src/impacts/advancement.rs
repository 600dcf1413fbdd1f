//! When two drifting shapes have an impact, by conservative advancement.
//!
//! Time moves on by no more than would let them overlap a little, and by Newton's method once a point
//! is near. Points that only rest on each other are passed over, so a block may stand on one corner
//! while another lands.

use crate::{
    common::{Substep, larger, smaller},
    contacts::{Ends, Shapes, Stage},
    geometry::NO_POINT,
};

/// The most that shapes overlap before it is noticed, in the pair's size.
const ALLOWANCE: f64 = 0.1;

/// The gap that counts as none, in the pair's size.
const TOUCH: f64 = 1e-7;

const MOST_ADVANCES: usize = 64;

/// Steps back to where an overlap began. Each squares the error.
const MOST_RETREATS: usize = 4;

/// The time of the first impact from `start` on, or one at which to look again. With `is_spurious`, one
/// at the very start is passed over.
pub(super) fn first_impact(
    stage: Stage,
    ends: Ends,
    (start, is_spurious): (f64, bool),
    substep: &Substep,
) -> Option<f64> {
    let mut time = start;
    let mut last_clear = start;
    let mut retreats = 0;
    for _ in 0..MOST_ADVANCES {
        let outlook = Outlook::of(&Shapes::at(stage, ends, time), substep);
        match outlook.late.filter(|_| !(is_spurious && time == start)) {
            Some(late) if late > 0.0 && retreats < MOST_RETREATS && time - late > last_clear => {
                time -= late;
                retreats += 1;
            }
            Some(_) => return Some(time),
            None if time == substep.end
                || time + outlook.safe > substep.end && outlook.is_clear =>
            {
                return None;
            }
            None => {
                last_clear = time;
                time = smaller(larger(time + outlook.safe, time.next_up()), substep.end);
            }
        }
    }
    Some(time)
}

struct Outlook {
    /// Seconds by which time may move on.
    safe: f64,
    /// Whether no point could begin to overlap in those.
    is_clear: bool,
    /// If a point is closing fast and touches: seconds since it first did.
    late: Option<f64>,
}

impl Outlook {
    fn of(shapes: &Shapes, substep: &Substep) -> Self {
        let (velocity, swing) = shapes.drift();
        let allowance = ALLOWANCE * shapes.size();
        let touch = TOUCH * shapes.size();
        let left = substep.length;
        let mut outlook = Self { safe: f64::INFINITY, is_clear: true, late: None };
        shapes.for_each_separation(2.0 * allowance, |parts, mut separation| {
            let manifold = &mut separation.manifold;
            let fastest = manifold.normal.dot(velocity) + swing;
            let gap = separation.gap;
            if fastest <= 0.0 {
                return;
            }
            if gap > 2.0 * allowance {
                return outlook.wait((gap - allowance) / fastest);
            }
            let has_points = manifold.gaps[0] != NO_POINT;
            if let Some(terms) = has_points.then(|| shapes.terms(parts, manifold)).flatten() {
                let limits = shapes.proximity(manifold, terms.surface).limits(substep);
                if fastest < limits.impact_speed {
                    return;
                }
                let points = manifold.points.into_iter().zip(manifold.gaps);
                for (point, gap) in points.filter(|&(_, gap)| gap != NO_POINT) {
                    let speed = shapes.drift_speed(point, manifold.normal);
                    if speed < limits.impact_speed {
                    } else if gap > touch {
                        outlook.wait(gap / speed);
                    } else {
                        let late = if gap < -touch { -gap / speed } else { 0.0 };
                        outlook.late = Some(larger(late, outlook.late.unwrap_or(0.0)));
                    }
                }
            }
            // What turns may close faster than it does now, so its end is looked at too.
            outlook.is_clear &= swing * left < touch || fastest * left < gap;
            outlook.wait((larger(gap, 0.0) + allowance) / fastest);
        });
        outlook
    }

    fn wait(&mut self, seconds: f64) {
        self.safe = smaller(self.safe, seconds);
    }
}
