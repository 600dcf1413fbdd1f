//! A wall's exact place, of which its `Transform` is a rounded copy.

use crate::common::angles::{degrees_about_z, turn, unit_vector};
use bevy::{
    math::{DAffine2, DMat2, DQuat, DVec2},
    prelude::*,
};

/// A wall's place relative to its parent, in full precision.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[type_path = "bevy_physics_toy::pose"]
pub(crate) struct Pose {
    pub position: DVec2,
    /// Anticlockwise. Not radians, so that a scene file holds it to the bit.
    pub degrees: f64,
    /// What its rotation does before that turn, if it leaves the plane. A half turn about y mirrors it.
    lean: Option<DQuat>,
    /// As of the start of the tick.
    #[reflect(ignore)]
    previous: (DVec2, f64),
    /// Its velocity and spin in this tick, if it moves.
    #[reflect(ignore)]
    pub motion: Option<(DVec2, f64)>,
    /// The `Transform` as the plugin last left it. Any other value is the game's doing.
    #[reflect(ignore)]
    shown: (Vec2, Quat),
}

impl Pose {
    /// Components that start a wall from values too fine for `f32`.
    #[cfg(feature = "scene")]
    pub fn exactly(position: DVec2, degrees: f64) -> (Self, Transform) {
        let shown = rounded(position, degrees);
        let pose = Self { position, degrees, previous: (position, degrees), shown, ..default() };
        (pose, Transform::from_translation(shown.0.extend(0.0)).with_rotation(shown.1))
    }

    /// Whether the game has moved or turned the `Transform` since the plugin last left it.
    pub fn is_behind(&self, transform: &Transform) -> bool {
        self.shown != (transform.translation.truncate(), transform.rotation)
    }

    /// Takes in whatever the game has changed, as a jump with no path.
    pub fn adopt(&mut self, transform: &Transform) {
        let translation = transform.translation.truncate();
        let rotation = transform.rotation;
        if translation != self.shown.0 {
            self.previous.0 = translation.into();
            self.position = translation.into();
        }
        if rotation != self.shown.1 {
            self.degrees = degrees_about_z(rotation);
            self.previous.1 = self.degrees;
            self.lean = (rotation.x != 0.0 || rotation.y != 0.0).then(|| {
                let half = unit_vector(0.5 * self.degrees.to_radians());
                let turn_back = DQuat::from_xyzw(0.0, 0.0, -half.y, half.x);
                (turn_back * rotation.as_dquat()).normalize()
            });
        }
        self.shown = (translation, rotation);
    }

    /// Has it travel and turn steadily through this tick.
    pub fn set_motion(&mut self, velocity: DVec2, spin: f64, seconds: f64) {
        self.motion = Some((velocity, spin));
        // The walls system warns of a motion that is not finite, and the wall stays where it is.
        if velocity.is_finite() && spin.is_finite() {
            self.position = self.previous.0 + velocity * seconds;
            self.degrees = self.previous.1 + (spin * seconds).to_degrees();
        }
    }

    /// Forgets the last tick's motion.
    pub fn begin_tick(&mut self) {
        (self.motion, self.previous) = (None, (self.position, self.degrees));
    }

    pub fn start_position(&self) -> DVec2 {
        self.previous.0
    }

    /// From the wall's own space to its parent's, at the start of the tick.
    pub fn start(&self, scale: Vec3) -> DAffine2 {
        let (position, degrees) = self.previous;
        DAffine2::from_mat2_translation(turn(degrees) * self.stretch(scale), position)
    }

    /// What its scale and its lean do to it, before it is turned.
    pub fn stretch(&self, scale: Vec3) -> DMat2 {
        let [x, y] = [DVec2::X, DVec2::Y]
            .map(|axis| self.lean.map_or(axis, |lean| (lean * axis.extend(0.0)).truncate()));
        DMat2::from_cols(x * f64::from(scale.x), y * f64::from(scale.y))
    }

    /// What an interpolated `Transform` stands for.
    pub fn true_transform(&self, mut transform: Transform) -> Transform {
        if self.motion.is_some() {
            self.clone().show(&mut transform, 0.0);
        }
        transform
    }

    /// Places the `Transform` this share of a tick behind.
    pub fn show(&mut self, transform: &mut Transform, behind: f64) {
        self.adopt(transform);
        let (position, degrees) = self.previous;
        let (translation, turn) =
            rounded(self.position.lerp(position, behind), self.degrees.lerp(degrees, behind));
        let rotation = self.lean.map_or(turn, |lean| (turn.as_dquat() * lean).as_quat());
        if translation.is_finite() && rotation.is_finite() {
            transform.translation = translation.extend(transform.translation.z);
            transform.rotation = rotation;
            self.shown = (translation, rotation);
        }
    }
}

fn rounded(position: DVec2, degrees: f64) -> (Vec2, Quat) {
    let half = unit_vector(0.5 * degrees.to_radians()).as_vec2();
    (position.as_vec2(), Quat::from_xyzw(0.0, 0.0, half.y, half.x))
}
