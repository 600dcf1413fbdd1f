//! Moves every active ball through a substep, resolving each fast pair at its time of impact.

mod approach;
mod queue;
mod resolve;

use crate::{
    bodies::{Body, Paths, Spheres, WallSet},
    broad_phase::BroadPhase,
    common::{Id, Timing, part_size},
    contacts::Report,
    solver::{SolverBodies, WatchList},
};
pub(crate) use queue::EventQueue;
use queue::{Event, Meets};

/// The most events that one ball gets in a substep. A 1,000,000:1 ball that pins a light one
/// against a wall makes 3,141 true impacts.
const EVENTS_PER_BALL: u32 = 4096;

/// All balls together get this many events in a substep, and [`MEAN_EVENTS_PER_BALL`] each.
const BASE_EVENTS: usize = 32_768;
const MEAN_EVENTS_PER_BALL: usize = 16;

/// Moving fewer balls than this does not repay waking a thread.
const MANY: usize = 20_000;

pub(crate) struct Drift<'a> {
    pub ids: &'a [Id],
    pub bodies: &'a mut [Body],
    pub spheres: &'a mut Spheres,
    pub walls: &'a WallSet,
    pub broad_phase: &'a mut BroadPhase,
    pub solver_bodies: &'a mut SolverBodies,
    pub watched: &'a mut WatchList,
    pub queue: &'a mut EventQueue,
    /// Takes the two balls of each impact between balls.
    pub bounces: &'a mut Vec<[u32; 2]>,
    pub report: &'a mut Report,
    pub paths: &'a mut Paths,
    /// Whether every ball is still on the course that its swept box was made for.
    pub on_swept_courses: bool,
    pub timing: Timing,
}

impl Drift<'_> {
    pub fn run(mut self) {
        self.predict_all();
        let mut events_left = BASE_EVENTS + MEAN_EVENTS_PER_BALL * self.bodies.len();
        while let Some(event) = self.queue.next(self.bodies) {
            event.balls().for_each(|ball| self.solver_bodies.activate(ball, self.bodies));
            let spent = |index: u32| {
                let body = &self.bodies[index as usize];
                body.held || body.events >= EVENTS_PER_BALL
            };
            if events_left == 0 || self.broad_phase.budget.is_spent() || event.balls().any(spent) {
                self.hold(&event);
            } else {
                events_left -= 1;
                self.resolve(&event);
            }
            for ball in event.balls() {
                self.paths.turn(ball, self.walls.now + event.time(), &self.bodies[ball as usize]);
            }
            self.predict_after(&event);
        }
        let substep = self.timing.substep;
        self.for_each_active(|body| {
            body.advance_to(substep);
            body.time = 0.0;
        });
    }

    #[inline(always)]
    fn for_each_active(&mut self, work: impl Fn(&mut Body) + Sync) {
        if self.solver_bodies.active().len() < self.bodies.len().max(MANY) {
            return self
                .solver_bodies
                .active()
                .iter()
                .for_each(|&ball| work(&mut self.bodies[ball as usize]));
        }
        let size = part_size(self.bodies.len());
        let parts = self.bodies.chunks_mut(size);
        self.broad_phase.threads.share(parts, |bodies| bodies.iter_mut().for_each(&work));
    }

    fn predict_all(&mut self) {
        let substep = self.timing.substep;
        self.for_each_active(|body| {
            body.events = 0;
            body.events_at_once = 0;
            body.held = false;
            body.aim(substep);
        });
        let Self { bodies, walls, broad_phase, queue, timing, .. } = self;
        if !self.on_swept_courses {
            for &ball in self.solver_bodies.active() {
                broad_phase.cover(ball, bodies, walls, timing, true);
            }
        }
        self.watched.update(&broad_phase.pairs, self.solver_bodies);
        broad_phase.budget.pay_for_substep(self.watched.indices.len(), bodies.len());
        let only_walls = broad_phase.budget.is_spent();
        for pair in self.watched.of(&broad_phase.pairs) {
            match (pair.is_wall, pair.resting) {
                (true, true) => queue.predict_sinking(bodies, walls, pair.ball, pair.other, timing),
                (true, false) => queue.predict_wall(bodies, walls, pair.ball, pair.other, timing),
                (false, false) if !only_walls => {
                    queue.predict_balls(bodies, pair.ball, pair.other, timing)
                }
                (false, _) => {}
            }
        }
    }

    fn predict_after(&mut self, event: &Event) {
        let Self { bodies, walls, broad_phase, queue, timing, .. } = self;
        for ball in event.balls() {
            let path = broad_phase.cover(ball, bodies, walls, timing, timing.substeps_left > 1);
            walls.for_each_near(&path, &bodies[ball as usize], |wall| {
                queue.predict_wall(bodies, walls, ball, wall, timing)
            });
            if !bodies[ball as usize].solid || broad_phase.budget.is_spent() {
                continue;
            }
            broad_phase.for_each_near(ball, bodies, &path, |other| {
                // Two balls that have just met move apart until something else turns one of them.
                let just_met = event.meets == Meets::Ball && event.balls().any(|met| met == other);
                if !just_met {
                    queue.predict_balls(bodies, ball, other, timing);
                }
            });
        }
    }
}
