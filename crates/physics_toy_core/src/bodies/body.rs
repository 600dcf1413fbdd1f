//! A ball's working state during a step.

use super::{
    ball::{Ball, Moved},
    forces::Forces,
    layers::Layers,
    motion::Motion,
    surface::Surface,
};
use glam::DVec2;

/// The default stands in for a wall in an impact. What every pair reads comes first.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Body {
    /// At `time`.
    pub position: DVec2,
    /// The steady velocity at which it is drifting.
    pub chord: DVec2,
    /// Seconds into the substep, of its last impact.
    pub time: f64,
    pub radius: f64,
    /// The true motion at `time`.
    pub motion: Motion,
    pub surface: Surface,
    pub forces: Forces,
    /// The acceleration with which its supports may press it in any direction.
    pub squeeze: f64,
    pub layers: Layers,

    /// Events in this substep. A prediction made at another count is stale.
    pub events: u32,
    /// Events since time last passed for it.
    pub events_at_once: u32,
    pub room: u16,
    /// It bears on something, so the contact solver applies its forces instead of free flight.
    pub supported: bool,
    /// It stands still for the rest of the substep.
    pub held: bool,
    pub solid: bool,
    pub senses: bool,
    pub mirrors: bool,
    pub asleep: bool,
}

impl Body {
    #[inline(always)]
    pub fn new(ball: &Ball) -> Self {
        Self {
            position: ball.position,
            radius: ball.radius,
            motion: Motion {
                velocity: ball.velocity,
                rim_speed: ball.spin * ball.radius,
                inverse_mass: 1.0 / ball.mass,
            },
            surface: ball.surface,
            forces: ball.forces,
            layers: ball.layers,
            room: ball.room,
            senses: ball.senses,
            solid: ball.solid,
            mirrors: ball.mirrors,
            ..Self::default()
        }
    }

    /// Whether it is still, and [`Self::new`] would make the same of this ball.
    #[inline(always)]
    pub fn lies_as(&self, ball: &Ball) -> bool {
        (self.position.cmpeq(ball.position) & ball.velocity.cmpeq(DVec2::ZERO)).all()
            & (ball.spin == 0.0)
            & (self.radius == ball.radius)
            & (self.motion.inverse_mass == 1.0 / ball.mass)
            & (self.surface == ball.surface)
            & (self.forces == ball.forces)
            & (self.layers == ball.layers)
            & (self.room == ball.room)
            & ([self.solid, self.senses, self.mirrors] == [ball.solid, ball.senses, ball.mirrors])
    }

    pub fn fall_asleep(&mut self) {
        self.motion.velocity = DVec2::ZERO;
        self.motion.rim_speed = 0.0;
        self.asleep = true;
    }

    /// Clears all that the last step worked out.
    #[inline(always)]
    pub fn begin_tick(&mut self) {
        self.chord = DVec2::ZERO;
        self.squeeze = 0.0;
        self.events = 0;
        self.events_at_once = 0;
        self.supported = false;
        self.held = false;
    }

    #[inline(always)]
    pub fn moved(&self) -> Moved {
        Moved {
            position: self.position,
            velocity: self.motion.velocity,
            spin: self.motion.rim_speed / self.radius,
        }
    }

    /// Its acceleration, or up to √2 times that.
    #[inline(always)]
    pub fn weight(&self) -> f64 {
        self.forces.acceleration.abs().element_sum()
    }

    /// The acceleration that no support takes up.
    pub fn free_acceleration(&self) -> DVec2 {
        if self.supported { DVec2::ZERO } else { self.forces.acceleration }
    }

    pub fn position_at(&self, time: f64) -> DVec2 {
        self.position + self.chord * (time - self.time)
    }

    #[inline(always)]
    pub fn advance_to(&mut self, time: f64) {
        self.position = self.position_at(time);
        if !self.supported && !self.held {
            self.motion.velocity =
                self.forces.velocity_after(self.motion.velocity, time - self.time);
        }
        self.time = time;
    }

    /// Sets the chord for the rest of a substep `duration` long.
    #[inline(always)]
    pub fn aim(&mut self, duration: f64) {
        self.chord = if self.supported {
            self.motion.velocity
        } else {
            self.forces.chord(self.motion.velocity, self.time, duration - self.time)
        };
    }
}
