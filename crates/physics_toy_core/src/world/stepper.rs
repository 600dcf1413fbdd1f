//! One step of the balls that are awake, stage by stage.

use crate::{
    bodies::{Body, Paths, Spheres, WallSet},
    broad_phase::BroadPhase,
    common::{Id, Timing},
    contacts::{Overlaps, PARTING_GAP, Report, Touches, overlap, resting_gap, widest_near_gap},
    impacts::{Drift, EventQueue},
    islands::Substeps,
    solver::{CALM_TRAVEL, ContactSolver, WatchList},
};

/// A pair that bears a load keeps resting up to this many times its resting speed. With no leeway,
/// a jolt makes a pile forget the forces that hold it up, and its balls sink into each other.
const LOADED_LEEWAY: f64 = 4.0;

/// With more crowded balls than this, a step takes the fewest substeps that can clear overlap, so
/// that its host keeps drawing.
const GREAT_CROWD: usize = 1000;

/// What a step acts on, and reports to.
pub(crate) struct Stage<'a> {
    /// In order of serial.
    pub ids: &'a [Id],
    pub bodies: &'a mut [Body],
    pub spheres: &'a mut Spheres,
    pub walls: &'a mut WallSet,
    pub touches: &'a mut Touches,
    pub substeps: &'a mut Substeps,
    /// If so, the number of substeps must suit loads that the step does not see.
    pub any_asleep: bool,
    pub paths: &'a mut Paths,
    pub report: &'a mut Report,
}

/// Working space, kept to save allocation. No result depends on what the last step left in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stepper {
    pub broad_phase: BroadPhase,
    pub contacts: ContactSolver,
    /// The two balls of each impact between balls.
    pub bounces: Vec<[u32; 2]>,
    /// No ball's acceleration in this step exceeds this.
    strongest: f64,
    watched: WatchList,
    overlaps: Overlaps,
    queue: EventQueue,
}

impl Stepper {
    /// It leaves the touches as they were, so that it can be run again from the same start.
    pub fn run(&mut self, stage: &mut Stage, tick: f64) {
        stage.walls.now = 0.0;
        let census = self.broad_phase.find_pairs(stage.bodies, stage.walls, tick);
        self.strongest = census.strongest;
        stage.report.crowded = census.crowded;
        self.watched.clear();
        self.bounces.clear();
        let ordered_count = self.broad_phase.ordered_count;
        let pairs = &mut self.broad_phase.pairs[..ordered_count];
        stage.touches.recall(pairs, stage.ids, stage.walls);
        let worst_give = self.contacts.begin(stage.bodies, pairs, stage.walls, tick);
        let wanted = stage.substeps.adapt(worst_give, !stage.any_asleep);
        let resting_substeps = if census.crowded > GREAT_CROWD { 2 } else { wanted };
        let substeps = if self.may_rest(stage, tick) { resting_substeps } else { 1 };

        let mut timing =
            Timing { tick, substep: tick / f64::from(substeps), substeps_left: substeps };
        if substeps > 1 {
            self.contacts.prepare(
                stage.bodies,
                &mut self.broad_phase.pairs[..ordered_count],
                &timing,
            );
        }
        self.sort_pairs(0..ordered_count as u32, stage, &timing);
        loop {
            self.substep(stage, timing);
            stage.walls.now += timing.substep;
            timing.substeps_left -= 1;
            if timing.substeps_left == 0 {
                break;
            }
            self.sort_watched_pairs(stage, &timing);
        }
        let rate = 1.0 / timing.substep;
        self.broad_phase.pairs.iter_mut().for_each(|pair| self.contacts.read(pair, rate));
        stage.report.substeps = substeps;
        stage.report.resting = self.contacts.count();
        if self.broad_phase.budget.is_spent() {
            stage.report.crowded = stage.bodies.iter().filter(|body| body.solid).count();
        }
    }

