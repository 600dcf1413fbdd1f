//! An impact that stiff balls share with their close neighbours, by Hertz's law: F = K·δ^1.5.
//!
//! Pool balls squeeze by far more than the gaps in a rack, so a break is one impact of sixteen
//! balls. It is followed in steps of microseconds, in a time of its own. Only the impulses are kept.

use super::{Drift, link::Link};
use crate::{bodies::Bodies, contacts::Proximity, geometry::Bounds};
use glam::DVec2;

/// A contact lasts while its balls would have closed by this many times its deepest squeeze.
const DURATION: f64 = 2.943;

/// Radians that the stiffest spring turns in a step. A break's speeds are then true to 0.5%.
const STEP_ANGLE: f64 = 0.2;

/// These bound the cost. A larger cluster is taken as rigid.
const MOST_BALLS: usize = 128;
const MOST_STEPS: usize = 4096;

/// Balls that would squeeze by more than this many radii are made that much stiffer.
const DEEPEST: f64 = 0.1;

#[derive(Clone, Debug, Default)]
pub(super) struct Hertz {
    balls: Vec<Particle>,
    pub links: Vec<Link>,
    /// By link.
    pub springs: Vec<Spring>,
    near: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Particle {
    slot: u32,
    position: DVec2,
    velocity: DVec2,
    inverse_mass: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Spring {
    /// Among the particles.
    ends: [usize; 2],
    /// The distance at which it begins to push.
    reach: f64,
    stiffness: f64,
    pub impulse: DVec2,
    /// The fastest that it closed.
    pub speed: f64,
    /// The step in which it first pushed.
    pub first_step: usize,
}

fn stiffness(bodies: &Bodies, balls: [u32; 2]) -> f64 {
    2.0 / balls.iter().map(|&ball| 1.0 / bodies.details(ball).stiffness).sum::<f64>()
}

impl Drift<'_> {
    /// Gathers the stiff balls that a link's impact will reach. Says whether they are more than two.
    pub(super) fn gather_stiff(&mut self, link: &Link, time: f64) -> bool {
        let speed = link.closing_speed(self.bodies);
        if speed <= 0.0 {
            return false;
        }
        let energy = 0.5 * link.mass(self.bodies) * speed * speed;
        let natural = libm::pow(2.5 * energy / stiffness(self.bodies, link.balls), 0.4);
        let squeeze = natural.min(DEEPEST * link.proximity.radius);
        let hardening = libm::pow(natural / squeeze, 2.5);
        let reach = DURATION * squeeze;

        let Hertz { balls, links, springs, near } = &mut self.impacts.hertz;
        let particle = |slot: u32, bodies: &mut Bodies| {
            let body = &mut bodies[slot];
            body.advance_to(time);
            let inverse_mass = body.motion.inverse_mass;
            Particle { slot, position: body.position, velocity: body.motion.velocity, inverse_mass }
        };
        balls.clear();
        links.clear();
        springs.clear();
        balls.push(particle(link.balls[0], self.bodies));
        let mut index = 0;
        while let Some(&Particle { slot, position, .. }) = balls.get(index) {
            let radius = self.bodies[slot].radius;
            near.clear();
            self.broad_phase.search(
                slot,
                self.bodies,
                &Bounds::around(position, position, radius + reach),
                near,
            );
            near.retain(|&other| {
                let body = &self.bodies[other];
                body.position_at(time).distance(position) < radius + body.radius + reach
                    && self.bodies.details(other).is_stiff
                    && self.bodies.meet(slot, other)
                    && !body.held
                    && !self.bodies.is_special(other)
            });
            near.sort_unstable_by_key(|&other| self.bodies.serial(other));
            for &other in &*near {
                let known = balls.iter().position(|ball| ball.slot == other);
                if known.is_some_and(|known| known <= index) {
                    continue;
                }
                let others_index = known.unwrap_or(balls.len());
                balls.extend(known.is_none().then(|| particle(other, self.bodies)));
                let slots = self.bodies.in_order([slot, other]);
                let ends =
                    if slots[0] == slot { [index, others_index] } else { [others_index, index] };
                let offset = balls[ends[1]].position - balls[ends[0]].position;
                let proximity = Proximity::of_balls(self.bodies, slots, offset);
                links.push(Link::new(slots, None, proximity, 0.0));
                springs.push(Spring {
                    ends,
                    reach: offset.length() - proximity.gap.max(0.0),
                    stiffness: stiffness(self.bodies, slots) * hardening,
                    impulse: DVec2::ZERO,
                    speed: 0.0,
                    first_step: usize::MAX,
                });
            }
            index += 1;
            if balls.len() > MOST_BALLS {
                return false;
            }
        }
        balls.len() > 2
    }
}

impl Hertz {
    /// Finds each spring's impulse. The balls are followed as if elastic, and then each link keeps
    /// the share that gives a lone pair its restitution.
    pub fn integrate(&mut self) {
        let Self { balls, links, springs, .. } = self;
        let (seconds, patience) = time_scales(balls, springs);
        let mut quiet_for = 0.0;
        for step in 0..MOST_STEPS {
            balls.iter_mut().for_each(|ball| ball.position += ball.velocity * seconds);
            quiet_for += seconds;
            // All forces come from the same velocities, so no spring is favoured.
            let mut velocities = [DVec2::ZERO; MOST_BALLS];
            for spring in &mut *springs {
                let [a, b] = spring.ends.map(|end| &balls[end]);
                let offset = b.position - a.position;
                if offset.length_squared() >= spring.reach * spring.reach {
                    continue;
                }
                let distance = offset.length();
                let normal = offset / distance;
                let squeeze = (spring.reach - distance).max(0.0);
                let closing_speed = normal.dot(a.velocity - b.velocity);
                let impulse = normal * (spring.stiffness * squeeze * squeeze.sqrt() * seconds);
                if distance > 0.0 {
                    velocities[spring.ends[0]] -= impulse * a.inverse_mass;
                    velocities[spring.ends[1]] += impulse * b.inverse_mass;
                    spring.impulse += impulse;
                    spring.speed = spring.speed.max(closing_speed);
                    spring.first_step = spring.first_step.min(step);
                    quiet_for = 0.0;
                }
            }
            balls.iter_mut().zip(velocities).for_each(|(ball, change)| ball.velocity += change);
            if quiet_for > patience {
                break;
            }
        }
        for (spring, link) in springs.iter_mut().zip(&*links) {
            spring.impulse *= 0.5 * (1.0 + link.proximity.surface.restitution);
        }
    }
}

/// The length of a step, and how long the cluster must be quiet for the impact to be over.
fn time_scales(balls: &[Particle], springs: &[Spring]) -> (f64, f64) {
    let mass: f64 = balls.iter().map(|ball| 1.0 / ball.inverse_mass).sum();
    let drift = balls.iter().map(|ball| ball.velocity / ball.inverse_mass).sum::<DVec2>() / mass;
    let energy: f64 = balls
        .iter()
        .map(|ball| 0.5 * ball.velocity.distance_squared(drift) / ball.inverse_mass)
        .sum();
    let rate_squared = |spring: &Spring| {
        let squeeze = libm::pow(2.5 * energy / spring.stiffness, 0.4);
        let inverse_mass: f64 = spring.ends.iter().map(|&end| balls[end].inverse_mass).sum();
        1.5 * spring.stiffness * squeeze.sqrt() * inverse_mass
    };
    let period = 1.0 / springs.iter().map(rate_squared).fold(0.0, f64::max).sqrt();
    (STEP_ANGLE * period, 4.0 * period)
}
