//! Rotations that have the same bits on every platform.

use bevy::math::{DMat2, DVec2, Quat};

/// The same bits on every platform, unlike `DVec2::from_angle`.
pub(crate) fn unit_vector(radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin)
}

/// A rotation by this many degrees, anticlockwise.
pub(crate) fn turn(degrees: f64) -> DMat2 {
    let along = if degrees == 0.0 { DVec2::X } else { unit_vector(degrees.to_radians()) };
    DMat2::from_cols(along, along.perp())
}

/// How far a rotation turns about z, anticlockwise.
pub(crate) fn degrees_about_z(rotation: Quat) -> f64 {
    (2.0 * libm::atan2(rotation.z.into(), rotation.w.into())).to_degrees()
}
