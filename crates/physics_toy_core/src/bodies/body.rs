//! A ball as the solver stores it: what every substep reads, and apart from that, the rest.

use super::{
    ball::{Ball, BallState},
    forces::Forces,
    layers::Layers,
    motion::Motion,
    sphere::Sphere,
    surface::Surface,
};
use crate::common::{Id, Level, Substep};
use glam::DVec2;

/// Two cache lines, of which the contact kernel needs only the first.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Body {
    /// The true motion at `time`.
    pub motion: Motion,
    /// At `time`.
    pub position: DVec2,
    pub radius: f64,
    /// As of the last step's end. A step works with the rim's speed.
    pub spin: f64,

    /// The steady velocity at which it is drifting.
    pub chord: DVec2,
    /// Seconds into the tick, of its last impact or substep.
    pub time: f64,
    /// With gravity.
    pub forces: Forces,
    /// The acceleration with which its supports may press it in any direction.
    pub squeeze: f32,
    /// Its true mass over the one that `motion` has, which is more under a great load.
    pub mass_share: f32,
    /// Events in this substep. A prediction made at another count is stale.
    pub events: u16,
    /// Events since time last passed for it.
    pub events_at_once: u16,
    pub level: Level,
    pub support: Support,
    /// It stands still for the rest of the substep.
    pub held: bool,
    pub solid: bool,
}

/// What a ball bears on. Unless it is free, the contact solver applies its forces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Support {
    #[default]
    Free,
    Walls,
    Pile,
}

/// What is seldom read. All that an impact needs comes first.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Details {
    pub id: Id,
    pub surface: Surface,
    pub layers: Layers,
    /// m·r² over its moment of inertia.
    pub rim_response: f64,
    pub room: u16,
    pub mirrors: bool,
    pub is_sphere: bool,
    pub is_stiff: bool,
    pub is_block: bool,
    pub is_jointed: bool,
    pub is_hooked: bool,
    pub senses: bool,
    pub solid: bool,

    /// Its place in the table of handles.
    pub handle: u32,
    pub rolling_resistance: f32,
    pub angle: f64,
    /// Where the tick began, if anything needs to know.
    pub start: DVec2,
    /// How long it has been still enough to sleep.
    pub still_seconds: f64,
    pub mass: f64,
    pub own_acceleration: DVec2,

    pub gravity_scale: f64,
    pub inertia: f64,
    pub stiffness: f64,
    pub sphere: Sphere,
}

/// What holds for all the balls of a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Surroundings {
    pub gravity: DVec2,
    pub balls_collide: bool,
    /// Whether there are any blocks, and they collide.
    pub blocks_collide: bool,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { gravity: DVec2::ZERO, balls_collide: true, blocks_collide: false }
    }
}

impl Details {
    pub fn new(ball: &Ball, handle: u32) -> Self {
        Self {
            id: ball.id,
            surface: ball.surface,
            layers: ball.layers,
            rim_response: 1.0 / ball.inertia,
            room: ball.room,
            mirrors: ball.mirrors,
            senses: ball.senses,
            solid: ball.solid,
            is_sphere: ball.sphere.is_some(),
            is_stiff: ball.stiffness.is_some(),
            is_block: false,
            is_jointed: false,
            is_hooked: ball.is_hooked,
            handle,
            rolling_resistance: ball.rolling_resistance,
            angle: ball.angle,
            start: ball.position,
            still_seconds: 0.0,
            mass: ball.mass,
            own_acceleration: ball.forces.acceleration,
            gravity_scale: ball.gravity_scale,
            inertia: ball.inertia,
            stiffness: ball.stiffness.unwrap_or_default(),
            sphere: ball.sphere.unwrap_or_default(),
        }
    }

    /// The reverse of [`Self::new`] and [`Body::new`].
    pub fn ball(&self, body: &Body) -> Ball {
        Ball {
            id: self.id,
            position: body.position,
            velocity: body.motion.velocity,
            angle: self.angle,
            spin: body.spin,
            radius: body.radius,
            mass: self.mass,
            inertia: self.inertia,
            surface: self.surface,
            stiffness: self.is_stiff.then_some(self.stiffness),
            sphere: self.is_sphere.then_some(self.sphere),
            gravity_scale: self.gravity_scale,
            forces: Forces { acceleration: self.own_acceleration, ..body.forces },
            layers: self.layers,
            room: self.room,
            senses: self.senses,
            solid: self.solid,
            mirrors: self.mirrors,
            rolling_resistance: self.rolling_resistance,
            is_hooked: self.is_hooked,
        }
    }

    /// Whether its impacts are found from manifolds, and not in closed form.
    #[inline(always)]
    pub fn is_shaped(&self) -> bool {
        self.is_block | self.is_hooked
    }

