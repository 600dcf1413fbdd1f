//! What the drift does differently for blocks, and for whatever else rests on manifolds.

use super::{Drift, queue::Event};
use crate::{
    common::{Level, larger},
    contacts::{STIRRING_TRAVEL, Shapes, Stage},
    solver::is_stirred,
};

impl Drift<'_> {
    pub(super) fn stage(&self) -> Stage<'_> {
        Stage { bodies: self.bodies, walls: self.walls, hook: self.hook }
    }

    /// Predicts the events of a level's pairs of shapes, once its bodies are launched and covered.
    pub fn predict_shapes(&mut self, level: Level) {
        let stage = Stage { bodies: self.bodies, walls: self.walls, hook: self.hook };
        let substep = &self.timeline[level];
        for pair in self.pairs.of_shapes.all.iter().filter(|pair| pair.level == level) {
            if !(pair.is_watched || is_stirred(pair.ends, stage)) {
                continue;
            }
            let shapes = Shapes::at(stage, pair.ends, substep.start);
            let (velocity, swing) = shapes.drift();
            let travel = (velocity.length() + swing) * substep.length;
            // This is how stale the gap may be, and also how far the points that rest look ahead.
            let leeway = 2.0 * STIRRING_TRAVEL * shapes.size();
            let is_covered = !pair.is_flying && pair.gap.is_finite();
            let clear =
                if is_covered { larger(pair.gap - leeway, leeway) } else { pair.gap - leeway };
            // A load can press a ball into a wall however it rests.
            let may_sink = pair.ends.with_wall && !pair.ends.is_shaped(self.bodies, self.walls);
            if travel > clear || may_sink && -pair.gap > leeway {
                self.impacts.queue.extend(Event::of_any(stage, pair.ends, self.timeline));
            }
        }
    }

    /// Whether an event is more than a cluster of balls can resolve.
    #[inline(always)]
    pub(super) fn is_rigid(&self, event: &Event) -> bool {
        let ends = event.ends();
        ends.slots().into_iter().any(|slot| self.bodies.is_special(slot))
            || ends.with_wall && self.walls[ends.other].is_hooked
    }

    /// Sets the frame of a struck body turning, if it has one. Says whether its joints have already
    /// set its course.
    #[inline(never)]
    pub(super) fn turn_on(&mut self, slot: u32) -> bool {
        let is_carried = self.joints.exact_assembly(slot, self.bodies).is_some();
        if self.bodies.details(slot).has_frame() {
            let body = self.bodies[slot];
            let frame = self.bodies.frame_mut(slot);
            frame.is_stirred = true;
            self.impacts.has_struck_blocks = true;
            if !is_carried && !body.held {
                frame.set_rate(body.time, body.turning());
            }
        }
        is_carried
    }
}
