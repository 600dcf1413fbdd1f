//! Follows stiff balls through one impact by Hertz's law, F = K·δ^1.5, in the plane or in space.
//!
//! It takes steps of microseconds, in a time of its own. Only the impulses are kept.

use glam::{DVec2, DVec3};
use std::{
    iter::Sum,
    ops::{Add, AddAssign, Div, Mul, Sub, SubAssign},
};

/// A contact lasts while its balls would have closed by this many times its deepest squeeze.
const DURATION: f64 = 2.943;

/// Radians that the stiffest spring turns in a step. A break's speeds are then true to 0.5%.
const STEP_ANGLE: f64 = 0.2;

/// These bound the cost. A larger cluster is taken as rigid.
pub(crate) const MOST_BALLS: usize = 128;
const MOST_STEPS: usize = 4096;

/// Balls that would squeeze by more than this many radii are made that much stiffer.
const DEEPEST: f64 = 0.1;

pub(crate) trait Vector:
    Copy
    + Default
    + Sum
    + AddAssign
    + SubAssign
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
    fn inner(self, other: Self) -> f64;
}

impl Vector for DVec2 {
    #[inline(always)]
    fn inner(self, other: Self) -> f64 {
        self.dot(other)
    }
}

impl Vector for DVec3 {
    #[inline(always)]
    fn inner(self, other: Self) -> f64 {
        self.dot(other)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Particle<V> {
    /// Which ball it is, to the caller.
    pub slot: u32,
    pub position: V,
    pub velocity: V,
    pub inverse_mass: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spring<V> {
    /// Among the particles.
    pub ends: [usize; 2],
    /// The distance at which it begins to push.
    reach: f64,
    stiffness: f64,
    /// What it has given its second end.
    pub impulse: V,
    /// The fastest that it closed.
    pub speed: f64,
    /// The step in which it first pushed.
    pub first_step: usize,
}

impl<V: Vector> Spring<V> {
    pub fn new(ends: [usize; 2], reach: f64, stiffness: f64) -> Self {
        Self { ends, reach, stiffness, impulse: V::default(), speed: 0.0, first_step: usize::MAX }
    }
}

/// How far an impact carries.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    /// The widest gap that it crosses.
    pub gap: f64,
    /// What every stiffness is multiplied by.
    pub hardening: f64,
}

impl Spread {
    /// For a pair with this reduced mass, whose smaller ball has this radius.
    pub fn of(mass: f64, speed: f64, stiffness: f64, radius: f64) -> Self {
        let energy = 0.5 * mass * speed * speed;
        let natural = libm::pow(2.5 * energy / stiffness, 0.4);
        let squeeze = natural.min(DEEPEST * radius);
        Self { gap: DURATION * squeeze, hardening: libm::pow(natural / squeeze, 2.5) }
    }
}

/// That of two balls together.
pub(crate) fn stiffness_of(each: [f64; 2]) -> f64 {
    2.0 / (1.0 / each[0] + 1.0 / each[1])
}

/// Finds each spring's impulse, as if the balls were elastic.
pub(crate) fn follow<V: Vector>(balls: &mut [Particle<V>], springs: &mut [Spring<V>]) {
    let (seconds, patience) = time_scales(balls, springs);
    let mut quiet_for = 0.0;
    let mut changes = [V::default(); MOST_BALLS];
    for step in 0..MOST_STEPS {
        balls.iter_mut().for_each(|ball| ball.position += ball.velocity * seconds);
        quiet_for += seconds;
        // All forces come from the same velocities, so no spring is favoured.
        for spring in &mut *springs {
            let [a, b] = spring.ends.map(|end| &balls[end]);
            let offset = b.position - a.position;
            if offset.inner(offset) >= spring.reach * spring.reach {
                continue;
            }
            let distance = offset.inner(offset).sqrt();
            let normal = offset / distance;
            let squeeze = (spring.reach - distance).max(0.0);
            let closing_speed = normal.inner(a.velocity - b.velocity);
            let impulse = normal * (spring.stiffness * squeeze * squeeze.sqrt() * seconds);
            if distance > 0.0 {
                changes[spring.ends[0]] -= impulse * a.inverse_mass;
                changes[spring.ends[1]] += impulse * b.inverse_mass;
                spring.impulse += impulse;
                spring.speed = spring.speed.max(closing_speed);
                spring.first_step = spring.first_step.min(step);
                quiet_for = 0.0;
            }
        }
        for (ball, change) in balls.iter_mut().zip(&mut changes) {
            ball.velocity += std::mem::take(change);
        }
        if quiet_for > patience {
            break;
        }
    }
}

/// The length of a step, and how long the cluster must be quiet for the impact to be over.
fn time_scales<V: Vector>(balls: &[Particle<V>], springs: &[Spring<V>]) -> (f64, f64) {
    let mass: f64 = balls.iter().map(|ball| 1.0 / ball.inverse_mass).sum();
    let drift = balls.iter().map(|ball| ball.velocity / ball.inverse_mass).sum::<V>() / mass;
    let energy_of = |ball: &Particle<V>| {
        let own = ball.velocity - drift;
        0.5 * own.inner(own) / ball.inverse_mass
    };
    let energy: f64 = balls.iter().map(energy_of).sum();
    let rate_squared = |spring: &Spring<V>| {
        let squeeze = libm::pow(2.5 * energy / spring.stiffness, 0.4);
        let inverse_mass: f64 = spring.ends.iter().map(|&end| balls[end].inverse_mass).sum();
        1.5 * spring.stiffness * squeeze.sqrt() * inverse_mass
    };
    let period = 1.0 / springs.iter().map(rate_squared).fold(0.0, f64::max).sqrt();
    (STEP_ANGLE * period, 4.0 * period)
}
