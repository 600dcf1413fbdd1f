//! Which things can meet.

/// Sets of up to 32 layers, one to a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    /// The layers that it is on.
    pub member: u32,
    /// The layers that it meets.
    pub mask: u32,
}

impl Default for Layers {
    /// On the first layer, and meeting all.
    fn default() -> Self {
        Self { member: 1, mask: u32::MAX }
    }
}

impl Layers {
    /// Whether each is on a layer that the other meets.
    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self.member & other.mask != 0) & (other.member & self.mask != 0)
    }
}
