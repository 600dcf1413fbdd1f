//! The two things that make a pair.

use crate::bodies::{Bodies, Wall, WallSet};

/// A body, and either a body with a later serial or a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ends {
    pub body: u32,
    pub other: u32,
    pub with_wall: bool,
}

impl Ends {
    #[inline(always)]
    pub fn of_bodies(bodies: &Bodies, slots: [u32; 2]) -> Self {
        let [body, other] = bodies.in_order(slots);
        Self { body, other, with_wall: false }
    }

    /// For bodies whose order does not yet matter.
    #[inline(always)]
    pub fn unordered([body, other]: [u32; 2]) -> Self {
        Self { body, other, with_wall: false }
    }

    #[inline(always)]
    pub fn on_wall([body, other]: [u32; 2]) -> Self {
        Self { body, other, with_wall: true }
    }

    /// Its two bodies, or its one twice.
    #[inline(always)]
    pub fn slots(self) -> [u32; 2] {
        [self.body, if self.with_wall { self.body } else { self.other }]
    }

    /// Its one or two bodies.
    #[inline(always)]
    pub fn bodies(self) -> impl Iterator<Item = u32> {
        self.slots().into_iter().take(if self.with_wall { 1 } else { 2 })
    }

    /// Whether its impacts are found from manifolds.
    #[inline(always)]
    pub fn is_shaped(self, bodies: &Bodies, walls: &WallSet) -> bool {
        bodies.is_mixed && self.slots().iter().any(|&slot| bodies.details(slot).is_shaped())
            || self.with_wall && walls[self.other].is_hooked
    }

    /// Whether it rests on manifolds.
    #[inline(always)]
    pub fn needs_manifolds(self, bodies: &Bodies, walls: &WallSet) -> bool {
        let of_wall = |wall: &Wall| wall.is_hooked | (wall.rolling_resistance > 0.0);
        bodies.is_mixed && self.slots().iter().any(|&slot| bodies.details(slot).needs_manifolds())
            || self.with_wall && of_wall(&walls[self.other])
    }
}
