//! One substep of one level, and the passes over the balls that it is made of.

use super::World;
use crate::{
    bodies::{Bodies, Body, Details, VACANT},
    broad_phase::BroadPhase,
    common::{LEVELS, Level, Substep, Timeline},
    contacts::{Hook, Stage},
    geometry::Bounds,
    impacts::Drift,
    solver::{self, OnWalls, Sorting},
};

/// A pass over fewer balls than this stays on the calling thread.
const MANY: usize = 500;

/// Working space, kept to save allocation.
#[derive(Clone, Debug, Default)]
pub(super) struct Substepping {
    pub timeline: Timeline,
    /// By level: whether anything rests in its substep.
    has_contacts: [bool; LEVELS],
    /// By part.
    pub notes: Vec<Notes>,
    pub ready: Vec<u32>,
}

/// What one thread has found in a pass over its balls.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Notes {
    /// Balls whose boxes do not cover their drifts.
    uncovered: Vec<u32>,
    /// How near any ball is to sleep, from 0 to 1.
    pub nearest_to_sleep: f64,
}

/// One thread's share of a level.
struct Share<'a> {
    /// All those of its part.
    bodies: &'a mut [Body],
    /// The slots of the level, unless it is the first.
    members: Option<&'a [u32]>,
    on_walls: OnWalls<'a>,
    boxes: &'a [Bounds],
    /// By slot, if there may be blocks.
    details: Option<&'a [Details]>,
    notes: &'a mut Notes,
}

impl Share<'_> {
    /// Does the `work` for each ball of the level, which gets its slot too.
    #[inline(always)]
    fn for_each(&mut self, mut work: impl FnMut(&mut Body, u32, &mut Notes)) {
        let first = self.on_walls.first;
        let Some(members) = self.members else {
            for (slot, body) in (first..).zip(&mut *self.bodies).filter(|(_, body)| body.level == 0)
            {
                work(body, slot, self.notes);
            }
            return;
        };
        for &slot in &members[members.partition_point(|&slot| slot < first)..] {
            let Some(body) = self.bodies.get_mut((slot - first) as usize) else { break };
            work(body, slot, self.notes);
        }
    }
}

impl World {
    /// Sorts a level's pairs, clears overlap, solves its contacts, and sets its balls drifting. No
    /// ball's acceleration exceeds `strongest`.
    pub(super) fn begin_substep(&mut self, substep: &Substep, strongest: f64, hook: Hook) {
        let level = substep.level;
        let is_many = self.count_at(level) >= MANY;
        let Self { bodies, walls, pairs, solver, processor, .. } = self;
        let sorting = Sorting { substep, bodies, walls, strongest };
        let has_contacts = solver.sort_pairs(sorting, pairs, processor.threads.only_if(is_many))
            | solver.manifolds.sort_pairs(
                &mut pairs.of_shapes,
                (Stage { bodies, walls, hook }, &mut solver.overlaps),
                (substep, strongest),
                &processor.threads,
            );
        let is_mixed = bodies.is_mixed;
        let on_walls = pairs.parts.iter().flat_map(|part| &part.on_walls[usize::from(level)]);
        solver.overlaps.clear(bodies, on_walls, walls, substep);
        self.substepping.has_contacts[usize::from(level)] = has_contacts;

        if is_mixed {
            self.joints.begin_substep(&mut self.bodies, substep);
            self.apply_torques(substep);
        }
        // Otherwise every ball is on the course that its box was made for.
        if has_contacts || level > 0 {
            self.share(substep, |mut share| {
                share.for_each(|body, _, _| solver::accelerate(body, substep));
                share.on_walls.warm_start(share.bodies);
            });
            self.solver.solve(substep, &mut self.bodies, &self.joints, &self.processor);
            self.launch(substep, hook);
        }
        if is_mixed {
            self.joints.launch(&mut self.bodies, substep);
            self.launch_framed(substep, hook);
        }
        if self.solver.manifolds.is_restless(level) || self.pairs.of_shapes.has_newcomers() {
            self.drift(hook).predict_shapes(level);
        }
        let threads = std::mem::take(&mut self.processor.threads);
        self.drift(hook).predict(level, strongest, threads.only_if(is_many));
        self.processor.threads = threads;
    }