    fn may_rest(&self, stage: &Stage, tick: f64) -> bool {
        // With nothing to press them together, only pairs that overlap matter.
        let near = if self.strongest > 0.0 { f64::INFINITY } else { 0.0 };
        let pairs = self.broad_phase.pairs.iter();
        pairs.filter_map(|pair| pair.measure(stage.bodies, stage.walls, tick, |_| near)).any(
            |(proximity, closing_speed)| {
                proximity.may_rest(closing_speed, tick) || overlap::excess(&proximity) > 0.0
            },
        )
    }

    fn substep(&mut self, stage: &mut Stage, timing: Timing) {
        let Self { broad_phase, contacts, watched, overlaps, .. } = self;
        let bodies = &mut *stage.bodies;
        let walls = &*stage.walls;
        let pairs = &mut broad_phase.pairs;
        watched.update(pairs, &contacts.solver_bodies);
        overlaps.clear(
            bodies,
            contacts.solver_bodies.active(),
            watched.of(pairs),
            walls,
            timing.substep,
        );
        contacts.solve(bodies, (pairs, &watched.indices), walls, &timing);
        Drift {
            // With one substep there was no overlap to clear, so only contacts can change a course.
            on_swept_courses: timing.substep == timing.tick && contacts.count() == 0,
            ids: stage.ids,
            bodies,
            spheres: stage.spheres,
            walls,
            broad_phase,
            solver_bodies: &mut contacts.solver_bodies,
            watched,
            queue: &mut self.queue,
            bounces: &mut self.bounces,
            report: stage.report,
            paths: stage.paths,
            timing,
        }
        .run();
        contacts.relax(bodies, overlaps, &timing);
    }

    fn sort_watched_pairs(&mut self, stage: &mut Stage, timing: &Timing) {
        self.watched.update(&self.broad_phase.pairs, &self.contacts.solver_bodies);
        let watched = std::mem::take(&mut self.watched);
        let rate = 1.0 / timing.substep;
        for &index in &watched.indices {
            let pair = &mut self.broad_phase.pairs[index as usize];
            self.contacts.read(pair, rate);
            for ball in pair.balls() {
                self.contacts.solver_bodies.catch_up(ball, stage.bodies);
            }
        }
        self.sort_pairs(watched.indices.iter().copied(), stage, timing);
        self.watched = watched;
    }

    /// Near, slow pairs become resting contacts. The others are left to the drift.
    fn sort_pairs(
        &mut self,
        indices: impl Iterator<Item = u32>,
        stage: &mut Stage,
        timing: &Timing,
    ) {
        let Self { broad_phase, contacts, overlaps, strongest, .. } = self;
        let bodies = &mut *stage.bodies;
        let walls = &*stage.walls;
        let near = |radii| widest_near_gap(*strongest, radii, timing.tick);
        for index in indices {
            let pair = &mut broad_phase.pairs[index as usize];
            let Some((proximity, closing_speed)) = pair.measure(bodies, walls, timing.tick, near)
            else {
                contacts.remove(pair);
                continue;
            };
            let touching_gap = if pair.touched_last_tick { PARTING_GAP } else { 0.0 };
            pair.touched |= proximity.gap <= touching_gap * proximity.radius;
            if overlaps.note(pair, &proximity) {
                pair.balls()
                    .into_iter()
                    .for_each(|ball| contacts.solver_bodies.activate(ball, bodies));
            }

            let resting_speed = proximity.resting_speed(timing.tick);
            let leeway = if pair.normal_force > 0.0 { LOADED_LEEWAY } else { 1.0 };
            let mut reach = resting_gap(resting_speed, timing.substep);
            if !pair.is_wall
                && contacts.solver_bodies.is_calm(pair.ball)
                    & contacts.solver_bodies.is_calm(pair.other)
            {
                // Nothing will look at them again in this tick.
                let [a, b] = pair.balls().map(|ball| bodies[ball as usize].radius);
                reach += CALM_TRAVEL * (a + b);
            }
            if closing_speed.abs() < leeway * resting_speed && proximity.gap < reach {
                contacts.add(pair, &proximity, bodies, walls, timing);
            } else {
                contacts.remove(pair);
            }
        }
    }
}
