//! Two things that touch at the instant of an impact, and what impulses between them do.
//!
//! A sphere's impact is a true one in three dimensions, after which the table takes away any
//! vertical speed. For other balls, the same formulas stay in the plane.

use crate::{
    bodies::{Bodies, Body, Nose, WallSet},
    contacts::{Impact, Proximity},
};
use glam::{DVec2, DVec3};

/// The wall at one end of a link.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub index: u32,
    pub velocity: DVec2,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    /// Two balls in order of serial, or one twice.
    pub balls: [u32; 2],
    pub wall: Option<Side>,
    pub proximity: Proximity,
    /// From this closing speed it has an impact.
    pub impact_speed: f64,
    /// The rest is of the round that is being solved.
    pub before: [DVec2; 2],
    pub impulse: f64,
    pub friction_impulse: DVec3,
}

impl Link {
    pub fn new(
        balls: [u32; 2],
        wall: Option<Side>,
        proximity: Proximity,
        impact_speed: f64,
    ) -> Self {
        let before = [DVec2::ZERO; 2];
        Self {
            balls,
            wall,
            proximity,
            impact_speed,
            before,
            impulse: 0.0,
            friction_impulse: DVec3::ZERO,
        }
    }

    /// Its one or two balls.
    #[inline(always)]
    pub fn ends(&self) -> &[u32] {
        &self.balls[..if self.wall.is_some() { 1 } else { 2 }]
    }

    #[inline(always)]
    pub fn velocities(&self, bodies: &Bodies) -> [DVec2; 2] {
        let [one, another] = self.balls.map(|ball| bodies[ball].motion.velocity);
        [one, self.wall.map_or(another, |wall| wall.velocity)]
    }

    /// The first's velocity, seen from the second.
    #[inline(always)]
    pub fn approach(&self, bodies: &Bodies) -> DVec2 {
        let [one, another] = self.velocities(bodies);
        one - another
    }

    #[inline(always)]
    pub fn closing_speed(&self, bodies: &Bodies) -> f64 {
        self.proximity.normal.dot(self.approach(bodies))
    }

    #[inline(always)]
    pub fn mass(&self, bodies: &Bodies) -> f64 {
        1.0 / self.ends().iter().map(|&ball| bodies[ball].motion.inverse_mass).sum::<f64>()
    }

    /// Gives the second this momentum, from the first.
    #[inline(always)]
    pub fn push(&self, bodies: &mut Bodies, impulse: DVec2) {
        for (&ball, sign) in self.ends().iter().zip([-1.0, 1.0]) {
            let motion = &mut bodies[ball].motion;
            motion.velocity += impulse * (sign * motion.inverse_mass);
        }
    }

    pub fn mirrors(&self, bodies: &Bodies) -> bool {
        self.wall.is_none() && self.balls.iter().all(|&ball| bodies.details(ball).mirrors)
    }

    pub fn is_stiff(&self, bodies: &Bodies) -> bool {
        self.wall.is_none() && self.balls.iter().all(|&ball| bodies.details(ball).is_stiff)
    }

    #[inline(always)]
    pub fn is_smooth(&self, bodies: &Bodies) -> bool {
        self.proximity.surface.friction == 0.0
            && self.ends().iter().all(|&ball| !bodies.details(ball).is_sphere)
    }

    /// How the first's surface slides past the second's, where they meet along `normal`.
    pub fn slip(&self, bodies: &Bodies, normal: DVec3) -> DVec3 {
        let rim = |&slot: &u32| {
            let ball = bodies.details(slot);
            let roll = if ball.is_sphere { ball.sphere.roll } else { DVec2::ZERO };
            (roll * bodies[slot].radius).extend(bodies[slot].motion.rim_speed)
        };
        let rims: DVec3 = self.ends().iter().map(rim).sum();
        self.approach(bodies).extend(0.0).reject_from_normalized(normal) + rims.cross(normal)
    }

    /// Their mass against slipping.
    pub fn slip_mass(&self, bodies: &Bodies) -> f64 {
        let inverse = |&ball: &u32| {
            bodies[ball].motion.inverse_mass * (1.0 + bodies.details(ball).rim_response)
        };
        1.0 / self.ends().iter().map(inverse).sum::<f64>()
    }

    /// Coulomb's coefficient at this slip.
    pub fn friction(&self, bodies: &Bodies, slip: DVec3) -> f64 {
        let spheres = self.balls.iter().map(|&ball| bodies.details(ball));
        let clinging = spheres.filter(|ball| ball.is_sphere && self.wall.is_none());
        let cling = clinging.map(|ball| ball.sphere.cling_at(slip.length())).fold(0.0, f64::max);
        self.proximity.surface.friction + cling
    }