    fn launch(&mut self, substep: &Substep, hook: Hook) {
        self.share(substep, |mut share| {
            let Share { boxes, details, .. } = share;
            share.on_walls.solve(share.bodies);
            share.for_each(
                #[inline(always)]
                |body, slot, notes| {
                    let is_block = details.is_some_and(|details| details[slot as usize].is_block);
                    solver::launch(body, is_block, substep);
                    if !is_block
                        && !boxes[slot as usize].contains(&BroadPhase::path(body, None, substep))
                    {
                        notes.uncovered.push(slot);
                    }
                },
            );
            share.on_walls.mark_supported(share.bodies);
        });
        let mut notes = std::mem::take(&mut self.substepping.notes);
        let mut drift = self.drift(hook);
        notes
            .iter_mut()
            .flat_map(|notes| notes.uncovered.drain(..))
            .for_each(|slot| drift.cover(slot));
        self.substepping.notes = notes;
    }

    /// Brings a level's balls to the end of their drifts, and relaxes its contacts.
    pub(super) fn end_substep(&mut self, level: Level) {
        let timeline = self.substepping.timeline;
        let substep = &timeline[level];
        if self.is_all_free() {
            return self.for_each_ball(|body, ball, _| {
                body.advance_to(substep.end);
                body.end_tick(ball, substep.tick);
            });
        }
        self.share(substep, |mut share| share.for_each(|body, _, _| body.advance_to(substep.end)));
        self.joints.end_substep(&mut self.bodies, level);
        if self.substepping.has_contacts[usize::from(level)] {
            self.solver.relax(substep, &mut self.bodies, &self.processor);
            self.share(substep, |mut share| share.on_walls.relax(share.bodies));
        }
        self.joints.relax(&mut self.bodies, substep);
    }

    /// Whether the tick is one substep, in which nothing rests.
    pub(super) fn is_all_free(&self) -> bool {
        !self.substepping.has_contacts[0]
            && !self.joints.are_any_at(0)
            && self.islands.members.iter().all(Vec::is_empty)
    }

    pub(super) fn drift<'a>(&'a mut self, hook: Hook<'a>) -> Drift<'a> {
        Drift {
            joints: &mut self.joints,
            hook,
            bodies: &mut self.bodies,
            walls: &self.walls,
            broad_phase: &mut self.broad_phase,
            pairs: &mut self.pairs,
            ledger: &mut self.ledger,
            sleep: &mut self.sleep,
            report: &mut self.report,
            paths: &mut self.sensors.paths,
            impacts: &mut self.impacts,
            timeline: &self.substepping.timeline,
            events_left: 0,
        }
    }

    #[inline(always)]
    pub(super) fn for_each_ball(
        &mut self,
        work: impl Fn(&mut Body, &mut Details, &mut Notes) + Sync,
    ) {
        let Self { bodies: Bodies { all, details, .. }, division, substepping, .. } = self;
        substepping.notes.resize_with(division.parts, Notes::default);
        let parts = division.split(all).zip(division.split(details)).zip(&mut substepping.notes);
        self.processor.threads.share(parts, |(((_, bodies), (_, details)), notes)| {
            for (body, ball) in
                bodies.iter_mut().zip(details).filter(|(body, _)| body.level != VACANT)
            {
                work(body, ball, notes);
            }
        });
    }

    fn count_at(&self, level: Level) -> usize {
        match usize::from(level) {
            0 => {
                self.bodies.awake_count() - self.islands.members.iter().map(Vec::len).sum::<usize>()
            }
            level => self.islands.members[level].len(),
        }
    }

    #[inline(always)]
    fn share(&mut self, substep: &Substep, work: impl Fn(Share) + Sync) {
        let level = substep.level;
        let count = self.count_at(level);
        if count == 0 {
            return;
        }
        let Self { bodies, division, pairs, substepping, .. } = self;
        let is_many = if level == 0 { bodies.all.len() } else { count } >= MANY;
        let level = usize::from(level);
        let members = (level > 0).then_some(&self.islands.members[level][..]);
        let boxes = &self.broad_phase.boxes[..];
        let details = bodies.is_mixed.then_some(&bodies.details[..]);
        substepping.notes.resize_with(division.parts, Notes::default);
        let parts =
            division.split(&mut bodies.all).zip(&mut pairs.parts).zip(&mut substepping.notes);
        self.processor.threads.only_if(is_many).share(
            parts,
            |(((first, bodies), pairs), notes)| {
                let on_walls = OnWalls { pairs: &mut pairs.on_walls[level], first, substep };
                work(Share { bodies, members, on_walls, boxes, details, notes });
            },
        );
    }
}
