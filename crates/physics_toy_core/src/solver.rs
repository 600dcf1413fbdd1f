//! One step, stage by stage.

use crate::{
    Ball, Report, Touch, Wall,
    body::Body,
    broad_phase::BroadPhase,
    drift::{Agenda, Drift, Timing},
    overlap::{self, Overlaps},
    resting::{self, RestingContacts},
    touches::Touches,
    wall_set::WallSet,
};

/// Substeps in a step in which something rests. Contact stiffness goes with the square of this.
const RESTING_SUBSTEPS: u32 = 8;

/// The gap, in radii, at which a pair that touched stops touching. It keeps a pile from chattering.
const PARTING_GAP: f64 = 0.01;

/// A pair that bears a load keeps resting up to this many times its resting speed. With no leeway,
/// a jolt makes a pile forget the forces that hold it up, and its balls sink into each other.
const LOADED_LEEWAY: f64 = 4.0;

/// Moves balls among walls, one step at a time.
///
/// It remembers only [which pairs touch](Self::touches), so balls and walls may be added, changed
/// or removed freely between steps.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    touches: Touches,
    report: Report,
    // The rest is working space, kept to save allocation.
    bodies: Vec<Body>,
    walls: WallSet,
    broad_phase: BroadPhase,
    contacts: RestingContacts,
    overlaps: Overlaps,
    agenda: Agenda,
}

impl Solver {
    /// Advances `balls` by `seconds`, which must be above zero.
    ///
    /// Balls must be in rising order of id, and pass [`Ball::check`]. Walls must pass
    /// [`Wall::check`].
    pub fn step(&mut self, balls: &mut [Ball], walls: &[Wall], seconds: f64) {
        self.load(balls, walls, seconds);
        let substeps = if self.may_rest(seconds) { RESTING_SUBSTEPS } else { 1 };
        let substep = seconds / f64::from(substeps);
        for left in (1..=substeps).rev() {
            self.substep(Timing { tick: seconds, substep, tick_left: substep * f64::from(left) });
        }

        self.report.substeps = substeps;
        self.report.resting = self.contacts.count();
        self.touches.update(&self.broad_phase.pairs, &self.bodies, &self.walls, &mut self.report);
        for (body, ball) in self.bodies.iter().zip(balls) {
            body.write_to(ball);
        }
    }

    /// What the last step did.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The pairs that touched during the last step, in order of their ids.
    pub fn touches(&self) -> &[Touch] {
        &self.touches.current
    }

    fn load(&mut self, balls: &[Ball], walls: &[Wall], tick: f64) {
        self.report.clear();
        self.walls.update(walls);
        self.bodies.clear();
        self.bodies.extend(balls.iter().map(|ball| {
            let mut body = Body::new(ball);
            overlap::return_from_beyond(&mut body, &self.walls);
            body
        }));
        self.report.crowded = self.broad_phase.rebuild(&self.bodies, &self.walls, tick);
        self.touches.recall(&mut self.broad_phase.pairs, &self.bodies, &self.walls);
        for pair in self.broad_phase.pairs.iter().filter(|pair| pair.push > 0.0) {
            if let Some((proximity, _)) = pair.measure(&self.bodies, &self.walls) {
                let other = if pair.is_wall { u32::MAX } else { pair.other };
                let inverse_mass: f64 = [pair.ball, other]
                    .iter()
                    .filter_map(|&end| Some(self.bodies.get(end as usize)?.motion.inverse_mass))
                    .sum();
                let borne = pair.push * inverse_mass;
                resting::support(&mut self.bodies, pair.ball, other, proximity.normal, borne);
            }
        }
    }

    fn may_rest(&self, tick: f64) -> bool {
        let mut measured = self
            .broad_phase
            .pairs
            .iter()
            .filter_map(|pair| pair.measure(&self.bodies, &self.walls));
        measured.any(|(proximity, closing_speed)| {
            proximity.may_rest(closing_speed, tick) || overlap::excess(&proximity) > 0.0
        })
    }

    fn substep(&mut self, timing: Timing) {
        self.sort_pairs(&timing);
        self.overlaps.clear(&mut self.bodies, &self.broad_phase.pairs, &self.walls, timing.substep);
        self.contacts.solve(&mut self.bodies);
        Drift {
            bodies: &mut self.bodies,
            walls: &self.walls,
            broad_phase: &mut self.broad_phase,
            agenda: &mut self.agenda,
            report: &mut self.report,
            timing,
        }
        .run();
        self.contacts.relax(&mut self.bodies, &mut self.broad_phase.pairs);
    }

    /// Near, slow pairs become resting contacts. The others are left to the drift.
    fn sort_pairs(&mut self, timing: &Timing) {
        self.contacts.begin(timing.substep);
        for (index, pair) in self.broad_phase.pairs.iter_mut().enumerate() {
            pair.resting = false;
            if let Some((proximity, closing_speed)) = pair.measure(&self.bodies, &self.walls) {
                let resting_speed = proximity.resting_speed(timing.tick);
                let touching_gap = if pair.touched_last_tick { PARTING_GAP } else { 0.0 };
                pair.touched |= proximity.gap <= touching_gap * proximity.radius;
                let leeway = if pair.push > 0.0 { LOADED_LEEWAY } else { 1.0 };
                pair.resting = closing_speed.abs() < leeway * resting_speed
                    && proximity.gap < 2.0 * resting_speed * timing.substep;
                if pair.resting {
                    self.contacts.add(index, pair, &proximity, timing.tick, &self.bodies);
                }
                self.overlaps.note(pair, &proximity);
            }
            if !pair.resting {
                (pair.push, pair.rub) = (0.0, 0.0);
            }
        }
    }
}
