//! Where a substep falls in its tick.

/// Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub tick: f64,
    pub substep: f64,
    /// Counting this one.
    pub substeps_left: u32,
}

impl Timing {
    /// From the start of this substep to the end of the tick.
    pub fn tick_left(&self) -> f64 {
        self.substep * f64::from(self.substeps_left)
    }
}
