//! Where each ball went in a step: straight from one impact to the next.

use super::body::{Body, Details};
use crate::geometry::Bounds;
use glam::DVec2;

/// Seconds into the step, and where the ball was.
type Knot = (f64, DVec2);

#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    is_recording: bool,
    /// With each ball's handle.
    turns: Vec<(u32, Knot)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    start: DVec2,
    turns: &'a [(u32, Knot)],
    end: Knot,
}

impl Paths {
    pub fn begin(&mut self, is_recording: bool) {
        self.is_recording = is_recording;
        self.turns.clear();
    }

    #[inline]
    pub fn turn(&mut self, ball: &Details, time: f64, position: DVec2) {
        if self.is_recording {
            self.turns.push((ball.handle, (time, position)));
        }
    }

    /// Call once the step is over.
    pub fn finish(&mut self) {
        self.turns.sort_unstable_by(|(ball, one), (other, another)| {
            ball.cmp(other).then(one.0.total_cmp(&another.0))
        });
    }

    pub fn of(&self, body: &Body, ball: &Details, tick: f64) -> Path<'_> {
        let later = &self.turns[self.turns.partition_point(|turn| turn.0 < ball.handle)..];
        let turns = &later[..later.iter().take_while(|turn| turn.0 == ball.handle).count()];
        Path { start: ball.start, turns, end: (tick, body.position) }
    }
}

impl Path<'_> {
    pub fn knots(&self) -> impl Iterator<Item = Knot> {
        let turns = self.turns.iter().map(|&(_, knot)| knot);
        [(0.0, self.start)].into_iter().chain(turns).chain([self.end])
    }

    pub fn at(&self, time: f64) -> DVec2 {
        let next = self.turns.partition_point(|(_, knot)| knot.0 < time);
        let from = next.checked_sub(1).map_or((0.0, self.start), |last| self.turns[last].1);
        let to = self.turns.get(next).map_or(self.end, |&(_, knot)| knot);
        if time >= to.0 { to.1 } else { from.1.lerp(to.1, (time - from.0) / (to.0 - from.0)) }
    }

    /// A box round all that a ball of this radius sweeps.
    pub fn bounds(&self, radius: f64) -> Bounds {
        let (min, max) = self
            .knots()
            .fold((self.start, self.start), |(min, max), (_, at)| (min.min(at), max.max(at)));
        Bounds::around(min, max, radius)
    }
}
