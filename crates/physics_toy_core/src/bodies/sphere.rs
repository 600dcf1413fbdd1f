//! Impacts of balls that also spin about the axes in the plane, as on a pool table.
//!
//! Each is a true impact in three dimensions, after which the table takes away any vertical speed.

use super::{
    motion::{Meeting, RIM_RESPONSE, SLIP_MASS_SHARE},
    surface::Surface,
};
use crate::common::{Fault, Id};
use glam::{DVec2, DVec3};

/// What makes a [`Ball`](crate::Ball) a sphere on a table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sphere {
    /// Radians a second about x and y.
    pub roll: DVec2,
    /// Against another ball, its friction is higher by `cling`·exp(−`cling_fade`·slip speed).
    pub cling: f64,
    /// In seconds per length.
    pub cling_fade: f64,
}

impl Sphere {
    pub(crate) fn check(&self) -> Result<(), Fault> {
        let usable = |value: f64| (0.0..f64::INFINITY).contains(&value);
        Fault::NotFinite("roll").unless(self.roll.is_finite())?;
        Fault::Negative("cling").unless(usable(self.cling) && usable(self.cling_fade))
    }
}

/// By serial. They are kept apart from the bodies, so that scenes with none pay nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spheres(pub Vec<(u64, Sphere)>);

impl Spheres {
    pub fn find(&self, id: Id) -> Option<usize> {
        self.0.binary_search_by_key(&id.serial, |&(serial, _)| serial).ok()
    }

    /// As [`Meeting::bounce`]. `ends` has each ball's index here, if it has one, and its radius.
    /// `nose` is a wall's.
    #[cold]
    pub fn bounce(
        &mut self,
        meeting: Meeting,
        ends: [(Option<usize>, f64); 2],
        surface: Surface,
        nose: Option<f64>,
    ) -> f64 {
        let spheres = ends.map(|(index, _)| index.map(|index| self.0[index].1).unwrap_or_default());
        let Meeting { a, b, normal } = meeting;
        let rise = nose.unwrap_or(0.0);
        let normal = (normal * (1.0 - rise * rise).sqrt()).extend(rise);
        let mass = 1.0 / (a.inverse_mass + b.inverse_mass);

        let approach = (a.velocity - b.velocity).extend(0.0);
        let rims = (spheres[0].roll * ends[0].1 + spheres[1].roll * ends[1].1)
            .extend(a.rim_speed + b.rim_speed);
        let slip = approach.reject_from_normalized(normal) + rims.cross(normal);
        let cling = |sphere: &Sphere| sphere.cling * libm::exp(-sphere.cling_fade * slip.length());
        let cling = if nose.is_some() { 0.0 } else { cling(&spheres[0]).max(cling(&spheres[1])) };

        let normal_impulse = (1.0 + surface.restitution) * normal.dot(approach).max(0.0) * mass;
        let friction_impulse: DVec3 = (slip * (mass * SLIP_MASS_SHARE))
            .clamp_length_max((surface.friction + cling) * normal_impulse);
        let impulse = (normal * normal_impulse + friction_impulse).truncate();
        let twist = normal.cross(friction_impulse) * RIM_RESPONSE;
        a.velocity -= impulse * a.inverse_mass;
        b.velocity += impulse * b.inverse_mass;
        for (motion, (index, radius)) in [a, b].into_iter().zip(ends) {
            motion.rim_speed -= twist.z * motion.inverse_mass;
            if let Some(index) = index {
                self.0[index].1.roll -= twist.truncate() * (motion.inverse_mass / radius);
            }
        }
        normal_impulse
    }
}
