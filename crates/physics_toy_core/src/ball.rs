//! The balls that a step moves.

use crate::{Forces, Surface};
use glam::DVec2;
use std::f64::consts::PI;

/// Names a ball or a wall from one step to the next. No two of either kind may share one.
pub type Id = u64;

/// A solid sphere that moves in the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    /// Balls are handed to the solver in rising order of this.
    pub id: Id,
    /// The centre.
    pub position: DVec2,
    /// Lengths a second.
    pub velocity: DVec2,
    /// Radians a second, anticlockwise.
    pub spin: f64,
    /// Above zero.
    pub radius: f64,
    /// Above zero.
    pub mass: f64,
    /// How it bounces and grips.
    pub surface: Surface,
    /// What acts on it during the step.
    pub forces: Forces,
    /// Whether it collides with other solid balls. Walls stop every ball.
    pub solid: bool,
}

/// Why a ball or a wall cannot be simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The named quantity is NaN or infinite.
    #[error("its {0} must be finite")]
    NotFinite(&'static str),
    /// The named quantity is zero, negative, NaN or infinite.
    #[error("its {0} must be finite and above zero")]
    NotPositive(&'static str),
    /// The named quantity is negative, NaN or infinite.
    #[error("its {0} must be finite and not negative")]
    Negative(&'static str),
    /// The named quantity is outside `0..=1`.
    #[error("its {0} must be from 0 to 1")]
    NotAFraction(&'static str),
}

impl Fault {
    pub(crate) fn unless(self, sound: bool) -> Result<(), Fault> {
        if sound { Ok(()) } else { Err(self) }
    }
}

impl Ball {
    /// A still, solid, elastic ball whose mass is its area.
    pub fn new(id: Id, position: DVec2, radius: f64) -> Self {
        Self {
            id,
            position,
            velocity: DVec2::ZERO,
            spin: 0.0,
            radius,
            mass: PI * radius * radius,
            surface: Surface::default(),
            forces: Forces::default(),
            solid: true,
        }
    }

    /// Says what, if anything, makes this ball unfit for [`Solver::step`](crate::Solver::step).
    #[inline]
    pub fn check(&self) -> Result<(), Fault> {
        let positive = |value: f64| value > 0.0 && value.is_finite();
        Fault::NotPositive("radius").unless(positive(self.radius))?;
        Fault::NotPositive("mass").unless(positive(self.mass))?;
        Fault::NotFinite("position").unless(self.position.is_finite())?;
        Fault::NotFinite("velocity").unless(self.velocity.is_finite())?;
        Fault::NotFinite("spin").unless(self.spin.is_finite())?;
        self.surface.check()?;
        self.forces.check()
    }
}
