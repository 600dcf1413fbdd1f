//! Sliding, rolling and spinning on a table, in closed form.

use super::ball::BallState;
use glam::DVec2;

/// How a table slows a solid sphere. Let it act for half a step on either side of each step, so
/// that a ball travels at its mean velocity and comes to a true stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cloth {
    /// The deceleration of a ball that slides, in lengths a second squared.
    pub sliding: f64,
    /// The same of one that rolls.
    pub rolling: f64,
    /// How fast spin about the vertical dies, in radians a second squared.
    pub spin_decay: f64,
}

impl Cloth {
    /// Acts on a ball's motion and its [`roll`](crate::Sphere::roll). It leaves alone a ball that
    /// is still or has a bad value, and says whether it did not.
    #[inline]
    pub fn slow(&self, seconds: f64, radius: f64, ball: &mut BallState, roll: &mut DVec2) -> bool {
        let BallState { velocity, spin, .. } = ball;
        let is_still = *velocity == DVec2::ZERO && *roll == DVec2::ZERO && *spin == 0.0;
        let sum = (*velocity + *roll).element_sum() + *spin + radius;
        if is_still || !(radius > 0.0 && sum.is_finite()) {
            return false;
        }
        *spin = (spin.abs() - self.spin_decay * seconds).max(0.0).copysign(*spin);

        // Friction takes 2/7 of the slip from the velocity, and 5/7 from the roll.
        let slip = *velocity + roll.perp() * radius;
        let slip_speed = slip.length();
        let can_remove = 3.5 * self.sliding * seconds;
        if slip_speed > can_remove {
            let removed = slip * (can_remove / slip_speed);
            *velocity -= removed * (2.0 / 7.0);
            *roll += removed.perp() * (5.0 / 7.0 / radius);
            return true;
        }
        *velocity -= slip * (2.0 / 7.0);
        let rolling_time =
            if slip_speed > 0.0 { seconds * (1.0 - slip_speed / can_remove) } else { seconds };
        let speed = velocity.length();
        let slowing = self.rolling * rolling_time;
        *velocity = if speed > slowing { *velocity * (1.0 - slowing / speed) } else { DVec2::ZERO };
        *roll = velocity.perp() / radius;
        true
    }
}
