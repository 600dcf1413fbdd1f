//! Free flight under a steady acceleration and drag, in closed form.

use crate::Fault;
use glam::DVec2;

/// What acts on a ball for one step: dv/dt = `acceleration` − (k + c·|v|)·v.
///
/// Drag is kept as coefficients, not as a vector, so that it turns with a ball that bounces in
/// mid-step and can never reverse one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forces {
    /// Lengths a second squared.
    pub acceleration: DVec2,
    /// k, per second.
    pub linear_drag: f64,
    /// c, per length.
    pub quadratic_drag: f64,
}

impl Forces {
    pub(crate) fn check(&self) -> Result<(), Fault> {
        let usable = |drag: f64| (0.0..f64::INFINITY).contains(&drag);
        Fault::NotFinite("acceleration").unless(self.acceleration.is_finite())?;
        Fault::Negative("drag").unless(usable(self.linear_drag) && usable(self.quadratic_drag))
    }

    #[inline]
    pub(crate) fn velocity_after(&self, velocity: DVec2, seconds: f64) -> DVec2 {
        if !self.has_drag() {
            return velocity + self.acceleration * seconds;
        }
        let (kept, gain) = self.effect(velocity, seconds);
        velocity * kept + gain
    }

    /// The share of a ball's velocity that is left after `seconds`, and what is added to that.
    #[inline]
    pub(crate) fn effect(&self, velocity: DVec2, seconds: f64) -> (f64, DVec2) {
        if !self.has_drag() {
            return (1.0, self.acceleration * seconds);
        }
        let decay = self.decay(velocity, seconds);
        (libm::exp(-decay), self.acceleration * (seconds * mean_of_decay(decay)))
    }

    /// The steady velocity that ends the `remaining` seconds of a substep where true flight would.
    ///
    /// After `elapsed` seconds on a chord a ball is slightly off its parabola. The new chord makes
    /// that up, which is what keeps a bounce's energy exact.
    #[inline]
    pub(crate) fn chord(&self, velocity: DVec2, elapsed: f64, remaining: f64) -> DVec2 {
        let pull = self.acceleration * (remaining - elapsed);
        if !self.has_drag() {
            return velocity + pull * 0.5;
        }
        let decay = self.decay(velocity, remaining);
        let kept = mean_of_decay(decay);
        // The series takes over where the quotient would cancel to noise.
        let pulled = if decay < 1e-5 { 0.5 - decay / 6.0 } else { (1.0 - kept) / decay };
        velocity * kept + pull * pulled
    }

    fn has_drag(&self) -> bool {
        self.linear_drag != 0.0 || self.quadratic_drag != 0.0
    }

    /// Drag's rate times `seconds`, with quadratic drag taken as linear over that time.
    fn decay(&self, velocity: DVec2, seconds: f64) -> f64 {
        let linear = self.linear_drag * seconds;
        if self.quadratic_drag == 0.0 {
            return linear;
        }
        let per_speed = self.quadratic_drag * seconds;
        let pushed = (velocity + self.acceleration * (0.5 * seconds)).length();
        // Both err low: the first is exact at terminal velocity, the second with no acceleration.
        let falling = per_speed * pushed / (1.0 + 0.5 * (linear + per_speed * velocity.length()));
        let coasting = libm::log1p(per_speed * pushed / (1.0 + 0.5 * linear));
        linear + falling.max(coasting)
    }
}

/// The mean of exp(−x) from 0 to `decay`.
fn mean_of_decay(decay: f64) -> f64 {
    if decay == 0.0 { 1.0 } else { -libm::expm1(-decay) / decay }
}
