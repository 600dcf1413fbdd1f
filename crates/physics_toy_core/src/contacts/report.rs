//! What happened in a step.

use crate::common::{Id, spare};
use glam::DVec2;

/// One collision, resolved at its exact time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// Two balls in rising order, or a ball and then a wall.
    pub ids: [Id; 2],
    /// Whether the second is a wall.
    pub with_wall: bool,
    /// Where they touched.
    pub point: DVec2,
    /// A unit vector from the first to the second.
    pub normal: DVec2,
    /// How fast they were closing along the normal.
    pub speed: f64,
    /// The momentum passed along the normal.
    pub impulse: f64,
    /// Their velocities just before.
    pub before: [DVec2; 2],
    /// Their velocities just after.
    pub after: [DVec2; 2],
}

/// A joint that has broken.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakage {
    /// The joint, and its first body.
    pub ids: [Id; 2],
    /// The force that was too much for it.
    pub force: f64,
}

/// What the last step did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// In order of time. Resting contacts make none.
    pub impacts: Vec<Impact>,
    /// Pairs that touched, however slowly, and did not in the step before, ordered as in an impact.
    /// All parts of a [whole](Id::whole) count as one.
    pub started: Vec<[Id; 2]>,
    /// Pairs that touched in the step before and no longer do, or no longer exist.
    pub ended: Vec<[Id; 2]>,
    /// Each sensor and a ball that came into it, if only for an instant.
    pub entered: Vec<[Id; 2]>,
    /// Each sensor and a ball that is no longer in it, or no longer exists.
    pub exited: Vec<[Id; 2]>,
    /// Each ball that a moving wall pressed against another with no way out, and that wall.
    pub crushed: Vec<[Id; 2]>,
    /// The joints that broke, in order of serial.
    pub broken: Vec<Breakage>,
    /// Resting contacts in the last substep.
    pub resting: usize,
    /// Balls that were awake in it.
    pub stepped: usize,
    /// Balls that it left asleep.
    pub asleep: usize,
    /// The most substeps that any island took.
    pub substeps: u32,
    /// How often a ball was held still because it ran out of events or was wedged.
    pub held: usize,
    /// Balls that shared their place or their path with so many that some of their pairs were left out.
    pub crowded: usize,
}

impl Report {
    pub(crate) fn clear(&mut self) {
        spare::release(&mut self.impacts);
        spare::release(&mut self.started);
        spare::release(&mut self.ended);
        self.impacts.clear();
        self.started.clear();
        self.ended.clear();
        self.entered.clear();
        self.exited.clear();
        self.crushed.clear();
        self.broken.clear();
        self.held = 0;
        self.crowded = 0;
        self.substeps = 1;
    }
}
