//! The balls that a step moves.

use super::{body::Body, forces::Forces, layers::Layers, surface::Surface};
use crate::common::{Fault, Id};
use glam::DVec2;
use std::f64::consts::PI;

/// A solid sphere that moves in the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// Its name.
    pub id: Id,
    /// The centre.
    pub position: DVec2,
    /// Lengths a second.
    pub velocity: DVec2,
    /// Radians a second, anticlockwise.
    pub spin: f64,
    /// Above zero.
    pub radius: f64,
    /// Above zero.
    pub mass: f64,
    /// How it bounces and grips.
    pub surface: Surface,
    /// What acts on it during the step.
    pub forces: Forces,
    /// Which balls, walls and sensors it meets.
    pub layers: Layers,
    /// It meets only the boundaries whose [`Wall::room`](crate::Wall::room) is the same.
    pub room: u16,
    /// Whether it is a sensor, of the balls that are not.
    pub senses: bool,
    /// Whether it collides with other solid balls. Walls stop it either way.
    pub solid: bool,
    /// Two balls that both have this keep their speeds when they collide, and mirror their headings.
    pub mirrors: bool,
}

crate::setters!(Ball {
    with_id(id: Id),
    with_position(position: DVec2),
    with_velocity(velocity: DVec2),
    with_spin(spin: f64),
    with_radius(radius: f64),
    with_mass(mass: f64),
    with_surface(surface: Surface),
    with_forces(forces: Forces),
    with_layers(layers: Layers),
    with_room(room: u16),
    with_senses(senses: bool),
    with_solid(solid: bool),
    with_mirrors(mirrors: bool),
});

/// Where a step has left a ball.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// The centre.
    pub position: DVec2,
    /// Lengths a second.
    pub velocity: DVec2,
    /// Radians a second, anticlockwise.
    pub spin: f64,
}

impl Ball {
    /// A still, solid, elastic ball whose mass is its area.
    #[inline]
    pub fn new(id: Id, position: DVec2, radius: f64) -> Self {
        Self {
            id,
            position,
            velocity: DVec2::ZERO,
            spin: 0.0,
            radius,
            mass: PI * radius * radius,
            surface: Surface::default(),
            forces: Forces::default(),
            layers: Layers::default(),
            room: 0,
            senses: false,
            solid: true,
            mirrors: false,
        }
    }

    /// Where a step leaves it if it touches nothing.
    #[inline(always)]
    pub fn after_free_flight(&self, seconds: f64) -> Moved {
        let mut body = Body::new(self);
        body.aim(seconds);
        body.advance_to(seconds);
        body.moved()
    }

    /// Says what, if anything, keeps this ball from being simulated.
    #[inline(always)]
    pub fn check(&self) -> Result<(), Fault> {
        // A sum is finite only if all its terms are, so sound balls pass with almost no branches.
        let (Surface { restitution, friction, .. }, forces) = (self.surface, &self.forces);
        let drags = DVec2::new(forces.linear_drag, forces.quadratic_drag);
        let sizes = DVec2::new(self.radius, self.mass);
        let surface = DVec2::new(restitution, friction);
        let sum = self.position + self.velocity + forces.acceleration + drags + sizes + surface;
        let in_range =
            (sizes.cmpgt(DVec2::ZERO) & drags.cmpge(DVec2::ZERO) & surface.cmpge(DVec2::ZERO))
                .all()
                & (restitution <= 1.0);
        if in_range & (sum.element_sum() + self.spin).is_finite() {
            Ok(())
        } else {
            self.find_fault()
        }
    }

    #[cold]
    fn find_fault(self) -> Result<(), Fault> {
        let positive = |value: f64| value > 0.0 && value.is_finite();
        Fault::NotPositive("radius").unless(positive(self.radius))?;
        Fault::NotPositive("mass").unless(positive(self.mass))?;
        Fault::NotFinite("position").unless(self.position.is_finite())?;
        Fault::NotFinite("velocity").unless(self.velocity.is_finite())?;
        Fault::NotFinite("spin").unless(self.spin.is_finite())?;
        self.surface.check()?;
        self.forces.check()
    }
}
