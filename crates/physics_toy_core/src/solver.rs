//! One step, stage by stage.

use crate::{
    Ball, Fault, Id, Moved, Report, Sphere, Survey, Touch,
    body::Body,
    broad_phase::BroadPhase,
    coasting::Coasting,
    drift::{Agenda, Drift},
    overlap::{self, Overlaps},
    proximity::fastest_resting_speed,
    resting::RestingContacts,
    sensors::{self, Sensors},
    sphere::Spheres,
    stiffness::Stiffness,
    timing::Timing,
    touches::Touches,
    wall_set::WallSet,
};
use glam::DVec2;

/// The gap, in radii, at which a pair that touched stops touching. It keeps a pile from chattering.
const PARTING_GAP: f64 = 0.01;

/// A pair that bears a load keeps resting up to this many times its resting speed. With no leeway,
/// a jolt makes a pile forget the forces that hold it up, and its balls sink into each other.
const LOADED_LEEWAY: f64 = 4.0;

/// All that a [`Solver`] carries from one step to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Memory {
    /// The pairs that touched.
    pub touches: Vec<Touch>,
    /// How many substeps a step takes if something rests.
    pub resting_substeps: u32,
    /// Each sensor and a ball that was in it.
    pub inside: Vec<[Id; 2]>,
}

/// Moves balls among walls, one step at a time.
///
/// It keeps its balls, walls and sensors until they are removed. Beyond them it has only its
/// [`Memory`], so a caller may hand in everything afresh for each step.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    /// In order of serial during a step, as are the walls.
    bodies: Vec<Body>,
    ids: Vec<Id>,
    spheres: Spheres,
    walls: WallSet,
    sensors: Sensors,
    touches: Touches,
    stiffness: Stiffness,
    report: Report,
    // The rest is working space, kept to save allocation.
    /// No ball's acceleration in this step exceeds this.
    strongest: f64,
    broad_phase: BroadPhase,
    contacts: RestingContacts,
    overlaps: Overlaps,
    agenda: Agenda,
    coasting: Coasting,
}

impl Solver {
    /// Removes every ball.
    pub fn clear_balls(&mut self) {
        self.bodies.clear();
        self.ids.clear();
        self.spheres.0.clear();
        self.coasting.forget();
        self.contacts.forget_supports();
    }

    /// Adds a ball, unless it cannot be simulated. Rising order of serial is quickest.
    #[inline(always)]
    pub fn add_ball(&mut self, ball: Ball) -> Result<(), Fault> {
        ball.check()?;
        self.bodies.push(Body::new(&ball));
        self.ids.push(ball.id);
        Ok(())
    }

    /// Makes the ball with this id a sphere, unless that cannot be simulated.
    pub fn add_sphere(&mut self, ball: Id, sphere: Sphere) -> Result<(), Fault> {
        sphere.check().map(|()| self.spheres.0.push((ball.serial, sphere)))
    }

    /// The walls.
    pub fn walls(&self) -> &WallSet {
        &self.walls
    }

    /// The walls, to change.
    pub fn walls_mut(&mut self) -> &mut WallSet {
        &mut self.walls
    }

    /// Shapes that stop nothing, and report the balls that pass.
    pub fn sensors_mut(&mut self) -> &mut WallSet {
        &mut self.sensors.shapes
    }

    /// Advances every ball by `seconds`. Unless that is finite and above zero, nothing moves.
    pub fn step(&mut self, seconds: f64) {
        self.report.clear();
        self.put_in_order();
        if !(seconds > 0.0 && seconds.is_finite()) {
            return;
        }
        self.walls.begin_step(seconds);
        self.find_pairs(seconds);
        self.sensors.begin_step(&self.bodies, seconds);
        let worst_give = self.contacts.recall_supports(
            &mut self.bodies,
            &self.broad_phase.pairs,
            &self.walls,
            seconds,
        );
        let resting_substeps = self.stiffness.adapt(worst_give);
        let substeps = if self.may_rest(seconds) { resting_substeps } else { 1 };
        if substeps > 1 {
            // Like with like, which spares each substep a mispredicted branch for every other pair.
            self.broad_phase.pairs.sort_by_key(|pair| pair.push == 0.0);
        }
        let substep = seconds / f64::from(substeps);
        for substeps_left in (1..=substeps).rev() {
            self.substep(Timing { tick: seconds, substep, substeps_left });
            self.walls.now += substep;
        }
        self.report.substeps = substeps;

        self.touches.update(&self.broad_phase.pairs, &self.ids, &self.walls, &mut self.report);
        self.sensors.end_step(&self.bodies, &self.ids, seconds, &mut self.report);
    }

