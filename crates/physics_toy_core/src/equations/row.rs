//! One equation between two bodies.

use crate::{
    bodies::Body,
    common::{larger, smaller},
};
use glam::DVec2;

/// The index of the mover that nothing moves.
pub(crate) const WORLD: u32 = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mover {
    pub velocity: DVec2,
    pub spin: f64,
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
}

impl Mover {
    /// `rim_response` is the body's m·r² over its moment of inertia.
    #[inline(always)]
    pub fn of(body: &Body, rim_response: f64) -> Self {
        let inverse_mass = body.motion.inverse_mass;
        let inverse_inertia = inverse_mass * rim_response / (body.radius * body.radius);
        Self { velocity: body.motion.velocity, spin: body.turning(), inverse_mass, inverse_inertia }
    }

    /// Twice its kinetic energy, if it moved like this.
    pub fn twice_energy(&self, velocity: DVec2, spin: f64) -> f64 {
        let over = |square: f64, inverse: f64| if inverse > 0.0 { square / inverse } else { 0.0 };
        over(velocity.length_squared(), self.inverse_mass) + over(spin * spin, self.inverse_inertia)
    }
}

/// By end: what a unit of its velocity, and of its spin, adds to a row's rate.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Jacobian {
    pub linear: [DVec2; 2],
    pub angular: [f64; 2],
}

impl Jacobian {
    /// How fast the first's point moves past the second's along a unit vector. The arms run from their
    /// centres to those points.
    #[inline(always)]
    pub fn along(way: DVec2, arms: [DVec2; 2]) -> Self {
        Self { linear: [way, -way], angular: [arms[0].perp_dot(way), -arms[1].perp_dot(way)] }
    }

    #[inline(always)]
    pub fn scaled(self, by: f64) -> Self {
        Self { linear: self.linear.map(|way| way * by), angular: self.angular.map(|arm| arm * by) }
    }
}

/// Whether a row's impulse is held at one of its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clamp {
    Free,
    Low,
    High,
}

/// It asks that its rate, plus its softness times its impulse, be its target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub ends: [u32; 2],
    pub jacobian: Jacobian,
    pub target: f64,
    pub softness: f64,
    pub bounds: [f64; 2],
    /// A rate that counts as none.
    pub tolerance: f64,
    /// The movers have already had it.
    pub impulse: f64,
    pub clamp: Clamp,
}

impl Row {
    pub const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

    pub fn new(ends: [u32; 2]) -> Self {
        Self {
            ends,
            jacobian: Jacobian::default(),
            target: 0.0,
            softness: 0.0,
            bounds: Self::UNBOUNDED,
            tolerance: 0.0,
            impulse: 0.0,
            clamp: Clamp::Free,
        }
    }

    #[inline(always)]
    pub fn set_bounds(&mut self, bounds: [f64; 2]) {
        self.bounds = bounds;
        self.clamp = match self.clamp {
            Clamp::Free if bounds[0] == bounds[1] => Clamp::High,
            Clamp::Low if bounds[0] == f64::NEG_INFINITY => Clamp::Free,
            Clamp::High if bounds[1] == f64::INFINITY => Clamp::Free,
            clamp => clamp,
        };
    }

    #[inline(always)]
    pub fn rate(&self, movers: &[Mover]) -> f64 {
        let Jacobian { linear, angular } = &self.jacobian;
        let [a, b] = self.ends.map(|end| &movers[end as usize]);
        linear[0].dot(a.velocity)
            + linear[1].dot(b.velocity)
            + (angular[0] * a.spin + angular[1] * b.spin)
    }

    #[inline(always)]
    pub(super) fn shortfall(&self, movers: &[Mover]) -> f64 {
        self.target - self.rate(movers) - self.softness * self.impulse
    }

    /// What a unit of its own impulse adds to its rate.
    #[inline(always)]
    pub fn response(&self, movers: &[Mover]) -> f64 {
        self.coupling_at([0, 0], self, movers) + self.coupling_at([1, 1], self, movers)
    }

    /// The same, of another row's impulse.
    #[inline(always)]
    pub(super) fn coupling(&self, other: &Self, movers: &[Mover]) -> f64 {
        let shared = [[0, 0], [0, 1], [1, 0], [1, 1]]
            .into_iter()
            .filter(|&[own, others]| self.ends[own] == other.ends[others]);
        shared.map(|ends| self.coupling_at(ends, other, movers)).sum()
    }

    #[inline(always)]
    fn coupling_at(&self, [own, others]: [usize; 2], other: &Self, movers: &[Mover]) -> f64 {
        let mover = &movers[self.ends[own] as usize];
        self.jacobian.linear[own].dot(other.jacobian.linear[others]) * mover.inverse_mass
            + self.jacobian.angular[own] * other.jacobian.angular[others] * mover.inverse_inertia
    }

    /// Gives its movers an impulse, and does not count it.
    #[inline(always)]
    pub fn push(&self, impulse: f64, movers: &mut [Mover]) {
        for end in 0..2 {
            let mover = &mut movers[self.ends[end] as usize];
            mover.velocity += self.jacobian.linear[end] * (impulse * mover.inverse_mass);
            mover.spin += self.jacobian.angular[end] * (impulse * mover.inverse_inertia);
        }
    }

    #[inline(always)]
    pub fn set_impulse(&mut self, impulse: f64, movers: &mut [Mover]) {
        self.push(impulse - self.impulse, movers);
        self.impulse = impulse;
    }

    #[inline(always)]
    pub fn bounded(&self, impulse: f64) -> f64 {
        smaller(larger(impulse, self.bounds[0]), self.bounds[1])
    }

    /// The one that it is held at.
    #[inline(always)]
    pub(super) fn bound(&self) -> Option<f64> {
        match self.clamp {
            Clamp::Free => None,
            Clamp::Low => Some(self.bounds[0]),
            Clamp::High => Some(self.bounds[1]),
        }
    }

    /// Solves it as if it were the only row.
    #[inline(always)]
    pub(super) fn iterate(&mut self, movers: &mut [Mover]) {
        let response = self.response(movers) + self.softness;
        if response > 0.0 {
            let wanted = self.impulse + self.shortfall(movers) / response;
            self.set_impulse(self.bounded(wanted), movers);
            self.clamp = self.clamp_for(wanted);
        }
    }

    #[inline(always)]
    pub fn clamp_for(&self, impulse: f64) -> Clamp {
        if impulse < self.bounds[0] {
            Clamp::Low
        } else if impulse > self.bounds[1] || self.bounds[0] == self.bounds[1] {
            Clamp::High
        } else {
            Clamp::Free
        }
    }

    #[inline(always)]
    pub(super) fn wanted_clamp(&self, movers: &[Mover]) -> Clamp {
        match self.clamp {
            Clamp::Free => self.clamp_for(self.impulse),
            clamp if self.bounds[0] == self.bounds[1] => clamp,
            Clamp::Low if self.shortfall(movers) > self.tolerance => Clamp::Free,
            Clamp::High if self.shortfall(movers) < -self.tolerance => Clamp::Free,
            clamp => clamp,
        }
    }

    #[inline(always)]
    pub(super) fn is_solved(&self, movers: &[Mover]) -> bool {
        match self.bound() {
            None => self.shortfall(movers).abs() <= self.tolerance,
            Some(bound) => self.impulse == bound && self.wanted_clamp(movers) == self.clamp,
        }
    }
}
