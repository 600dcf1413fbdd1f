//! Solves resting contacts by warm-started sequential impulses, once before each drift and once
//! after. The scheme is Erin Catto's "soft step".

mod batch;
mod bodies;
mod colouring;
mod graph;
mod watch_list;

use crate::{
    bodies::{Body, WallSet},
    common::{Timing, larger},
    contacts::{Overlaps, Pair, Proximity},
};
use batch::{Contact, SPRING_ANGLE};
pub(crate) use bodies::{CALM_TRAVEL, SolverBodies};
use glam::DVec2;
use graph::ConstraintGraph;
pub(crate) use watch_list::WatchList;

/// A contact supports its balls if it bears this share of their weight. Balls that merely fall
/// side by side stay in exact free flight.
const SUPPORTING_SHARE: f64 = 0.01;

#[derive(Clone, Debug, Default)]
pub(crate) struct ContactSolver {
    pub graph: ConstraintGraph,
    pub solver_bodies: SolverBodies,
    count: usize,
    /// Whether a body may be marked as supported.
    any_supported: bool,
    /// The surface velocity at each contact with a moving wall, in this substep.
    moving_walls: Vec<DVec2>,
}

impl ContactSolver {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Starts a tick, and marks the balls that the last one left supported. Returns how far the
    /// most loaded spring would give with one substep, in radii.
    pub fn begin(
        &mut self,
        bodies: &mut [Body],
        pairs: &[Pair],
        walls: &WallSet,
        tick: f64,
    ) -> f64 {
        self.graph.clear(bodies.len());
        self.solver_bodies.clear(bodies.len());
        self.count = 0;
        self.any_supported = false;
        let mut worst = 0.0_f64;
        for pair in pairs.iter().filter(|pair| pair.normal_force > 0.0) {
            if pair.is_wall && pair.measure(bodies, walls, tick, |radii| radii).is_none() {
                continue;
            }
            self.any_supported |= support(pair, bodies, walls);
            let [a, b] = pair.balls().map(|ball| &bodies[ball as usize]);
            let strain = pair.normal_force * pair.inverse_mass(bodies);
            let radius = a.radius.min(b.radius);
            if strain > worst * radius {
                worst = strain / radius;
            }
        }
        worst * (tick / SPRING_ANGLE).powi(2)
    }

    /// Prepares for several substeps: finds the calm balls, and colours the near pairs.
    pub fn prepare(&mut self, bodies: &[Body], near_pairs: &mut [Pair], timing: &Timing) {
        if self.any_supported {
            self.solver_bodies.find_calm(bodies, timing);
        }
        self.graph.colour(near_pairs);
    }

    /// Makes a pair a contact, or renews it.
    #[inline(always)]
    pub fn add(
        &mut self,
        pair: &mut Pair,
        proximity: &Proximity,
        bodies: &[Body],
        walls: &WallSet,
        timing: &Timing,
    ) {
        let contact = Contact {
            normal: proximity.normal,
            gap: proximity.gap,
            mass: 1.0 / pair.inverse_mass(bodies),
            friction: proximity.surface.friction,
            push_out_speed: proximity.push_out_speed(timing.tick),
            normal_impulse: pair.normal_force * timing.substep,
            friction_impulse: pair.friction_force * timing.substep,
        };
        let colouring = self.graph.colouring(pair);
        colouring.set_contact(pair, &contact);
        if pair.is_wall && walls[pair.other].motion.is_some() {
            let centre = bodies[pair.ball as usize].position;
            self.moving_walls.push(walls.nearest(pair.other, centre, 0.0).velocity);
            colouring.join_wall(pair, (bodies.len() + self.moving_walls.len()) as u32);
        }
        self.count += usize::from(!std::mem::replace(&mut pair.resting, true));
    }

    /// Leaves a pair with no contact and no forces.
    #[inline(always)]
    pub fn remove(&mut self, pair: &mut Pair) {
        if std::mem::take(&mut pair.resting) {
            self.graph.colouring(pair).remove_contact(pair);
            self.count -= 1;
        }
        pair.normal_force = 0.0;
        pair.friction_force = 0.0;
    }

    /// Tells a pair what its contact, if it has one, now bears. `rate` is substeps a second.
    #[inline(always)]
    pub fn read(&mut self, pair: &mut Pair, rate: f64) {
        if pair.resting {
            let (normal_impulse, friction_impulse) = self.graph.colouring(pair).impulses(pair);
            pair.normal_force = normal_impulse * rate;
            pair.friction_force = friction_impulse * rate;
            pair.touched |= normal_impulse > 0.0;
        }
    }

    /// Before the drift: finds velocities that the contacts allow, and which active balls are
    /// supported. `watched` indexes the pairs of those balls.
    pub fn solve(
        &mut self,
        bodies: &mut [Body],
        (pairs, watched): (&mut [Pair], &[u32]),
        walls: &WallSet,
        timing: &Timing,
    ) {
        if self.count == 0 && !self.any_supported {
            return;
        }
        self.any_supported = true;
        self.solver_bodies.accelerate(bodies, &self.moving_walls, timing.substep);
        self.moving_walls.clear();
        let rate = 1.0 / timing.substep;
        self.graph.solve(&mut self.solver_bodies.motions, rate);

        for &ball in self.solver_bodies.active() {
            let body = &mut bodies[ball as usize];
            body.supported = false;
            body.squeeze = 0.0;
        }
        for &index in watched {
            let pair = &mut pairs[index as usize];
            self.read(pair, rate);
            support(pair, bodies, walls);
        }
        self.solver_bodies.launch(bodies, timing.substep);
    }

    /// After the drift: takes back the speed that the springs added.
    pub fn relax(&mut self, bodies: &mut [Body], overlaps: &Overlaps, timing: &Timing) {
        if !self.any_supported {
            return;
        }
        self.solver_bodies.land(bodies, |ball| overlaps.shift(ball), timing.substep);
        self.graph.relax(
            &mut self.solver_bodies.motions,
            &self.solver_bodies.travels,
            1.0 / timing.substep,
        );
        self.solver_bodies.hand_back(bodies, timing);
    }
}

/// Marks a pair's balls as supported and squeezed, if it pushes hard enough. Says whether it does.
#[inline(always)]
fn support(pair: &Pair, bodies: &mut [Body], walls: &WallSet) -> bool {
    let [a, b] = pair.balls().map(|ball| &bodies[ball as usize]);
    let weight = larger(a.weight(), b.weight());
    let supports = pair.normal_force * pair.inverse_mass(bodies) > SUPPORTING_SHARE * weight;
    if supports {
        // On a wall, a ball is only ever sent along it. In a pile, it can be pressed any way.
        let squeeze = if pair.is_wall {
            walls.nearest(pair.other, a.position, 0.0).normal.perp_dot(a.forces.acceleration).abs()
        } else {
            weight
        };
        for ball in pair.balls() {
            let body = &mut bodies[ball as usize];
            (body.supported, body.squeeze) = (true, larger(squeeze, body.squeeze));
        }
    }
    supports
}