    /// Call after a step to let [`Self::coast`] take the next ones, if it can.
    pub fn look_for_calm(&mut self) {
        let is_still = |id: Id| {
            let index = self.ids.binary_search_by_key(&id.serial, |id| id.serial);
            index.is_ok_and(|index| self.bodies[index].motion.velocity == DVec2::ZERO)
        };
        let is_idle = |it: &Touch| {
            it.push == 0.0 && is_still(it.ids[0]) && (it.with_wall || is_still(it.ids[1]))
        };
        if self.report.substeps == 1
            && self.report.impacts.is_empty()
            && self.stiffness.is_slack()
            && !self.sensors.are_any(&self.bodies)
            && self.touches().iter().all(is_idle)
        {
            let balls = self
                .ids
                .iter()
                .zip(&self.bodies)
                .map(|(id, body)| (id.serial, body.radius, body.position));
            self.coasting.begin(balls, self.walls.all());
        }
    }

    /// Whether a step of these balls, among the walls of the last one, would do no more than
    /// [`Ball::after_free_flight`]. If so, it counts as that step. For a few balls with no forces on
    /// them, this is much the quicker.
    #[inline]
    pub fn coast(&mut self, balls: impl Iterator<Item = Ball> + Clone, seconds: f64) -> bool {
        let is_clear = !self.walls.has_changed()
            && !self.sensors.shapes.has_changed()
            && self.coasting.allows(balls, self.walls.all(), seconds);
        if is_clear {
            self.report.clear();
        }
        is_clear
    }

    /// A sphere's [`Sphere::roll`], after a step.
    pub fn roll(&self, ball: Id) -> Option<DVec2> {
        self.spheres.find(ball).map(|index| self.spheres.0[index].1.roll)
    }

    /// The balls' ids: after a step, in order of serial.
    pub fn ball_ids(&self) -> &[Id] {
        &self.ids
    }

    /// The state of the ball at this index of [`Self::ball_ids`].
    #[inline]
    pub fn ball(&self, index: usize) -> Option<Moved> {
        self.bodies.get(index).map(Body::moved)
    }

    /// Brings a survey, which is new or was made of this solver, up to the end of the last step.
    pub fn survey(&self, survey: &mut Survey) {
        survey.update(&self.bodies, &self.ids, &self.walls);
    }

    /// Each sensor and a ball that the last step left in it, in an order that their serials fix.
    pub fn inside(&self) -> &[[Id; 2]] {
        &self.sensors.inside
    }

    /// What the last step did.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The pairs that touched during the last step, in an order that their serials fix.
    pub fn touches(&self) -> &[Touch] {
        &self.touches.current
    }

    /// A unit vector from `centre` into a wall of the last step, where that left it.
    pub fn normal_into(&self, wall: Id, centre: DVec2) -> Option<DVec2> {
        let index =
            self.walls.all().binary_search_by_key(&wall.serial, |wall| wall.id.serial).ok()?;
        Some(self.walls.nearest(index as u32, centre, 0.0).normal)
    }

    /// What the next step will start from, beside its balls and walls.
    pub fn memory(&self) -> Memory {
        Memory {
            touches: self.touches.current.clone(),
            resting_substeps: self.stiffness.substeps(),
            inside: self.sensors.inside.clone(),
        }
    }

    /// Replaces its memory. Forces that no contact could bear are dropped.
    pub fn remember(&mut self, memory: Memory) {
        self.coasting.forget();
        self.touches.replace(memory.touches);
        self.sensors.inside = memory.inside;
        self.sensors.inside.sort_by_key(sensors::order);
        self.stiffness = Stiffness::nearest(memory.resting_substeps);
    }

