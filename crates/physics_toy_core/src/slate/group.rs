//! Follows a group of spheres through a step, in three dimensions.
//!
//! Substeps end just short of each fast contact, which then has its impact. Slower ones are held apart by
//! impulses that only take speed away. So no overlap grows, and no energy is gained.

use super::{
    LOW,
    obstacle::{Approach, BENEATH, Obstacle, Table},
    orb::Orb,
};
use crate::{
    bodies::{Cushioning, Nose},
    contacts::Impact,
    impacts::squeeze::{self, Particle, Spread, Spring},
};
use glam::{DVec2, DVec3};

/// A gap that counts as none, in radii. A substep near a contact is as long as it takes to fall half this far.
const TOUCHING: f64 = 1e-4;

/// A pair that nothing presses together has an impact from this closing speed, in radii a second.
const SLOWEST_IMPACT: f64 = 0.02;

/// A group gets so many substeps, and so many impacts for each sphere. After that, nothing bounces.
const MOST_SUBSTEPS: u32 = 400;
const IMPACTS_A_SPHERE: usize = 64;

/// The most passes over the resting contacts in a substep.
const PASSES: u32 = 24;

/// A sphere, and something that it may reach in this step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub orb: usize,
    pub obstacle: Obstacle,
    approach: Option<Approach>,
}

impl Touch {
    pub fn new(orb: usize, obstacle: Obstacle) -> Self {
        Self { orb, obstacle, approach: None }
    }

    fn other(&self) -> Option<usize> {
        if let Obstacle::Ball(other) = self.obstacle { Some(other) } else { None }
    }
}

pub(super) struct Group<'a> {
    pub table: Table<'a>,
    pub cushioning: Cushioning,
    pub orbs: &'a mut [Orb],
    pub touches: &'a mut [Touch],
    pub impacts: &'a mut Vec<Impact>,
    /// The longest substep near a contact.
    pub short_step: f64,
}

