//! The substeps of a tick. Islands take different numbers of them, on one timeline.

/// A ball at level n takes 2ⁿ substeps in a tick.
pub(crate) type Level = u8;

/// How many levels there are. The top one bounds the cost of a tick; past it, loads show as overlap.
pub(crate) const LEVELS: usize = 6;

/// One substep. Times are in seconds from the start of the tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Substep {
    pub start: f64,
    pub end: f64,
    pub length: f64,
    /// The length of the whole tick.
    pub tick: f64,
    pub level: Level,
}

impl Substep {
    pub fn whole(tick: f64) -> Self {
        Self::nth(0, 0, tick)
    }

    pub fn nth(index: u32, level: Level, tick: f64) -> Self {
        let length = tick / f64::from(1_u32 << level);
        let start = f64::from(index) * length;
        Self { start, end: f64::from(index + 1) * length, length, tick, level }
    }
}

/// The present substep of each level.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timeline(pub [Substep; LEVELS]);

impl std::ops::Index<Level> for Timeline {
    type Output = Substep;

    #[inline(always)]
    fn index(&self, level: Level) -> &Substep {
        &self.0[usize::from(level)]
    }
}
