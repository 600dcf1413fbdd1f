//! Moves an assembly that is too large to solve directly, with each joint as a stiff, damped spring.
//! The joints are solved one at a time, in short steps, as resting contacts are.

use super::{
    assembly::{Assembly, Bond},
    laws::Law,
    rattle::Scratch,
};
use crate::equations::Row;

/// The fewest steps in a tick, and the most.
const FEWEST_STEPS: f64 = 8.0;
const MOST_STEPS: f64 = 16.0;

/// Radians that the quickest sideways swing of any body may take in a step.
const STEP_ANGLE: f64 = 1.0;

/// Radians that a joint's own spring turns in a step, and its damping ratio. A stiffer one makes a net ring.
const SPRING_ANGLE: f64 = 2.5;
const DAMPING_RATIO: f64 = 4.0;

/// A joint that is far out is mended at no more than this many of its sizes in a tick.
const MENDING_SPEED: f64 = 0.25;

/// What an equation asks of a step, apart from its error.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    /// Its target is its error times this, up to the greatest speed, plus a motor's speed.
    pub recovery_rate: f64,
    pub greatest_speed: f64,
    pub speed: f64,
    pub softness: f64,
    pub bounds: [f64; 2],
    /// Whether it is solved again as if rigid, once the bodies have moved.
    pub relaxes: bool,
}

impl Demand {
    /// `response` is what a unit of its impulse adds to its rate.
    #[inline(always)]
    pub fn of(bond: &Bond, response: f64, seconds: f64, tick: f64) -> Self {
        let (angle, ratio) =
            (crate::common::knob(4, SPRING_ANGLE), crate::common::knob(5, DAMPING_RATIO));
        let stiff = Self {
            recovery_rate: -angle / ((2.0 * ratio + angle) * seconds),
            greatest_speed: MENDING_SPEED * bond.scale / tick,
            speed: 0.0,
            softness: response / (angle * (2.0 * ratio + angle)),
            bounds: Row::UNBOUNDED,
            relaxes: true,
        };
        match bond.law {
            None => Self::default(),
            Some(Law::Hard) => stiff,
            Some(Law::Stop) => Self { bounds: [f64::NEG_INFINITY, 0.0], ..stiff },
            Some(Law::Motor(motor)) => {
                let most = motor.strength * seconds;
                Self { speed: motor.speed, bounds: [-most, most], ..Self::default() }
            }
            Some(Law::Spring { stiffness, damping }) => match damping + stiffness * seconds {
                0.0 => Self::default(),
                resistance if 1.0 / (resistance * seconds) < stiff.softness => stiff,
                resistance => Self {
                    recovery_rate: -stiffness / resistance,
                    greatest_speed: f64::INFINITY,
                    softness: 1.0 / (resistance * seconds),
                    relaxes: false,
                    ..stiff
                },
            },
        }
    }

    /// Its target and its softness, with this error.
    #[inline(always)]
    pub fn at(&self, error: f64, seconds: f64) -> (f64, f64) {
        if self.is_slack(error) {
            return (-error / seconds, 0.0);
        }
        let mending =
            (self.recovery_rate * error).max(-self.greatest_speed).min(self.greatest_speed);
        (self.speed + mending, self.softness)
    }

    #[inline(always)]
    pub fn is_slack(&self, error: f64) -> bool {
        self.relaxes & (self.bounds[1] == 0.0) & (error < 0.0)
    }
}

impl Assembly {
    /// Moves the poses and the movers on.
    pub fn soften(&mut self, seconds: f64, tick: f64, scratch: &mut Scratch) {
        let swing = self.quickest_swing(false, scratch);
        let in_a_tick = (swing * tick / crate::common::knob(6, STEP_ANGLE))
            .clamp(crate::common::knob(3, FEWEST_STEPS), MOST_STEPS);
        let steps = (in_a_tick * seconds / tick - 1e-6).ceil().max(1.0);
        let seconds = seconds / steps;
        if swing * seconds > STEP_ANGLE {
            self.raise_masses(STEP_ANGLE / seconds, scratch);
        }
        if self.members.iter().any(|member| member.has_arms) || self.has_pulleys {
            (0..steps as u32).for_each(|_| self.soft_step(seconds, tick));
        } else {
            self.move_as_net(steps as u32, seconds, tick, &mut scratch.net);
        }
        self.linearise();
    }

    fn soft_step(&mut self, seconds: f64, tick: f64) {
        self.linearise();
        let Self { members, poses, links, bonds, system, .. } = self;
        for (mover, member) in system.movers.iter_mut().zip(&*members) {
            mover.velocity += member.external.linear * (member.shares[0] * seconds);
            mover.spin += member.external.angular * (member.shares[1] * seconds);
        }
        for (row, bond) in system.rows.iter_mut().zip(&*bonds) {
            let demand = Demand::of(bond, row.response(&system.movers), seconds, tick);
            (row.target, row.softness) = demand.at(bond.error, seconds);
            row.bounds = demand.bounds;
            row.impulse = 0.0;
            row.set_impulse(bond.force * seconds, &mut system.movers);
        }
        system.sweep();
        for ((pose, mover), member) in poses.iter_mut().zip(&system.movers).zip(&*members) {
            *pose = member.moved(pose, mover, seconds);
        }
        for (row, bond) in system.rows.iter_mut().zip(&*bonds) {
            if bond.law == Some(Law::Hard) || bond.law == Some(Law::Stop) && bond.error >= 0.0 {
                row.target = 0.0;
                row.softness = 0.0;
            }
        }
        system.sweep();
        for link in &*links {
            Self::count_impulses(link, bonds, |row| system.rows[row].impulse);
        }
        for (bond, row) in bonds.iter_mut().zip(&system.rows) {
            bond.force = row.impulse / seconds;
        }
    }
}