impl Group<'_> {
    pub fn short_step(orbs: &[Orb], gravity: f64, seconds: f64) -> f64 {
        let radius = orbs.iter().map(|orb| orb.radius).fold(f64::INFINITY, f64::min);
        (TOUCHING * radius / gravity)
            .sqrt()
            .clamp(4.0 * seconds / f64::from(MOST_SUBSTEPS), 0.25 * seconds)
    }

    pub fn run(&mut self, seconds: f64) {
        let mut impacts_left = IMPACTS_A_SPHERE * self.orbs.len();
        let mut time = 0.0;
        for substep in 1..=MOST_SUBSTEPS {
            for touch in &mut *self.touches {
                touch.approach =
                    self.table.approach(&self.orbs[touch.orb], touch.obstacle, self.orbs, time);
            }
            while let Some((index, approach)) = self.hardest_impact().filter(|_| impacts_left > 0) {
                impacts_left -= 1;
                self.strike(self.touches[index], approach);
            }
            let left = seconds - time;
            let share = left / f64::from(1 + MOST_SUBSTEPS - substep);
            let may_wait = impacts_left > 0 && substep < MOST_SUBSTEPS / 2;
            let length =
                if may_wait { self.safe_length(left) } else { self.short_step.clamp(share, left) };
            self.advance(length);
            time += length;
            if length == left {
                break;
            }
        }
        self.settle();
    }

    /// How fast its sphere moves past the other side, at their centres.
    #[inline(always)]
    fn velocity(&self, touch: &Touch, approach: &Approach) -> DVec3 {
        let others =
            touch.other().map_or(approach.velocity.extend(0.0), |other| self.orbs[other].velocity);
        self.orbs[touch.orb].velocity - others
    }

    /// The closing speed from which it has an impact.
    #[inline(always)]
    fn impact_speed(&self, touch: &Touch, approach: &Approach) -> f64 {
        let pressing = self.table.slate.gravity * approach.normal.z.abs();
        2.0 * pressing * self.short_step + SLOWEST_IMPACT * self.orbs[touch.orb].radius
    }

    fn near(&self) -> impl Iterator<Item = (usize, &Touch, &Approach)> {
        self.touches
            .iter()
            .enumerate()
            .filter_map(|(index, touch)| Some((index, touch, touch.approach.as_ref()?)))
    }

    fn hardest_impact(&self) -> Option<(usize, Approach)> {
        let mut hardest = (0.0, None);
        for (index, touch, approach) in self.near() {
            let closing = approach.normal.dot(self.velocity(touch, approach));
            let is_touching = approach.gap <= TOUCHING * self.orbs[touch.orb].radius;
            if is_touching && closing > hardest.0 && closing > self.impact_speed(touch, approach) {
                hardest = (closing, Some((index, *approach)));
            }
        }
        hardest.1
    }

    /// How long it is sure that no impact is due, up to `left`.
    fn safe_length(&self, left: f64) -> f64 {
        let gravity = self.table.slate.gravity;
        let mut length = left;
        for (_, touch, approach) in self.near() {
            let closing = approach.normal.dot(self.velocity(touch, approach));
            if approach.gap > (closing.max(0.0) + gravity * length) * length {
                continue;
            }
            length = length.min(self.short_step);
            if closing > self.impact_speed(touch, approach) {
                let gap = approach.gap - 0.5 * TOUCHING * self.orbs[touch.orb].radius;
                length = length.min(gap / (closing + gravity * length));
            }
        }
        length
    }

    fn advance(&mut self, seconds: f64) {
        let fall = self.table.slate.gravity * seconds;
        for orb in &mut *self.orbs {
            let level = orb.forces.velocity_after(orb.velocity.truncate(), seconds);
            orb.velocity = level.extend(orb.velocity.z - fall);
            orb.is_borne = false;
        }
        self.hold_apart(seconds);
        for orb in &mut *self.orbs {
            orb.position += orb.velocity.truncate() * seconds;
            // In free flight, this is its true parabola.
            orb.height += (orb.velocity.z + if orb.is_borne { 0.0 } else { 0.5 * fall }) * seconds;
        }
    }

    /// Takes away whatever speed would close a gap within a substep of this length.
    fn hold_apart(&mut self, seconds: f64) {
        for pass in 0..PASSES {
            let mut is_done = true;
            for index in 0..self.touches.len() {
                let touch = self.touches[index];
                let Some(approach) = touch.approach else { continue };
                let closing = approach.normal.dot(self.velocity(&touch, &approach));
                let excess = closing - approach.gap.max(0.0) / seconds;
                if excess * seconds <= 1e-6 * TOUCHING * self.orbs[touch.orb].radius {
                    continue;
                }
                is_done = false;
                let impulse = excess * self.mass(&touch);
                self.push(&touch, approach.normal, approach.normal * impulse);
                // The cloth has its own way with a sphere that is on it.
                if touch.obstacle != Obstacle::Slate && pass < PASSES / 2 {
                    self.rub(&touch, &approach, impulse);
                }
                for end in [touch.orb].into_iter().chain(touch.other()) {
                    self.orbs[end].is_borne = true;
                }
            }
            if is_done {
                break;
            }
        }
    }

    /// Puts on the cloth each sphere that is as good as there.
    fn settle(&mut self) {
        let slate = self.table.slate;
        for orb in &mut *self.orbs {
            if !((-BENEATH..=TOUCHING).contains(&(orb.height / orb.radius))
                && slate.bears(orb.position, 0.0))
            {
                continue;
            }
            // One that has grazed a hole comes out a little low, and pays for the climb.
            if orb.height < 0.0 {
                let share = 2.0 * slate.gravity * orb.height / orb.velocity.length_squared();
                orb.velocity *= (1.0 + share).max(0.0).sqrt();
                orb.height = 0.0;
            }
            if orb.velocity.z.abs() <= slate.least_rebound(orb.radius) {
                orb.height = 0.0;
                orb.velocity.z = 0.0;
            }
        }
    }

    #[inline(always)]
    fn ends(&self, touch: &Touch) -> impl Iterator<Item = &Orb> + Clone {
        [touch.orb].into_iter().chain(touch.other()).map(|end| &self.orbs[end])
    }

    #[inline(always)]
    fn mass(&self, touch: &Touch) -> f64 {
        1.0 / self.ends(touch).map(|orb| orb.inverse_mass).sum::<f64>()
    }

    /// Gives the other side this momentum, from its sphere.
    #[inline(always)]
    fn push(&mut self, touch: &Touch, normal: DVec3, impulse: DVec3) {
        self.orbs[touch.orb].push(normal, -impulse);
        if let Some(other) = touch.other() {
            self.orbs[other].push(-normal, impulse);
        }
    }

    /// Applies the friction that a normal impulse allows. It stops where slip ends.
    fn rub(&mut self, touch: &Touch, approach: &Approach, impulse: f64) {
        let normal = approach.normal;
        let rims: DVec3 = self.ends(touch).map(|orb| orb.rim).sum();
        let slip =
            self.velocity(touch, approach).reject_from_normalized(normal) + rims.cross(normal);
        let clinging = self.ends(touch).filter(|_| touch.other().is_some());
        let cling = clinging.map(|orb| orb.sphere.cling_at(slip.length())).fold(0.0, f64::max);
        let response: f64 =
            self.ends(touch).map(|orb| orb.inverse_mass * (1.0 + orb.rim_response)).sum();
        let grip = (approach.surface.friction + cling) * impulse;
        self.push(touch, normal, (slip / response).clamp_length_max(grip));
    }

    fn strike(&mut self, touch: Touch, approach: Approach) {
        let before = self.level_velocities(&touch, &approach);
        let speed = approach.normal.dot(self.velocity(&touch, &approach));
        if self.strike_stiff(&touch, speed) {
            return;
        }
        let orb = &mut self.orbs[touch.orb];
        let restitution = approach.surface.restitution;
        let impulse = if let Some(rise) = approach.rise {
            let is_low = orb.height.abs() < LOW * orb.radius;
            let cloth_friction = if is_low { self.cushioning.cloth_friction } else { 0.0 };
            let nose = Nose {
                normal: approach.normal.truncate(),
                rise,
                velocity: approach.velocity,
                restitution,
                friction: approach.surface.friction,
            };
            let mut velocity = orb.velocity.truncate();
            let change = Cushioning { cloth_friction, ..self.cushioning }.rebound(
                nose,
                &mut velocity,
                &mut orb.rim,
                orb.rim_response,
            );
            orb.velocity = velocity.extend(orb.velocity.z);
            change / orb.inverse_mass
        } else {
            let is_last = touch.obstacle >= Obstacle::Hole(0)
                && restitution * speed <= self.table.slate.least_rebound(orb.radius);
            let impulse =
                (1.0 + if is_last { 0.0 } else { restitution }) * speed * self.mass(&touch);
            self.push(&touch, approach.normal, approach.normal * impulse);
            self.rub(&touch, &approach, impulse);
            impulse
        };
        self.report(&touch, &approach, before, (speed, impulse));
    }

    /// Resolves an impact that more than two stiff spheres share, and says whether it was one.
    fn strike_stiff(&mut self, first: &Touch, speed: f64) -> bool {
        let stiffness = |touch: &Touch| {
            let each = [self.orbs[touch.orb].stiffness?, self.orbs[touch.other()?].stiffness?];
            Some(squeeze::stiffness_of(each))
        };
        let Some(own) = stiffness(first) else { return false };
        let radius = self.ends(first).map(|orb| orb.radius).fold(f64::INFINITY, f64::min);
        let spread = Spread::of(self.mass(first), speed, own, radius);
        let mut members = vec![first.orb];
        let mut links: Vec<(Touch, Approach)> = Vec::new();
        let mut springs = Vec::new();
        let mut next = 0;
        while let Some(&member) = members.get(next).filter(|_| members.len() <= squeeze::MOST_BALLS)
        {
            for (_, touch, approach) in
                self.near().filter(|(.., approach)| approach.gap < spread.gap)
            {
                let Some((stiffness, other)) = stiffness(touch).zip(touch.other()) else {
                    continue;
                };
                let pair = [touch.orb, other];
                if !pair.contains(&member) || pair.iter().any(|end| members[..next].contains(end)) {
                    continue;
                }
                let ends = pair.map(|end| {
                    members.iter().position(|&known| known == end).unwrap_or_else(|| {
                        members.push(end);
                        members.len() - 1
                    })
                });
                let reach =
                    self.orbs[touch.orb].radius + self.orbs[other].radius + approach.gap.min(0.0);
                springs.push(Spring::new(ends, reach, stiffness * spread.hardening));
                links.push((*touch, *approach));
            }
            next += 1;
        }
        if !(3..=squeeze::MOST_BALLS).contains(&members.len()) {
            return false;
        }
        let particle = |&member: &usize| {
            let orb = &self.orbs[member];
            Particle {
                slot: member as u32,
                position: orb.centre(),
                velocity: orb.velocity,
                inverse_mass: orb.inverse_mass,
            }
        };
        squeeze::follow(&mut Vec::from_iter(members.iter().map(particle)), &mut springs);
        let mut pushed = Vec::from_iter(
            springs.iter().zip(links).filter(|(spring, _)| spring.impulse != DVec3::ZERO),
        );
        pushed.sort_by_key(|(spring, _)| spring.first_step);
        let kept = |spring: &Spring<DVec3>, approach: &Approach| {
            spring.impulse * (0.5 * (1.0 + approach.surface.restitution))
        };
        let befores = Vec::from_iter(
            pushed.iter().map(|(_, (touch, approach))| self.level_velocities(touch, approach)),
        );
        for (spring, (touch, approach)) in &pushed {
            self.push(touch, DVec3::ZERO, kept(spring, approach));
        }
        for ((spring, (touch, approach)), before) in pushed.iter().zip(befores) {
            let impulse = kept(spring, approach).length();
            self.rub(touch, approach, impulse);
            self.report(touch, approach, before, (spring.speed, impulse));
        }
        !pushed.is_empty()
    }

    fn level_velocities(&self, touch: &Touch, approach: &Approach) -> [DVec2; 2] {
        let others =
            touch.other().map_or(approach.velocity, |other| self.orbs[other].velocity.truncate());
        [self.orbs[touch.orb].velocity.truncate(), others]
    }

    /// Only an impact on a ball or a wall is reported, as it is seen from above.
    fn report(
        &mut self,
        touch: &Touch,
        approach: &Approach,
        before: [DVec2; 2],
        (speed, impulse): (f64, f64),
    ) {
        let orb = &self.orbs[touch.orb];
        let other = match touch.obstacle {
            Obstacle::Ball(other) => self.orbs[other].id,
            Obstacle::Wall(wall) => self.table.walls[wall].id,
            _ => return,
        };
        self.impacts.push(Impact {
            ids: [orb.id, other],
            with_wall: touch.other().is_none(),
            point: orb.position + approach.normal.truncate() * orb.radius,
            normal: approach.normal.truncate().normalize_or(DVec2::X),
            speed,
            impulse,
            before,
            after: self.level_velocities(touch, approach),
        });
    }
}
