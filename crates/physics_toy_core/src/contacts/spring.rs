//! The stiff, heavily damped spring that each resting contact is.

use crate::common::{Level, Substep};
use std::f64::consts::TAU;

/// Eight substeps are enough for a pile of like balls fifty deep, in a typical game.
pub(crate) const RESTING_LEVEL: Level = 3;

/// A calm pile takes four substeps, with the springs of eight, so it lies just as it did.
pub(crate) const CALM_LEVEL: Level = RESTING_LEVEL - 1;

/// Radians that a spring turns in a substep: a quarter cycle. Stiffer springs jitter.
const SPRING_ANGLE: f64 = TAU / 4.0;

/// Less makes piles ring; more makes overlap slow to go.
const DAMPING_RATIO: f64 = 10.0;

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
        let is_calm = level == CALM_LEVEL;
        let angle = if is_calm { 2.0 * SPRING_ANGLE } else { SPRING_ANGLE };
        Self {
            recovery: angle / (2.0 * DAMPING_RATIO + angle),
            yielded: 1.0 / (1.0 + angle * (2.0 * DAMPING_RATIO + angle)),
            over_relaxation: if is_calm { OVER_RELAXATION } else { 1.0 },
        }
    }

    #[inline(always)]
    pub fn local_damping(level: Level, is_block: bool) -> Option<f64> {
        match level {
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
