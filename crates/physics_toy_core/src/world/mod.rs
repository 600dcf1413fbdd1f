//! The solver: what it is given, what it remembers, and what it tells.

mod coasting;
mod stepper;

use crate::{
    bodies::{Ball, Body, BodyStore, Moved, Sphere, Spheres, WallSet, store},
    common::{Fault, Fork, Id, LaneWidth, Threads},
    contacts::{Report, Touch, Touches},
    islands::{Rest, Sleep, Substeps},
    queries::{Sensors, Survey, sensors},
};
use coasting::Coasting;
use glam::DVec2;
use stepper::{Stage, Stepper};

/// A step that wakes an island is run again with it. After this many tries, every ball wakes.
const MOST_TRIES: u32 = 4;

/// All that a [`Solver`] carries from one step to the next.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Memory {
    /// The pairs that touched.
    pub touches: Vec<Touch>,
    /// How many substeps a step takes if something rests.
    pub resting_substeps: u32,
    /// Each sensor and a ball that was in it.
    pub inside: Vec<[Id; 2]>,
    /// The balls that are still or asleep.
    pub rests: Vec<(Id, Rest)>,
}

crate::setters!(Memory {
    with_touches(touches: Vec<Touch>),
    with_resting_substeps(resting_substeps: u32),
    with_inside(inside: Vec<[Id; 2]>),
    with_rests(rests: Vec<(Id, Rest)>),
});

/// Moves balls among walls, one step at a time.
///
/// It keeps its balls, walls and sensors until they are removed. Beyond them it has only its
/// [`Memory`], so a caller may hand in everything afresh for each step.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    store: BodyStore,
    spheres: Spheres,
    walls: WallSet,
    sensors: Sensors,
    touches: Touches,
    substeps: Substeps,
    sleep: Sleep,
    report: Report,
    // The rest is working space, kept to save allocation.
    stepper: Stepper,
    awake: Awake,
    coasting: Coasting,
}

/// Copies of the balls that are awake, while others sleep.
#[derive(Clone, Debug, Default)]
struct Awake {
    indices: Vec<u32>,
    ids: Vec<Id>,
    bodies: Vec<Body>,
    /// As they were before the step.
    spheres: Spheres,
}

impl Solver {
    /// Chooses the vector instructions, which changes no result.
    pub fn set_lane_width(&mut self, width: LaneWidth) {
        self.stepper.contacts.graph.lane_width = width;
    }

    /// Lets steps of many thousands of balls use several threads, which changes no result.
    pub fn set_threads(&mut self, fork: Fork) {
        self.stepper.broad_phase.threads = Threads(Some(fork));
        self.stepper.contacts.graph.threads = Threads(Some(fork));
    }

    /// Whether steps leave out the islands of balls that have lain still for half a second. They
    /// wake when anything about them changes, or a ball or a wall comes near.
    pub fn allow_sleep(&mut self, is_allowed: bool) {
        self.sleep.is_allowed = is_allowed;
    }

    /// Removes every ball that is not added again before the next step.
    pub fn clear_balls(&mut self) {
        self.store.begin();
        self.sensors.any_ball_senses = false;
        self.spheres.0.clear();
        self.coasting.forget();
    }

    /// Adds a ball, unless it cannot be simulated. The same order as last time is quickest.
    #[inline(always)]
    pub fn add_ball(&mut self, ball: Ball) -> Result<(), Fault> {
        self.sensors.any_ball_senses |= ball.senses;
        self.store.add(&ball)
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
        self.store.finish();
        self.spheres.0.sort_unstable_by_key(|&(serial, _)| serial);
        if !(seconds > 0.0 && seconds.is_finite()) {
            return;
        }
        let walls_changed = self.walls.has_changed();
        self.walls.begin_step(seconds);
        self.sleep.check(&mut self.store, &mut self.touches, (&self.walls, walls_changed), seconds);
        self.sensors.begin_step(&self.store.bodies, seconds);
        for tries_left in (0..MOST_TRIES).rev() {
            if self.try_step(seconds) {
                break;
            }
            if tries_left == 1 {
                self.sleep.wake_all();
            }
            self.sleep.check(&mut self.store, &mut self.touches, (&self.walls, false), seconds);
        }
        self.report.asleep = self.sleep.count();
        self.sensors.end_step(&self.store.bodies, &self.store.ids, seconds, &mut self.report);
    }

