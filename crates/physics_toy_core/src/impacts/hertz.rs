//! Gathers the stiff balls that share an impact with their close neighbours.
//!
//! Pool balls squeeze by far more than the gaps in a rack, so a break is one impact of sixteen
//! balls.

use super::{
    Drift,
    link::Link,
    squeeze::{self, MOST_BALLS, Particle, Spread, Spring},
};
use crate::{bodies::Bodies, contacts::Proximity, geometry::Bounds};
use glam::DVec2;

#[derive(Clone, Debug, Default)]
pub(super) struct Hertz {
    balls: Vec<Particle<DVec2>>,
    pub links: Vec<Link>,
    /// By link.
    pub springs: Vec<Spring<DVec2>>,
    near: Vec<u32>,
}

fn stiffness(bodies: &Bodies, balls: [u32; 2]) -> f64 {
    squeeze::stiffness_of(balls.map(|ball| bodies.details(ball).stiffness))
}

impl Drift<'_> {
    /// Gathers the stiff balls that a link's impact will reach. Says whether they are more than two.
    pub(super) fn gather_stiff(&mut self, link: &Link, time: f64) -> bool {
        let speed = link.closing_speed(self.bodies);
        if speed <= 0.0 {
            return false;
        }
        let Spread { gap: reach, hardening } = Spread::of(
            link.mass(self.bodies),
            speed,
            stiffness(self.bodies, link.balls),
            link.proximity.radius,
        );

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
                let touching = offset.length() - proximity.gap.max(0.0);
                springs.push(Spring::new(
                    ends,
                    touching,
                    stiffness(self.bodies, slots) * hardening,
                ));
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
        squeeze::follow(balls, springs);
        for (spring, link) in springs.iter_mut().zip(&*links) {
            spring.impulse *= 0.5 * (1.0 + link.proximity.surface.restitution);
        }
    }
}
