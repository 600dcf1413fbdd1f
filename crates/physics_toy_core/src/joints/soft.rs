//! Moves an assembly that is too large to solve directly, with each joint as a stiff, damped spring.
//! The joints are solved one at a time, in short steps, as resting contacts are.

use super::{
    assembly::{Assembly, Bond},
    laws::Law,
    rattle::Scratch,
};
use crate::equations::{Mover, Row};

/// The fewest steps in a tick, and the most.
const FEWEST_STEPS: f64 = 8.0;
const MOST_STEPS: f64 = 16.0;
/// A net that is all rods takes this many.
const STEPS_IN_LINES: f64 = 4.0;
/// Radians that the quickest sideways swing of any body may take in a step.
const STEP_ANGLE: f64 = 1.0;
/// A joint that is far out is mended at no more than this many of its sizes in a tick.
const MENDING_SPEED: f64 = 0.25;

/// The spring that stands for a rigid joint. It does not depend on the step, or a net that is stretched
/// would be flung when its island took more substeps.
#[derive(Clone, Copy)]
pub(super) struct Springiness {
    /// Radians that it turns in a tick.
    angle: f64,
    damping_ratio: f64,
}

impl Springiness {
    /// Stiffer ones make a net ring.
    const ALONE: Self = Self { angle: 20.0, damping_ratio: 4.0 };
    pub const IN_LINE: Self = Self { angle: 42.0, damping_ratio: 50.0 };
}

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
    /// `response` is what a unit of its impulse adds to its rate, and `scale` its size.
    #[inline(always)]
    pub fn rigid(
        spring: Springiness,
        (response, scale): (f64, f64),
        seconds: f64,
        tick: f64,
    ) -> Self {
        let angle = spring.angle * seconds / tick;
        let resistance = 2.0 * spring.damping_ratio + angle;
        Self {
            recovery_rate: -angle / (resistance * seconds),
            greatest_speed: MENDING_SPEED * scale / tick,
            speed: 0.0,
            softness: response / (angle * resistance),
            bounds: Row::UNBOUNDED,
            relaxes: true,
        }
    }

    #[inline(always)]
    pub fn of(bond: &Bond, response: f64, seconds: f64, tick: f64) -> Self {
        let stiff = Self::rigid(Springiness::ALONE, (response, bond.scale), seconds, tick);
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
        let swing = if self.is_net {
            self.string_net();
            scratch.stiffness.clear();
            scratch.stiffness.extend(self.net.tensions.iter().map(|knot| [knot.stiffness, 0.0]));
            self.swing_under(&scratch.stiffness)
        } else {
            self.quickest_swing(false, scratch)
        };
        let in_a_tick = if self.is_net && self.net.is_all_rods() {
            STEPS_IN_LINES
        } else {
            (swing * tick / STEP_ANGLE).clamp(FEWEST_STEPS, MOST_STEPS)
        };
        let steps = (in_a_tick * seconds / tick - 1e-6).ceil().max(1.0);
        let seconds = seconds / steps;
        // Springs that stiffened with raised masses would raise them further, without end.
        scratch.unraised.clone_from(&self.system.movers);
        if swing * seconds > STEP_ANGLE {
            self.raise_masses(STEP_ANGLE / seconds, scratch);
        }
        if self.is_net {
            self.move_as_net(steps as u32, (seconds, tick), scratch);
        } else {
            (0..steps as u32).for_each(|_| self.soft_step(seconds, tick, &scratch.unraised));
        }
    }

    fn soft_step(&mut self, seconds: f64, tick: f64, unraised: &[Mover]) {
        self.linearise();
        let Self { members, poses, links, bonds, system, .. } = self;
        for (mover, member) in system.movers.iter_mut().zip(&*members) {
            mover.velocity += member.external.linear * (member.shares[0] * seconds);
            mover.spin += member.external.angular * (member.shares[1] * seconds);
        }
        for (row, bond) in system.rows.iter_mut().zip(&*bonds) {
            let demand = Demand::of(bond, row.response(unraised), seconds, tick);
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
