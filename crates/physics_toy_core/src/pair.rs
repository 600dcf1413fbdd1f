//! Two things that may touch during a tick.

use crate::{body::Body, proximity::Proximity, wall_set::WallSet};

/// A ball and another ball, or a ball and a wall, by index.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pair {
    /// The earlier of two balls.
    pub ball: u32,
    pub other: u32,
    /// The forces that it bore in the last substep, from which the next one starts.
    pub push: f64,
    pub rub: f64,
    pub is_wall: bool,
    pub touched_last_tick: bool,
    pub touched: bool,
    /// The contact solver has it, and holds its forces meanwhile.
    pub resting: bool,
}

/// A pair's indices in one word, which sorts by ball, then balls before walls, then by the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PairKey(u64);

impl PairKey {
    const WALL: u64 = 1 << 31;

    pub fn balls(one: u32, another: u32) -> Self {
        Self(u64::from(one.min(another)) << 32 | u64::from(one.max(another)))
    }

    pub fn wall(ball: u32, wall: u32) -> Self {
        Self(u64::from(ball) << 32 | Self::WALL | u64::from(wall))
    }
}

impl From<PairKey> for Pair {
    fn from(PairKey(key): PairKey) -> Self {
        let (ball, other) = ((key >> 32) as u32, (key & !PairKey::WALL) as u32);
        Self { ball, other, is_wall: key & PairKey::WALL != 0, ..Self::default() }
    }
}

impl Pair {
    /// How the pair stands between substeps, and its closing speed.
    ///
    /// A seam gives nothing, nor does a one-way wall that the ball is passing, nor two balls whose
    /// gap is above `near(summed radii)`.
    #[inline(always)]
    pub fn measure(
        &self,
        bodies: &[Body],
        walls: &WallSet,
        tick: f64,
        near: impl Fn(f64) -> f64,
    ) -> Option<(Proximity, f64)> {
        let body = &bodies[self.ball as usize];
        if self.is_wall {
            let wall = &walls[self.other];
            let nearest = walls.nearest(self.other, body.position, 0.0);
            let closing_speed = nearest.normal.dot(body.motion.velocity - nearest.velocity);
            let proximity = Proximity::of_wall(body, wall, &nearest);
            let is_leaving =
                wall.one_way.is_some() && closing_speed < -proximity.resting_speed(tick);
            let is_ignored = is_leaving || walls.ignores(self.other, &nearest, body, 0.0);
            return (!is_ignored).then_some((proximity, closing_speed));
        }
        let other = &bodies[self.other as usize];
        let offset = other.position - body.position;
        let radii = body.radius + other.radius;
        let reach = radii + near(radii);
        if offset.length_squared() > reach * reach {
            return None;
        }
        let proximity = Proximity::of_balls(body, other, offset, self.ball + self.other);
        let closing_speed = proximity.normal.dot(body.motion.velocity - other.motion.velocity);
        Some((proximity, closing_speed))
    }
}