    /// Whether it rests on manifolds.
    #[inline(always)]
    pub fn needs_manifolds(&self) -> bool {
        self.is_shaped() | (self.rolling_resistance > 0.0)
    }

    /// Whether its angle matters, so that it has a [`Frame`](super::Frame).
    #[inline(always)]
    pub fn has_frame(&self) -> bool {
        self.is_block | self.is_jointed
    }
}

impl Body {
    pub fn new(ball: &Ball, details: &Details, surroundings: &Surroundings) -> Self {
        let mut body = Self { radius: ball.radius, forces: ball.forces, ..Self::default() };
        body.set_state(ball.state());
        body.restore_mass(details);
        body.surround(details, surroundings);
        body
    }

    pub fn surround(&mut self, details: &Details, surroundings: &Surroundings) {
        self.forces.acceleration =
            surroundings.gravity * details.gravity_scale + details.own_acceleration;
        let meets_balls = surroundings.balls_collide && !details.is_block;
        self.solid = details.solid && (meets_balls || surroundings.blocks_collide);
    }

    pub fn restore_mass(&mut self, details: &Details) {
        self.motion.inverse_mass = 1.0 / details.mass;
        self.mass_share = 1.0;
    }

    #[inline(always)]
    pub fn state(&self) -> BallState {
        BallState { position: self.position, velocity: self.motion.velocity, spin: self.spin }
    }

    #[inline(always)]
    pub fn set_state(&mut self, state: BallState) {
        self.position = state.position;
        self.motion.velocity = state.velocity;
        self.spin = state.spin;
    }

    /// Clears all that the last tick worked out, and sets it on free flight.
    #[inline(always)]
    pub fn begin_tick(&mut self, tick: f64) {
        self.motion.rim_speed = self.spin * self.radius;
        self.time = 0.0;
        self.squeeze = 0.0;
        self.level = 0;
        self.support = Support::Free;
        self.launch(&Substep::whole(tick));
    }

    /// A whole tick in which it meets nothing.
    #[inline(always)]
    pub fn coast(&mut self, details: &mut Details, tick: f64) {
        if self.motion.velocity != DVec2::ZERO || self.spin != 0.0 {
            self.begin_tick(tick);
            self.advance_to(tick);
            self.end_tick(details, tick);
        }
    }

    /// Starts a substep's drift.
    #[inline(always)]
    pub fn launch(&mut self, substep: &Substep) {
        self.events = 0;
        self.events_at_once = 0;
        self.held = false;
        self.aim(substep);
    }

    /// Takes its spin from its rim, and turns it as if that had changed evenly through the tick.
    #[inline(always)]
    pub fn end_tick(&mut self, details: &mut Details, tick: f64) {
        if (self.spin != 0.0) | (self.motion.rim_speed != 0.0) {
            let spin = self.motion.rim_speed / self.radius;
            details.angle += 0.5 * (self.spin + spin) * tick;
            self.spin = spin;
        }
    }

    /// Its velocity after a substep from `velocity`, if nothing hinders it.
    #[inline(always)]
    pub fn unhindered(&self, velocity: DVec2, substep: &Substep) -> DVec2 {
        let free = self.forces.velocity_after(velocity, substep.length);
        if self.mass_share == 1.0 { free } else { velocity.lerp(free, self.mass_share.into()) }
    }

    /// Radians a second, within a step.
    #[inline(always)]
    pub fn turning(&self) -> f64 {
        self.motion.rim_speed / self.radius
    }

    /// Its acceleration, or up to √2 times that.
    #[inline(always)]
    pub fn weight(&self) -> f64 {
        self.forces.acceleration.abs().element_sum()
    }

    #[inline(always)]
    pub fn is_supported(&self) -> bool {
        self.support != Support::Free
    }

    /// The acceleration that no support takes up.
    #[inline(always)]
    pub fn free_acceleration(&self) -> DVec2 {
        if self.is_supported() { DVec2::ZERO } else { self.forces.acceleration }
    }

    #[inline(always)]
    pub fn position_at(&self, time: f64) -> DVec2 {
        self.position + self.chord * (time - self.time)
    }

    #[inline(always)]
    pub fn advance_to(&mut self, time: f64) {
        self.position = self.position_at(time);
        if !self.is_supported() && !self.held {
            self.motion.velocity =
                self.forces.velocity_after(self.motion.velocity, time - self.time);
        }
        self.time = time;
    }

    /// Sets the chord for the rest of its substep.
    #[inline(always)]
    pub fn aim(&mut self, substep: &Substep) {
        self.chord = if self.is_supported() {
            self.motion.velocity
        } else {
            let elapsed = self.time - substep.start;
            self.forces.chord(self.motion.velocity, elapsed, substep.end - self.time)
        };
    }
}
