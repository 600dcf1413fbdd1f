//! Resting contacts: stiff, heavily damped springs with Coulomb friction, solved by warm-started
//! sequential impulses. The scheme is Erin Catto's "soft step".

use crate::{
    body::Body,
    motion::{Meeting, Motion, SLIP_MASS_SHARE},
    pair::Pair,
    proximity::Proximity,
    wall_set::WallSet,
};
use glam::DVec2;
use std::f64::consts::TAU;

/// Radians that a contact spring turns in a substep: a quarter cycle. Stiffer springs jitter.
const SPRING_ANGLE: f64 = TAU / 4.0;

/// The springs' damping ratio. Less makes piles ring; more makes overlap slow to go.
const DAMPING_RATIO: f64 = 10.0;

/// The share of its overlap that a spring tries to remove in a substep.
const RECOVERY: f64 = SPRING_ANGLE / (2.0 * DAMPING_RATIO + SPRING_ANGLE);

/// The share of its impulse that a spring gives up in a substep.
const YIELD: f64 = 1.0 / (1.0 + SPRING_ANGLE * (2.0 * DAMPING_RATIO + SPRING_ANGLE));

/// A contact supports its balls if it bears this share of their weight. Balls that merely fall
/// side by side stay in exact free flight.
const SUPPORTING_SHARE: f64 = 0.01;

#[derive(Clone, Debug)]
struct Contact {
    /// Indices of motions. A wall's is the last.
    ends: [u32; 2],
    pair: u32,
    normal: DVec2,
    gap: f64,
    mass: f64,
    friction: f64,
    /// The fastest that the spring may part the pair.
    push_out_limit: f64,
    push: f64,
    rub: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RestingContacts {
    between_balls: Vec<Contact>,
    /// Solved last, so that a load squeezes balls into each other before it does into walls.
    on_walls: Vec<Contact>,
    /// One for each body, then one for all walls.
    motions: Vec<Motion>,
    /// The substep, in seconds.
    duration: f64,
    /// Whether a body may still be marked as supported by the last substep's contacts.
    any_supported: bool,
}

impl RestingContacts {
    /// Before a step's first substep: marks the balls that the last step left supported.
    pub fn recall_supports(&mut self, bodies: &mut [Body], pairs: &[Pair], walls: &WallSet) {
        for pair in pairs.iter().filter(|pair| pair.push > 0.0) {
            if let Some((proximity, _)) = pair.measure(bodies, walls, |radii| radii) {
                let (other, inverse_mass) = other_end(pair, bodies);
                support(bodies, pair.ball, other, proximity.normal, pair.push * inverse_mass);
                self.any_supported = true;
            }
        }
    }

    pub fn begin(&mut self, duration: f64) {
        self.between_balls.clear();
        self.on_walls.clear();
        self.duration = duration;
    }

    pub fn count(&self) -> usize {
        self.between_balls.len() + self.on_walls.len()
    }

    #[inline]
    pub fn add(
        &mut self,
        index: usize,
        pair: &Pair,
        proximity: &Proximity,
        tick: f64,
        bodies: &[Body],
    ) {
        let list = if pair.is_wall { &mut self.on_walls } else { &mut self.between_balls };
        let (other, inverse_mass) = other_end(pair, bodies);
        let push = pair.push * self.duration;
        // The limit is on top of what the load makes the spring give, or heavy loads would sink.
        let giving_speed = push * inverse_mass * (YIELD / (1.0 - YIELD));
        list.push(Contact {
            ends: [pair.ball, other],
            pair: index as u32,
            normal: proximity.normal,
            gap: proximity.gap,
            mass: 1.0 / inverse_mass,
            friction: proximity.surface.friction,
            push_out_limit: proximity.push_out_speed(tick) + giving_speed,
            push,
            rub: pair.rub * self.duration,
        });
    }

    /// Before the drift: finds velocities that the contacts allow, and which balls are supported.
    pub fn solve(&mut self, bodies: &mut [Body]) {
        let any_contacts = self.count() > 0;
        if std::mem::replace(&mut self.any_supported, any_contacts) {
            for body in &mut *bodies {
                (body.supported, body.squeeze) = (false, 0.0);
            }
        }
        if !any_contacts {
            return;
        }
        let duration = self.duration;
        let unhindered = |body: &Body| body.forces.velocity_after(body.motion.velocity, duration);
        self.motions.clear();
        self.motions
            .extend(bodies.iter().map(|body| Motion { velocity: unhindered(body), ..body.motion }));
        self.motions.push(Motion::default());

        for contacts in [&self.between_balls, &self.on_walls] {
            for contact in contacts {
                let mut meeting = contact.meeting(&mut self.motions);
                meeting.push(contact.push);
                meeting.rub(contact.rub);
            }
        }
        for contacts in [&mut self.between_balls, &mut self.on_walls] {
            for contact in contacts {
                contact.solve(&mut self.motions, 1.0 / duration, true);
                let [ball, other] = contact.ends;
                let force = contact.push / duration;
                support(bodies, ball, other, contact.normal, force / contact.mass);
            }
        }

        for (body, solved) in bodies.iter_mut().zip(&self.motions) {
            let velocity = if body.supported {
                solved.velocity
            } else {
                body.motion.velocity + (solved.velocity - unhindered(body))
            };
            body.motion = Motion { velocity, ..*solved };
        }
    }

