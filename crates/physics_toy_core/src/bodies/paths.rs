//! Where each ball went in a step: straight from one impact to the next.

use super::body::Body;
use crate::geometry::Bounds;
use glam::DVec2;

/// Seconds into the step, and where the ball was.
type Knot = (f64, DVec2);

#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    /// Empty while nothing needs the paths.
    starts: Vec<DVec2>,
    turns: Vec<(u32, Knot)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    start: DVec2,
    turns: &'a [(u32, Knot)],
    end: Knot,
}

impl Paths {
    /// Records the paths of these balls, which are all or none.
    pub fn begin(&mut self, bodies: &[Body]) {
        self.starts.clear();
        self.starts.extend(bodies.iter().map(|body| body.position));
        self.turns.clear();
    }

    #[inline]
    pub fn turn(&mut self, ball: u32, time: f64, body: &Body) {
        if !self.starts.is_empty() {
            self.turns.push((ball, (time, body.position)));
        }
    }

    /// Forgets the turns of a step that is to be run again.
    pub fn retry(&mut self) {
        self.turns.clear();
    }

    /// Call after a step of only the balls at these indices.
    pub fn renumber(&mut self, indices: &[u32]) {
        self.turns.iter_mut().for_each(|(ball, _)| *ball = indices[*ball as usize]);
    }

    /// Each recorded ball's path, in order, once the step is over.
    pub fn finish<'a>(
        &'a mut self,
        bodies: &'a [Body],
        tick: f64,
    ) -> impl Iterator<Item = Path<'a>> + Clone {
        self.turns.sort_by_key(|&(ball, _)| ball);
        let mut later = &self.turns[..];
        (0..).zip(&self.starts).zip(bodies).map(move |((index, &start), body)| {
            let turns;
            (turns, later) =
                later.split_at(later.iter().take_while(|turn| turn.0 == index).count());
            Path { start, turns, end: (tick, body.position) }
        })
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
