//! The stiff, heavily damped spring that each resting contact is.

use crate::common::{Level, Substep};
use std::f64::consts::TAU;

/// Eight substeps are enough for a pile of like balls fifty deep, in a typical game.
pub(crate) const RESTING_LEVEL: Level = 3;

/// A calm pile takes four substeps, with the springs of eight, so it lies just as it did.
pub(crate) const CALM_LEVEL: Level = RESTING_LEVEL - 1;

/// A calm pile of blocks that has all but stopped takes two, with the same springs again.
pub(crate) const STILL_LEVEL: Level = CALM_LEVEL - 1;

#[inline(always)]
pub(crate) fn is_calm(level: Level) -> bool {
    matches!(level, STILL_LEVEL | CALM_LEVEL)
}

/// Radians that a spring turns in a substep: a quarter cycle. Stiffer springs jitter.
const SPRING_ANGLE: f64 = TAU / 4.0;

/// Less makes piles ring; more makes overlap slow to go.
const DAMPING_RATIO: f64 = 10.0;

/// A still pile has no overlap left to lose. With less than 100, it starts to tremble in two substeps.
const STILL_DAMPING_RATIO: f64 = 400.0;

/// A calm pile's contacts overshoot each correction by this factor, so that a load spreads as far in
/// four substeps as it would in eight. Below 1.4 a tall column sways ever more; at 1.6 it rings.
const OVER_RELAXATION: f64 = 1.5;

/// One pass leaves a pile ringing if it is under great loads, or is calm and smooth. There, a slow
/// ball loses this share of each change in its velocity, as in Cundall's local damping. That leaves
/// rest and steady motion alone.
const STIFF_DAMPING: f64 = 0.7;
const CALM_DAMPING: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spring {
    /// The share of its overlap that it tries to remove in a substep.
    pub recovery: f64,
    /// The share of its force that it gives up in a substep.
    pub yielded: f64,
    pub over_relaxation: f64,
}

impl Spring {
    #[inline(always)]
    pub fn at(level: Level) -> Self {
        match level {
            CALM_LEVEL => Self::new(2.0 * SPRING_ANGLE, DAMPING_RATIO, OVER_RELAXATION),
            _ => Self::new(SPRING_ANGLE, DAMPING_RATIO, 1.0),
        }
    }

    /// Balls are at the still level only in a great crowd, where they keep the usual springs.
    #[inline(always)]
    pub fn of_manifolds(level: Level) -> Self {
        match level {
            STILL_LEVEL => Self::new(4.0 * SPRING_ANGLE, STILL_DAMPING_RATIO, OVER_RELAXATION),
            _ => Self::at(level),
        }
    }

    #[inline(always)]
    fn new(angle: f64, damping_ratio: f64, over_relaxation: f64) -> Self {
        Self {
            recovery: angle / (2.0 * damping_ratio + angle),
            yielded: 1.0 / (1.0 + angle * (2.0 * damping_ratio + angle)),
            over_relaxation,
        }
    }

    #[inline(always)]
    pub fn local_damping(level: Level, is_block: bool) -> Option<f64> {
        match level {
            STILL_LEVEL if is_block => Some(STIFF_DAMPING),
            CALM_LEVEL => Some(if is_block { STIFF_DAMPING } else { CALM_DAMPING }),
            _ => (level > RESTING_LEVEL).then_some(STIFF_DAMPING),
        }
    }

    /// How far one gives, for each unit of force over its pair's mass.
    #[inline(always)]
    pub fn compliance(level: Level, tick: f64) -> f64 {
        let level = if level == CALM_LEVEL { RESTING_LEVEL } else { level };
        let seconds = Substep::nth(0, level, tick).length / SPRING_ANGLE;
        seconds * seconds
    }
}
