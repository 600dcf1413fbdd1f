//! A ball's working state during a step.

use crate::{Ball, Forces, Layers, Moved, Surface, motion::Motion};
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
    /// It bears on something, so the contact solver applies its forces instead of free flight.
    pub supported: bool,
    /// It stands still for the rest of the substep.
    pub held: bool,
    pub solid: bool,
    pub senses: bool,
    pub mirrors: bool,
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
            senses: ball.senses,
            solid: ball.solid,
            mirrors: ball.mirrors,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn moved(&self) -> Moved {
        Moved {
            position: self.position,
            velocity: self.motion.velocity,
            spin: self.motion.rim_speed / self.radius,
        }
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
