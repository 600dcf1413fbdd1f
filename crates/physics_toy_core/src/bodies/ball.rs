//! A ball, as a caller describes it.

use super::{forces::Forces, layers::Layers, sphere::Sphere, surface::Surface};
use crate::{
    common::{Fault, Id},
    geometry::BlockShape,
};
use glam::DVec2;
use std::f64::consts::PI;

/// A round body that moves in the plane. With a shape, it describes a
/// [block](crate::World::add_block) too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// Its name. [`World::add_ball`](crate::World::add_ball) gives it one.
    pub id: Id,
    /// The centre.
    pub position: DVec2,
    /// Lengths a second.
    pub velocity: DVec2,
    /// Radians that it has turned, anticlockwise.
    pub angle: f64,
    /// Radians a second, anticlockwise.
    pub spin: f64,
    /// Above zero.
    pub radius: f64,
    /// Above zero.
    pub mass: f64,
    /// Its moment of inertia over m·r²: 0.4 for a solid sphere, 0.5 for a disc, and 1 for a hoop.
    /// If it is infinite, nothing changes the spin.
    pub inertia: f64,
    /// How it bounces and grips.
    pub surface: Surface,
    /// K in Hertz's law, F = K·δ^1.5. Balls that have one share an impact with their close
    /// neighbours as real ones do. With none, it is rigid.
    pub stiffness: Option<f64>,
    /// Makes it a sphere on a table, which also spins about x and y.
    pub sphere: Option<Sphere>,
    /// Multiplies the world's gravity.
    pub gravity_scale: f64,
    /// What acts on it beside gravity, until it is changed.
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
    /// The torque that resists its rolling, over its radius and the normal force. A pair uses the
    /// higher of two.
    pub rolling_resistance: f32,
    /// Whether the hook of [`World::step_with`](crate::World::step_with) sees its contacts.
    pub is_hooked: bool,
}

crate::setters!(Ball {
    with_id(id: Id),
    with_position(position: DVec2),
    with_velocity(velocity: DVec2),
    with_angle(angle: f64),
    with_spin(spin: f64),
    with_radius(radius: f64),
    with_mass(mass: f64),
    with_inertia(inertia: f64),
    with_surface(surface: Surface),
    with_stiffness(stiffness: Option<f64>),
    with_sphere(sphere: Option<Sphere>),
    with_gravity_scale(gravity_scale: f64),
    with_forces(forces: Forces),
    with_layers(layers: Layers),
    with_room(room: u16),
    with_senses(senses: bool),
    with_solid(solid: bool),
    with_mirrors(mirrors: bool),
    with_rolling_resistance(rolling_resistance: f32),
    with_hook(is_hooked: bool),
});

/// Where a ball is, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BallState {
    /// The centre.
    pub position: DVec2,
    /// Lengths a second.
    pub velocity: DVec2,
    /// Radians a second, anticlockwise.
    pub spin: f64,
}

impl BallState {
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Fault> {
        Fault::NotFinite("position").unless(self.position.is_finite())?;
        Fault::NotFinite("velocity").unless(self.velocity.is_finite())?;
        Fault::NotFinite("spin").unless(self.spin.is_finite())
    }
}

impl Ball {
    /// A still, solid, elastic sphere whose mass is its area.
    #[inline]
    pub fn new(position: DVec2, radius: f64) -> Self {
        Self {
            id: Id::default(),
            position,
            velocity: DVec2::ZERO,
            angle: 0.0,
            spin: 0.0,
            radius,
            mass: PI * radius * radius,
            inertia: 0.4,
            surface: Surface::default(),
            stiffness: None,
            sphere: None,
            gravity_scale: 1.0,
            forces: Forces::default(),
            layers: Layers::default(),
            room: 0,
            senses: false,
            solid: true,
            mirrors: false,
            rolling_resistance: 0.0,
            is_hooked: false,
        }
    }

    /// The same for a block of this shape, whose centre of mass is at `position`. Its radius is the
    /// shape's [size](BlockShape::size).
    pub fn of_block(position: DVec2, shape: &BlockShape) -> Self {
        let inertia = shape.gyration_squared() / (shape.size() * shape.size());
        Self { mass: shape.area(), inertia, ..Self::new(position, shape.size()) }
    }

    /// Its position and motion.
    pub fn state(&self) -> BallState {
        BallState { position: self.position, velocity: self.velocity, spin: self.spin }
    }

    /// Says what, if anything, keeps this ball from being simulated.
    pub fn check(&self) -> Result<(), Fault> {
        let positive = |value: f64| value > 0.0 && value.is_finite();
        Fault::NotPositive("radius").unless(positive(self.radius))?;
        Fault::NotPositive("mass").unless(positive(self.mass))?;
        Fault::NotPositive("inertia").unless(self.inertia > 0.0)?;
        Fault::Negative("rolling resistance")
            .unless((0.0..f32::INFINITY).contains(&self.rolling_resistance))?;
        Fault::NotPositive("stiffness").unless(self.stiffness.is_none_or(positive))?;
        self.state().check()?;
        Fault::NotFinite("angle").unless(self.angle.is_finite())?;
        Fault::NotFinite("gravity scale").unless(self.gravity_scale.is_finite())?;
        self.sphere.iter().try_for_each(Sphere::check)?;
        self.surface.check()?;
        self.forces.check()
    }
}
