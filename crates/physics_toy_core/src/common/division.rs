//! Divides the slots into ranges, one for each thread.
//!
//! A cache line that passes from one core to another costs as much as solving ten contacts. So all
//! that belongs to a ball is filed by its part, and a thread keeps to the same part in every pass.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Division {
    pub parts: usize,
    /// Of each but the last, which has all the rest.
    pub size: u32,
}

impl Default for Division {
    fn default() -> Self {
        Self { parts: 1, size: u32::MAX }
    }
}

impl Division {
    #[inline(always)]
    pub fn part_of(self, slot: u32) -> usize {
        ((slot / self.size) as usize).min(self.parts - 1)
    }

    pub fn first(self, part: usize) -> u32 {
        part as u32 * self.size
    }

    /// Each part's first slot, and its items.
    #[inline(always)]
    pub fn split<T>(self, mut by_slot: &mut [T]) -> impl Iterator<Item = (u32, &mut [T])> {
        (0..self.parts).map(move |part| {
            let size = if part + 1 == self.parts { usize::MAX } else { self.size as usize };
            let items = by_slot.split_off_mut(..size.min(by_slot.len())).unwrap_or_default();
            (self.first(part), items)
        })
    }
}
