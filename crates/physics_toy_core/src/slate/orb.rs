//! A sphere in three dimensions.

use super::Hop;
use crate::{
    bodies::{Body, Details, Forces, Layers, Sphere, Surface},
    common::Id,
};
use glam::{DVec2, DVec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Orb {
    pub id: Id,
    /// Its place in the table of handles.
    pub handle: u32,
    pub layers: Layers,
    pub position: DVec2,
    /// Of its lowest point.
    pub height: f64,
    pub velocity: DVec3,
    /// Its angular velocity times its radius.
    pub rim: DVec3,
    pub radius: f64,
    pub inverse_mass: f64,
    /// Its m·r² over its moment of inertia.
    pub rim_response: f64,
    pub surface: Surface,
    pub sphere: Sphere,
    pub stiffness: Option<f64>,
    pub forces: Forces,
    /// Whether anything has held it up in this substep.
    pub is_borne: bool,
}

impl Orb {
    pub fn new(body: &Body, details: &Details, hop: Hop) -> Self {
        Self {
            id: details.id,
            handle: details.handle,
            layers: details.layers,
            position: body.position,
            height: hop.height,
            velocity: body.motion.velocity.extend(hop.climb),
            rim: details.sphere.roll.extend(body.spin) * body.radius,
            radius: body.radius,
            inverse_mass: 1.0 / details.mass,
            rim_response: details.rim_response,
            surface: details.surface,
            sphere: details.sphere,
            stiffness: details.is_stiff.then_some(details.stiffness),
            forces: body.forces,
            is_borne: false,
        }
    }

    /// The reverse.
    pub fn land(&self, body: &mut Body, details: &mut Details) -> Hop {
        body.position = self.position;
        body.motion.velocity = self.velocity.truncate();
        body.spin = self.rim.z / self.radius;
        details.sphere.roll = self.rim.truncate() / self.radius;
        details.layers = self.layers;
        Hop { height: self.height, climb: self.velocity.z }
    }

    #[inline(always)]
    pub fn centre(&self) -> DVec3 {
        self.position.extend(self.height + self.radius)
    }

    /// Gives it an impulse at the point of its surface that is this way from its centre.
    #[inline(always)]
    pub fn push(&mut self, way: DVec3, impulse: DVec3) {
        self.velocity += impulse * self.inverse_mass;
        self.rim += way.cross(impulse) * (self.inverse_mass * self.rim_response);
    }
}