    /// Steps the balls that are awake. If they reach others, it wakes those, and undoes the step.
    fn try_step(&mut self, tick: f64) -> bool {
        let Self { store, spheres, walls, touches, sleep, stepper, awake, report, .. } = self;
        let any_asleep = sleep.count() > 0;
        let substeps = self.substeps;
        let (ids, bodies) = if any_asleep {
            awake.copy(store, sleep.count(), spheres);
            (&awake.ids[..], &mut awake.bodies[..])
        } else {
            (&store.ids[..], &mut store.bodies[..])
        };
        sleep.note_starts(bodies);
        let paths = &mut self.sensors.paths;
        let mut stage = Stage {
            ids,
            bodies,
            spheres,
            walls,
            touches,
            substeps: &mut self.substeps,
            any_asleep,
            paths,
            report,
        };
        stepper.run(&mut stage, tick);
        if any_asleep && sleep.wake_reached(bodies, &stepper.broad_phase.boxes) {
            self.substeps = substeps;
            walls.now = 0.0;
            spheres.0.clone_from(&awake.spheres.0);
            paths.retry();
            report.clear();
            return false;
        }

        report.stepped = ids.len();
        let pairs = &stepper.broad_phase.pairs[..];
        touches.update((pairs, &stepper.bounces), ids, walls, report);
        sleep.put_to_sleep((ids, bodies), (report.resting > 0).then_some(pairs), walls, tick);
        if any_asleep {
            paths.renumber(&awake.indices);
            for (&index, body) in awake.indices.iter().zip(&awake.bodies) {
                store.bodies[index as usize] = *body;
            }
        }
        true
    }

    /// Call after a step to let [`Self::coast`] take the next ones, if it can.
    pub fn prepare_to_coast(&mut self) {
        let BodyStore { ids, bodies, .. } = &self.store;
        let is_still = |id: Id| {
            store::find(ids, id.serial)
                .is_some_and(|index| bodies[index].motion.velocity == DVec2::ZERO)
        };
        let is_idle = |touch: Touch| {
            touch.normal_force == 0.0
                && is_still(touch.ids[0])
                && (touch.with_wall || is_still(touch.ids[1]))
        };
        if self.report.substeps == 1
            && self.report.impacts.is_empty()
            && self.substeps.are_fewest()
            && !self.sensors.are_any()
            && self.sleep.is_idle()
            && self.touches().all(is_idle)
        {
            let balls =
                ids.iter().zip(bodies).map(|(id, body)| (id.serial, body.radius, body.position));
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
        &self.store.ids
    }

    /// The state of the ball at this index of [`Self::ball_ids`].
    #[inline]
    pub fn ball(&self, index: usize) -> Option<Moved> {
        self.store.bodies.get(index).map(Body::moved)
    }

    /// The state of the ball with this serial. It is quickest if `added_after` is how many balls
    /// were added before it.
    #[inline(always)]
    pub fn find_ball(&self, serial: u64, added_after: usize) -> Option<Moved> {
        self.ball(self.store.index_of(serial, added_after)?)
    }

    /// Whether the last step left this ball asleep.
    pub fn is_asleep(&self, ball: Id) -> bool {
        store::find(&self.store.ids, ball.serial)
            .is_some_and(|index| self.store.bodies[index].asleep)
    }

    /// Brings a survey, which is new or was made of this solver, up to the end of the last step.
    pub fn survey(&self, survey: &mut Survey) {
        survey.update(&self.store.bodies, &self.store.ids, &self.walls);
    }

    /// Each sensor and a ball that the last step left in it, in an order that their serials fix.
    pub fn inside(&self) -> &[[Id; 2]] {
        &self.sensors.inside
    }

    /// What the last step did.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The same, to change before it is passed on.
    pub fn report_mut(&mut self) -> &mut Report {
        &mut self.report
    }

    /// The pairs that touched during the last step, or that sleep.
    pub fn touches(&self) -> impl Iterator<Item = Touch> + Clone {
        self.touches.iter()
    }

    /// A unit vector from `centre` into a wall of the last step, where that left it.
    pub fn normal_into(&self, wall: Id, centre: DVec2) -> Option<DVec2> {
        Some(self.walls.nearest(self.walls.index_of(wall)?, centre, 0.0).normal)
    }

    /// What the next step will start from, beside its balls and walls.
    pub fn memory(&self) -> Memory {
        Memory {
            touches: self.touches.in_order(),
            resting_substeps: self.substeps.count(),
            inside: self.sensors.inside.clone(),
            rests: self.sleep.rests(),
        }
    }

    /// Replaces its memory. Forces that no contact could bear are dropped.
    pub fn remember(&mut self, memory: Memory) {
        self.coasting.forget();
        self.touches.replace(memory.touches, |_| false);
        self.sleep.replace(memory.rests);
        self.sensors.inside = memory.inside;
        self.sensors.inside.sort_by_key(sensors::order);
        self.substeps = Substeps::nearest(memory.resting_substeps);
    }
}

impl Awake {
    fn copy(&mut self, store: &BodyStore, sleepers: usize, spheres: &Spheres) {
        let awake = (0..).zip(&store.bodies).filter(|(_, body)| !body.asleep);
        self.indices.clear();
        self.indices.extend(awake.map(|(index, _)| index).take(store.ids.len() - sleepers));
        self.ids.clear();
        self.ids.extend(self.indices.iter().map(|&index| store.ids[index as usize]));
        self.bodies.clear();
        self.bodies.extend(self.indices.iter().map(|&index| store.bodies[index as usize]));
        self.spheres.0.clone_from(&spheres.0);
    }
}
