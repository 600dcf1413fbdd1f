//! Free flight under a steady acceleration and drag, in closed form.

use crate::common::Fault;
use glam::DVec2;

/// What acts on a ball: dv/dt = `acceleration` − (k + c·|v|)·v.
///
/// Drag is kept as coefficients, not as a vector, so that it turns with a ball that bounces in
/// mid-step and can never reverse one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forces {
    /// Lengths a second squared.
    pub acceleration: DVec2,
    /// k, per second.
    pub linear_drag: f32,
    /// c, per length.
    pub quadratic_drag: f32,
}

impl Forces {
    pub(crate) fn check(&self) -> Result<(), Fault> {
        let usable = |drag: f32| (0.0..f32::INFINITY).contains(&drag);
        Fault::NotFinite("acceleration").unless(self.acceleration.is_finite())?;
        Fault::Negative("drag").unless(usable(self.linear_drag) && usable(self.quadratic_drag))
    }

    #[inline(always)]
    pub(crate) fn velocity_after(&self, velocity: DVec2, seconds: f64) -> DVec2 {
        if !self.has_drag() {
            return velocity + self.acceleration * seconds;
        }
        let (kept, gain) = self.effect(velocity, seconds);
        velocity * kept + gain
    }

    /// The share of a ball's velocity that is left after `seconds`, and what is added to that.
    #[inline(always)]
    pub(crate) fn effect(&self, velocity: DVec2, seconds: f64) -> (f64, DVec2) {
        if !self.has_drag() {
            return (1.0, self.acceleration * seconds);
        }
        let Decay { kept, mean, .. } = Decay::of(self.decay(velocity, seconds));
        (kept, self.acceleration * (seconds * mean))
    }

    /// The steady velocity that ends the `remaining` seconds of a substep where true flight would.
    ///
    /// After `elapsed` seconds on a chord a ball is slightly off its parabola. The new chord makes
    /// that up, which is what keeps a bounce's energy exact.
    #[inline(always)]
    pub(crate) fn chord(&self, velocity: DVec2, elapsed: f64, remaining: f64) -> DVec2 {
        let pull = self.acceleration * (remaining - elapsed);
        if !self.has_drag() {
            return velocity + pull * 0.5;
        }
        let Decay { mean, pulled, .. } = Decay::of(self.decay(velocity, remaining));
        velocity * mean + pull * pulled
    }

    #[inline(always)]
    fn has_drag(&self) -> bool {
        self.linear_drag + self.quadratic_drag > 0.0
    }

    /// Drag's rate times `seconds`, with quadratic drag taken as linear over that time.
    #[inline(always)]
    fn decay(&self, velocity: DVec2, seconds: f64) -> f64 {
        let linear = f64::from(self.linear_drag) * seconds;
        if self.quadratic_drag == 0.0 {
            return linear;
        }
        self.decay_with_quadratic(velocity, seconds, linear)
    }

    #[inline(never)]
    fn decay_with_quadratic(&self, velocity: DVec2, seconds: f64, linear: f64) -> f64 {
        let per_speed = f64::from(self.quadratic_drag) * seconds;
        let pushed = (velocity + self.acceleration * (0.5 * seconds)).length();
        // Both err low: the first is exact at terminal velocity, the second with no acceleration.
        let falling = per_speed * pushed / (1.0 + 0.5 * (linear + per_speed * velocity.length()));
        let coasting = libm::log1p(per_speed * pushed / (1.0 + 0.5 * linear));
        linear + falling.max(coasting)
    }
}

/// What exp(−x) comes to, as x runs from 0 to some decay.
struct Decay {
    /// At the end.
    kept: f64,
    mean: f64,
    /// (1 − mean) over the decay: the share of a·t² that a steady acceleration moves a ball.
    pulled: f64,
}

impl Decay {
    /// Below this the quotients would cancel to noise, and a short series is exact and quicker.
    const SMALL: f64 = 1.0 / 16.0;

    #[inline(always)]
    fn of(decay: f64) -> Self {
        if decay < Self::SMALL {
            const FACTORIALS: [f64; 9] =
                [3628800.0, 362880.0, 40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0];
            let pulled =
                FACTORIALS.iter().fold(0.0, |sum, factorial| 1.0 / factorial - decay * sum);
            let mean = 1.0 - decay * pulled;
            return Self { kept: 1.0 - decay * mean, mean, pulled };
        }
        let mean = -libm::expm1(-decay) / decay;
        Self { kept: libm::exp(-decay), mean, pulled: (1.0 - mean) / decay }
    }
}
