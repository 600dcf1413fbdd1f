//! A cloud's particles, in a ring of slots from the oldest to the youngest.
//!
//! Nothing is written as a particle ages: its birth and lifespan are compared with one clock.

use bytemuck::{Pod, Zeroable};
use physics_toy_core::particles::Motion;
use std::{collections::VecDeque, ops::Range};

/// The unit of ages is the inverse of this, in seconds. A `u32` of them wraps after 18 hours.
pub(crate) const BEATS_A_SECOND: f64 = 65_536.0;

/// What never changes about a particle.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Traits {
    /// In beats.
    pub born: u32,
    pub life: u32,
    /// A linear colour, and then its nearness.
    pub tint: [u8; 4],
}

/// The lifespans of particles that were born together, in beats. They are evenly spread, so the
/// living can be counted without looking at them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lives {
    pub count: u32,
    pub longest: u32,
    pub spread: u32,
    /// Below `spread`. It keeps the first from always having the longest.
    pub offset: u32,
}

impl Lives {
    pub fn of(&self, index: u32) -> u32 {
        // A prime above any count deals the ranks out, so that neighbours do not die together.
        const SHUFFLE: u64 = 2_654_435_761;
        let count = u64::from(self.count);
        let rank = u64::from(index) * SHUFFLE % count;
        self.longest - ((u64::from(self.spread) * rank + u64::from(self.offset)) / count) as u32
    }

    fn alive_at(&self, age: u64) -> u64 {
        let count = u64::from(self.count);
        let left = (u64::from(self.longest).saturating_sub(age) * count)
            .saturating_sub(self.offset.into());
        if self.spread == 0 { left } else { left.div_ceil(self.spread.into()) }.min(count)
    }
}

/// Slots in order round the ring.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub count: u32,
    pub capacity: u32,
}

impl Span {
    /// Up to the end of the buffers, and then from their start.
    pub fn ranges(self) -> [Range<usize>; 2] {
        let (start, capacity) = (self.start as usize, self.capacity as usize);
        let end = start + self.count as usize;
        [start..end.min(capacity), 0..end.saturating_sub(capacity)]
    }

    /// Its last `count` slots, or all.
    pub fn youngest(self, count: u32) -> Self {
        let count = count.min(self.count);
        Self { start: (self.start + self.count - count) % self.capacity.max(1), count, ..self }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Store {
    pub motions: Vec<Motion>,
    pub traits: Vec<Traits>,
    /// From the oldest living particle to the youngest.
    pub used: Span,
    /// When each brood in those slots was born.
    broods: VecDeque<(u64, Lives)>,
    seconds: f64,
}

impl Store {
    pub fn with_capacity(capacity: u32) -> Self {
        Self {
            motions: bytemuck::zeroed_vec(capacity as usize),
            traits: bytemuck::zeroed_vec(capacity as usize),
            used: Span { capacity, ..Span::default() },
            ..Self::default()
        }
    }

    pub fn clock(&self) -> u64 {
        (self.seconds * BEATS_A_SECOND) as u64
    }

    pub fn room(&self) -> u32 {
        self.used.capacity - self.used.count
    }

    pub fn alive(&self) -> usize {
        self.broods.iter().map(|(born, lives)| lives.alive_at(self.clock() - born) as usize).sum()
    }

    /// There must be room. `spark` gives the motion and tint of each.
    pub fn add(&mut self, lives: Lives, mut spark: impl FnMut(u32) -> (Motion, [u8; 4])) {
        let born = self.clock();
        self.used.count += lives.count;
        self.broods.push_back((born, lives));
        for (index, slot) in
            (0..).zip(self.used.youngest(lives.count).ranges().into_iter().flatten())
        {
            let (motion, tint) = spark(index);
            self.motions[slot] = motion;
            self.traits[slot] = Traits { born: born as u32, life: lives.of(index), tint };
        }
    }

    /// Frees the slots of the oldest broods, as all of each die.
    pub fn age(&mut self, seconds: f64) {
        self.seconds += seconds;
        let now = self.clock();
        while let Some((_, lives)) =
            self.broods.pop_front_if(|(born, it)| it.alive_at(now - *born) == 0)
        {
            self.used = self.used.youngest(self.used.count - lives.count);
        }
    }
}