    fn put_in_order(&mut self) {
        self.spheres.0.sort_by_key(|&(serial, _)| serial);

        if !self.ids.is_sorted_by_key(|id| id.serial) {
            let mut order: Vec<_> = self.ids.iter().copied().zip(0..).collect();
            order.sort_by_key(|(id, _)| id.serial);
            (self.ids, self.bodies) =
                order.into_iter().map(|(id, index): (_, usize)| (id, self.bodies[index])).unzip();
        }
    }

    fn find_pairs(&mut self, tick: f64) {
        self.broad_phase.clear();
        let mut strongest = DVec2::ZERO;
        for body in &mut self.bodies {
            strongest = strongest.max(body.forces.acceleration.abs());
            self.broad_phase.add(body, &self.walls, tick);
        }
        self.strongest = strongest.element_sum();
        self.report.crowded = self.broad_phase.find_pairs(&self.bodies);
        self.touches.recall(&mut self.broad_phase.pairs, &self.ids, &self.walls);
    }

    fn may_rest(&self, tick: f64) -> bool {
        // With nothing to press them together, only pairs that overlap matter.
        let near = if self.strongest > 0.0 { f64::INFINITY } else { 0.0 };
        let pairs = self.broad_phase.pairs.iter();
        pairs.filter_map(|pair| pair.measure(&self.bodies, &self.walls, tick, |_| near)).any(
            |(proximity, closing_speed)| {
                proximity.may_rest(closing_speed, tick) || overlap::excess(&proximity) > 0.0
            },
        )
    }

    fn substep(&mut self, timing: Timing) {
        self.sort_pairs(&timing);
        self.overlaps.clear(&mut self.bodies, &self.broad_phase.pairs, &self.walls, timing.substep);
        self.report.resting = self.contacts.count();
        self.contacts.solve(&mut self.bodies, &timing);
        Drift {
            ids: &self.ids,
            bodies: &mut self.bodies,
            spheres: &mut self.spheres,
            walls: &self.walls,
            broad_phase: &mut self.broad_phase,
            agenda: &mut self.agenda,
            report: &mut self.report,
            paths: &mut self.sensors.paths,

            // With one substep there was no overlap to clear, so only contacts can change a course.
            on_claimed_courses: timing.substep == timing.tick && self.contacts.count() == 0,
            timing,
        }
        .run();
        self.contacts.relax(
            &mut self.bodies,
            &mut self.broad_phase.pairs,
            self.overlaps.shifts(),
            &timing,
        );
    }

    /// Near, slow pairs become resting contacts. The others are left to the drift.
    fn sort_pairs(&mut self, timing: &Timing) {
        let resting_gap = |resting_speed: f64| 2.0 * resting_speed * timing.substep;
        let near = |radii| {
            PARTING_GAP * radii
                + resting_gap(fastest_resting_speed(self.strongest, radii, timing.tick))
        };
        for (index, pair) in
            self.broad_phase.pairs.iter_mut().enumerate().filter(|(_, pair)| !pair.resting)
        {
            if let Some((proximity, closing_speed)) =
                pair.measure(&self.bodies, &self.walls, timing.tick, near)
            {
                let resting_speed = proximity.resting_speed(timing.tick);
                let touching_gap = if pair.touched_last_tick { PARTING_GAP } else { 0.0 };
                pair.touched |= proximity.gap <= touching_gap * proximity.radius;
                let leeway = if pair.push > 0.0 { LOADED_LEEWAY } else { 1.0 };
                pair.resting = closing_speed.abs() < leeway * resting_speed
                    && proximity.gap < resting_gap(resting_speed);
                if pair.resting {
                    self.contacts.add(index, pair, &proximity, &self.bodies, &self.walls, timing);
                }
                self.overlaps.note(pair, &proximity);
            }
            if !pair.resting {
                (pair.push, pair.rub) = (0.0, 0.0);
            }
        }
    }
}
