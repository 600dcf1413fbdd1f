//! A cloud's particles, in a ring of slots from the oldest to the youngest.
//!
//! Nothing is written as a particle ages: its birth and lifespan are compared with one clock.

use bytemuck::{Pod, Zeroable};
use physics_toy_core::particles::Motion;
use std::{collections::VecDeque, ops::Range};

/// The unit of ages is the inverse of this, in seconds. A `u32` of them wraps after 18 hours.
pub(crate) const BEATS_A_SECOND: f64 = 65_536.0;

/// A burst keeps its slots from a later one until it is this old, in beats, so that both are seen.
const BURST_SHOWN_FOR: u64 = BEATS_A_SECOND as u64 / 2;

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
        let start = self.start as usize;
        let capacity = self.capacity as usize;
        let end = start + self.count as usize;
        [start..end.min(capacity), 0..end.saturating_sub(capacity)]
    }

    /// Its last `count` slots, or all.
    pub fn youngest(self, count: u32) -> Self {
        let count = count.min(self.count);
        Self { start: (self.start + self.count - count) % self.capacity.max(1), count, ..self }
    }
}

/// Particles that were born together.
#[derive(Debug)]
struct Brood {
    /// By the cloud's clock.
    born: u64,
    /// By [`Store::flown`].
    #[cfg(feature = "draw")]
    launched: f64,
    lives: Lives,
    /// How many slots it holds. A burst may have taken some of the oldest brood's.
    slots: u32,
    is_burst: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Store {
    pub motions: Vec<Motion>,
    pub traits: Vec<Traits>,
    /// From the oldest living particle to the youngest.
    pub used: Span,
    /// The seconds that its particles have been stepped for, however fast they aged.
    pub flown: f64,
    broods: VecDeque<Brood>,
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

    /// How many slots are free.
    pub fn room(&self) -> u32 {
        self.used.capacity - self.used.count
    }

    /// How many a burst can have: the free ones, and those of the oldest particles.
    pub fn room_for_burst(&self) -> u32 {
        let gives_way =
            |brood: &&Brood| !brood.is_burst || self.clock() - brood.born >= BURST_SHOWN_FOR;
        self.room() + self.broods.iter().take_while(gives_way).map(|brood| brood.slots).sum::<u32>()
    }

    pub fn alive(&self) -> usize {
        let alive_in = |brood: &Brood| {
            let age = self.clock() - brood.born;
            if brood.slots == brood.lives.count {
                return brood.lives.alive_at(age) as usize;
            }
            let slots = Span { count: brood.slots, ..self.used }.ranges();
            let traits = slots.into_iter().flat_map(|range| &self.traits[range]);
            traits.filter(|traits| age < traits.life.into()).count()
        };
        self.broods.iter().map(alive_in).sum()
    }

    /// Adds a brood, in place of the oldest particles if too few slots are free. There must be
    /// that many in all. `spark` gives the motion and tint of each.
    pub fn add(
        &mut self,
        lives: Lives,
        is_burst: bool,
        mut spark: impl FnMut(u32) -> (Motion, [u8; 4]),
    ) {
        self.free_oldest(lives.count.saturating_sub(self.room()));
        let born = self.clock();
        self.used.count += lives.count;
        self.broods.push_back(Brood {
            born,
            #[cfg(feature = "draw")]
            launched: self.flown,
            lives,
            slots: lives.count,
            is_burst,
        });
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
        while let Some(oldest) = self.broods.front()
            && oldest.lives.alive_at(self.clock() - oldest.born) == 0
        {
            self.free_oldest(oldest.slots);
        }
    }

    fn free_oldest(&mut self, mut count: u32) {
        self.used = self.used.youngest(self.used.count - count);
        while let Some(brood) = self.broods.pop_front_if(|brood| brood.slots <= count) {
            count -= brood.slots;
        }
        if let Some(oldest) = self.broods.front_mut() {
            oldest.slots -= count;
        }
    }

    /// Visits the motions of each brood, with the value that [`Self::flown`] had at its birth.
    #[cfg(feature = "draw")]
    pub fn for_each_brood(&mut self, mut visit: impl FnMut(&mut [Motion], f64)) {
        let mut rest = self.used;
        for brood in &self.broods {
            for range in (Span { count: brood.slots, ..rest }).ranges() {
                visit(&mut self.motions[range], brood.launched);
            }
            rest = rest.youngest(rest.count - brood.slots);
        }
    }
}