    /// After the drift: takes back the speed that the springs added, and hands the pairs their
    /// forces. Balls that were struck are left alone, or a cradle would lose speed.
    pub fn relax(&mut self, bodies: &mut [Body], pairs: &mut [Pair]) {
        if self.count() == 0 {
            return;
        }
        for (motion, body) in self.motions.iter_mut().zip(&*bodies) {
            *motion = body.motion;
        }
        let rate = 1.0 / self.duration;
        for contacts in [&mut self.between_balls, &mut self.on_walls] {
            for contact in contacts {
                let [a, b] = contact.ends.map(|end| {
                    bodies
                        .get(end as usize)
                        .map_or((0, DVec2::ZERO), |body| (body.events, body.chord))
                });
                let pair = &mut pairs[contact.pair as usize];
                pair.touched |= contact.push > 0.0;
                if a.0 == 0 && b.0 == 0 {
                    contact.gap += contact.normal.dot(b.1 - a.1) * self.duration;
                    contact.solve(&mut self.motions, rate, false);
                }
                (pair.push, pair.rub) = (contact.push * rate, contact.rub * rate);
            }
        }
        for (body, relaxed) in bodies.iter_mut().zip(&self.motions) {
            body.motion = *relaxed;
        }
    }
}

impl Contact {
    #[inline(always)]
    fn meeting<'a>(&self, motions: &'a mut [Motion]) -> Meeting<'a> {
        let [a, b] = motions
            .get_disjoint_mut(self.ends.map(|end| end as usize))
            .expect("a contact joins two different motions");
        Meeting { a, b, normal: self.normal }
    }

    /// One iteration. `rate` is substeps a second.
    #[inline(always)]
    fn solve(&mut self, motions: &mut [Motion], rate: f64, springy: bool) {
        let mut meeting = self.meeting(motions);
        let (allowed_speed, kept) = if self.gap > 0.0 {
            (self.gap * rate, 1.0)
        } else if springy {
            ((self.gap * rate * RECOVERY).max(-self.push_out_limit), 1.0 - YIELD)
        } else {
            (0.0, 1.0)
        };
        let push =
            (kept * (self.push + self.mass * (meeting.closing_speed() - allowed_speed))).max(0.0);
        // Friction acts across the normal, so both impulses can be found from the same velocities.
        let grip = self.friction * push;
        let rub =
            (self.rub + self.mass * SLIP_MASS_SHARE * meeting.slip_speed()).min(grip).max(-grip);
        meeting.push(push - self.push);
        meeting.rub(rub - self.rub);
        (self.push, self.rub) = (push, rub);
    }
}

/// The index of a pair's second motion, and the inverse of the pair's mass.
#[inline(always)]
fn other_end(pair: &Pair, bodies: &[Body]) -> (u32, f64) {
    let inverse_mass = |index: u32| bodies[index as usize].motion.inverse_mass;
    if pair.is_wall {
        (bodies.len() as u32, inverse_mass(pair.ball))
    } else {
        (pair.other, inverse_mass(pair.ball) + inverse_mass(pair.other))
    }
}

/// Notes that a contact holds two balls apart with acceleration `borne`. An index past the last
/// body means a wall.
#[inline(always)]
fn support(bodies: &mut [Body], ball: u32, other: u32, normal: DVec2, borne: f64) {
    let acceleration = bodies[ball as usize].forces.acceleration;
    let size = |vector: DVec2| vector.abs().element_sum();
    let (weight, squeeze) = match bodies.get(other as usize) {
        // In a pile, a ball can be pressed any way. On a wall, it is only ever sent along it.
        Some(other) => {
            let weight = size(acceleration).max(size(other.forces.acceleration));
            (weight, weight)
        }
        None => (size(acceleration), normal.perp_dot(acceleration).abs()),
    };
    if borne > SUPPORTING_SHARE * weight {
        for end in [ball, other] {
            if let Some(body) = bodies.get_mut(end as usize) {
                body.supported = true;
                body.squeeze = body.squeeze.max(squeeze);
            }
        }
    }
}