    /// Applies an impulse of friction, which lowers a slip along it.
    pub fn rub(&self, bodies: &mut Bodies, normal: DVec3, impulse: DVec3) {
        self.push(bodies, impulse.truncate());
        for &slot in self.ends() {
            let body = &mut bodies.all[slot as usize];
            let ball = &mut bodies.details[slot as usize];
            let twist = normal.cross(impulse) * (ball.rim_response * body.motion.inverse_mass);
            body.motion.rim_speed -= twist.z;
            if ball.is_sphere {
                ball.sphere.roll -= twist.truncate() / body.radius;
            }
        }
    }

    /// Resolves an impact that no other shares. Friction stops where slip ends.
    #[inline(always)]
    pub fn bounce(&mut self, bodies: &mut Bodies, walls: &WallSet) {
        let normal = self.proximity.normal;
        let response = (1.0 + self.proximity.surface.restitution) * self.mass(bodies);
        self.impulse = response * self.closing_speed(bodies).max(0.0);
        if self.is_smooth(bodies) {
            return self.push(bodies, normal * self.impulse);
        }
        if let Some(wall) = self.wall.filter(|wall| {
            (f64::MIN_POSITIVE..1.0).contains(&walls[wall.index].nose)
                && bodies.details(self.balls[0]).is_sphere
        }) {
            return self.rebound(bodies, wall.velocity, walls[wall.index].nose);
        }
        let cushion = self.wall.filter(|_| bodies.details(self.balls[0]).is_sphere);
        let rise = cushion.map_or(0.0, |wall| walls[wall.index].nose);
        let level = (1.0 - rise * rise).sqrt();
        let tilted = (normal * level).extend(rise);
        let slip = self.slip(bodies, tilted);
        self.impulse *= level;
        let grip = self.friction(bodies, slip) * self.impulse;
        let friction_impulse = (slip * self.slip_mass(bodies)).clamp_length_max(grip);
        self.push(bodies, tilted.truncate() * self.impulse);
        self.rub(bodies, tilted, friction_impulse);
    }

    /// The same for a sphere, and a cushion that presses it onto the cloth.
    #[inline(never)]
    fn rebound(&mut self, bodies: &mut Bodies, velocity: DVec2, rise: f64) {
        let Proximity { normal, surface, .. } = self.proximity;
        let nose = Nose {
            normal,
            rise,
            velocity,
            restitution: surface.restitution,
            friction: surface.friction,
        };
        let Body { motion, radius, .. } = &mut bodies.all[self.balls[0] as usize];
        let ball = &mut bodies.details[self.balls[0] as usize];
        let mut rim = (ball.sphere.roll * *radius).extend(motion.rim_speed);
        let change =
            bodies.cushioning.rebound(nose, &mut motion.velocity, &mut rim, ball.rim_response);
        self.impulse = change / motion.inverse_mass;
        ball.sphere.roll = rim.truncate() / *radius;
        motion.rim_speed = rim.z;
    }

    /// Resolves an impact by turning round whichever is heading into the other.
    pub fn mirror(&mut self, bodies: &mut Bodies) {
        for (ball, sign) in self.balls.into_iter().zip([1.0, -1.0]) {
            let motion = &mut bodies[ball].motion;
            let toward = self.proximity.normal * sign;
            let change = 2.0 * toward.dot(motion.velocity).max(0.0);
            motion.velocity -= toward * change;
            self.impulse = self.impulse.max(change / motion.inverse_mass);
        }
    }

    /// `speed` is how fast it closed.
    #[inline(always)]
    pub fn impact(&self, bodies: &Bodies, walls: &WallSet, speed: f64) -> Impact {
        let [id, others_id] = self.balls.map(|ball| bodies.details(ball).id);
        let body = &bodies[self.balls[0]];
        let normal = self.proximity.normal;
        Impact {
            ids: [id, self.wall.map_or(others_id, |wall| walls[wall.index].id)],
            with_wall: self.wall.is_some(),
            point: body.position + normal * body.radius,
            normal,
            speed,
            impulse: self.impulse,
            before: self.before,
            after: self.velocities(bodies),
        }
    }

    #[inline(always)]
    pub fn closing_speed_before(&self) -> f64 {
        self.proximity.normal.dot(self.before[0] - self.before[1]).max(0.0)
    }
}
