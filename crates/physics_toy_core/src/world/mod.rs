//! The world: its settings, and what it tells of the last step.

mod balls;
mod blocks;
mod coasting;
mod free_body;
mod hopping;
mod joints;
mod memory;
mod pairing;
mod rolling;
mod step;
mod storage;
mod substep;
mod turning;
mod validate;

use crate::{
    bodies::{Bodies, Body, Details, Surroundings, VACANT, Wall, WallSet},
    broad_phase::BroadPhase,
    common::{Division, Fault, Id, LaneWidth, Threads},
    contacts::{Ledger, Pairs, Report},
    impacts::Impacts,
    islands::{Islands, Rest, Sleep, Stillness},
    joints::Joints,
    queries::{Sensors, Survey},
    solver::{ContactSolver, Processor},
};
pub use free_body::Support;
use glam::DVec2;
pub use memory::Memory;
pub use rolling::Stride;

/// Balls, blocks, joints and walls, and all that lasts between their steps. A clone carries on to the same bits.
///
/// It starts with no gravity. Lengths are in any unit, and times in seconds.
#[derive(Clone, Debug, Default)]
pub struct World {
    bodies: Bodies,
    walls: WallSet,
    joints: Joints,
    hopping: hopping::Hopping,
    counts: Counts,
    sensors: Sensors,
    surroundings: Surroundings,
    may_sleep: bool,
    blocks_pass: bool,
    pairs: Pairs,
    solver: ContactSolver,
    ledger: Ledger,
    sleep: Sleep,
    /// Those that [`Self::remember`] was given, until the next step finds their balls.
    rests: Vec<(Id, Rest)>,
    report: Report,
    /// How many steps have been asked for.
    steps: u64,
    /// Above every serial that it has seen.
    next_serial: u64,
    // No result depends on what the last step left in the rest.
    processor: Processor,
    division: Division,
    broad_phase: BroadPhase,
    islands: Islands,
    stillness: Stillness,
    impacts: Impacts,
    turning: turning::Turning,
    pairing: pairing::Pairing,
    storage: storage::Storage,
    substepping: substep::Substepping,
    coasting: coasting::Coasting,
}

/// Of the bodies that are more than plain balls, awake or asleep.
#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    blocks: usize,
    /// Those that have a hook or rolling resistance.
    coated: usize,
}

impl World {
    /// Sets the acceleration of every ball, before its [`gravity_scale`](crate::Ball::gravity_scale).
    pub fn set_gravity(&mut self, gravity: DVec2) -> Result<(), Fault> {
        Fault::NotFinite("gravity").unless(gravity.is_finite())?;
        self.surround(Surroundings { gravity, ..self.surroundings });
        Ok(())
    }

    /// Lengths a second squared.
    pub fn gravity(&self) -> DVec2 {
        self.surroundings.gravity
    }

    /// Whether solid balls collide with each other, as they do at first. Walls stop them either way.
    pub fn allow_collisions(&mut self, balls_collide: bool) {
        if balls_collide != self.surroundings.balls_collide {
            self.forget_pairs();
            self.surround(Surroundings { balls_collide, ..self.surroundings });
        }
    }

    /// Whether solid blocks collide with each other and with solid balls, as they do at first.
    pub fn allow_block_collisions(&mut self, blocks_collide: bool) {
        self.blocks_pass = !blocks_collide;
    }

    /// Whether steps leave out the islands of balls that have lain still for half a second. They
    /// wake when anything about them changes, or a ball or a wall comes near. At first they do not.
    pub fn allow_sleep(&mut self, may_sleep: bool) {
        self.may_sleep = may_sleep;
    }

    /// Chooses the vector instructions, which changes no result.
    pub fn set_lane_width(&mut self, width: LaneWidth) {
        self.processor.lane_width = width;
    }

    /// Lets steps of thousands of balls use several threads, which changes no result.
    pub fn set_threads(&mut self, threads: Threads) {
        self.processor.threads = threads;
    }

    /// Adds a wall from the next step on, and returns the id that it gives it. It can be changed or
    /// removed through [`Self::walls_mut`].
    pub fn add_wall(&mut self, wall: Wall) -> Result<Id, Fault> {
        let id = self.new_id();
        self.walls.set(id, &[wall.with_id(id)]).map(|()| id)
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

    /// What the last step did.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The same, to change before it is passed on.
    pub fn report_mut(&mut self) -> &mut Report {
        &mut self.report
    }

    /// Brings a survey, which is new or was made of this world, up to the end of the last step.
    pub fn survey(&self, survey: &mut Survey) {
        let asleep =
            self.sleep.islands.iter().flat_map(|island| island.bodies.iter().zip(&island.details));
        survey.update(awake(&self.bodies).chain(asleep), &self.bodies.frames, &self.walls);
    }

    /// Each sensor and a ball that the last step left in it, in an order that their serials fix.
    pub fn inside(&self) -> &[[Id; 2]] {
        &self.sensors.inside
    }

    /// A unit vector from `centre` into a wall of the last step, where that left it.
    pub fn normal_into(&self, wall: Id, centre: DVec2) -> Option<DVec2> {
        Some(self.walls.nearest(self.walls.index_of(wall)?, centre, 0.0).normal)
    }

    fn new_id(&mut self) -> Id {
        let serial = self.next_serial.next_multiple_of(Id::PARTS);
        self.next_serial = serial + 1;
        Id { serial, owner: 0 }
    }

    fn surround(&mut self, surroundings: Surroundings) {
        if std::mem::replace(&mut self.surroundings, surroundings) == surroundings {
            return;
        }
        let balls = self.bodies.all.iter_mut().zip(&self.bodies.details);
        for (body, ball) in balls.filter(|(body, _)| body.level != VACANT) {
            body.surround(ball, &surroundings);
        }
        self.sleep.surround(&surroundings);
        self.coasting.forget();
    }
}

fn awake(bodies: &Bodies) -> impl Iterator<Item = (&Body, &Details)> + Clone {
    bodies.all.iter().zip(&bodies.details).filter(|(body, _)| body.level != VACANT)
}
