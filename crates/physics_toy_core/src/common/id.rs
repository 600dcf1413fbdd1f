//! The names of balls and walls.

/// Names a ball or a wall from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Id {
    /// Fixes the order in which things are resolved. No two balls share one, nor two walls.
    pub serial: u64,
    /// For the caller's own use. It comes back in reports, and never affects a result.
    pub owner: u64,
}

impl Id {
    /// Walls are parts of one whole if their serials are the same when divided by this.
    pub const PARTS: u64 = 1 << 20;

    /// The id of the whole that this wall is a part of.
    pub fn whole(self) -> Self {
        Self { serial: self.serial & !(Self::PARTS - 1), ..self }
    }
}
