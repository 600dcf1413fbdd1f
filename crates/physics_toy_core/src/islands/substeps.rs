//! How many substeps a step takes when something rests.
//!
//! A contact spring's stiffness goes with the square of the substep rate. So deep piles, heavy balls
//! on light ones, and small balls at a low tick rate all need more.

/// Enough for a pile of like balls fifty deep, in a typical game.
const FEWEST: u32 = 8;

/// This bounds the cost of a tick. Past it, loads show as overlap.
const MOST: u32 = 32;

/// The count doubles when a spring gives by more than the first of these, in radii. It halves when
/// that would leave every spring under the second. Each change stirs a pile, so they are far apart.
const TOO_SOFT: f64 = 0.06;
const STIFF_ENOUGH: f64 = 0.024;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Substeps {
    count: u32,
}

impl Default for Substeps {
    fn default() -> Self {
        Self { count: FEWEST }
    }
}

impl Substeps {
    pub fn nearest(substeps: u32) -> Self {
        Self { count: substeps.clamp(FEWEST, MOST).next_power_of_two() }
    }

    pub fn are_fewest(self) -> bool {
        self.count == FEWEST
    }

    pub fn count(self) -> u32 {
        self.count
    }

    /// `worst_give` is how far the most loaded spring would give with one substep, in radii.
    pub fn adapt(&mut self, worst_give: f64, may_soften: bool) -> u32 {
        let give = |substeps: u32| worst_give / f64::from(substeps * substeps);
        if self.count < MOST && give(self.count) > TOO_SOFT {
            self.count *= 2;
        } else if may_soften && self.count > FEWEST && give(self.count / 2) < STIFF_ENOUGH {
            self.count /= 2;
        }
        self.count
    }
}
