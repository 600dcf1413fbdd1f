//! Keeps each wall's `Transform` and its exact place in step, as `placement` does for balls.

use crate::{KeepState, PhysicsClock, PhysicsSystems, PhysicsTick, random::unit_vector};
use bevy::{
    math::{DAffine2, DMat2, DVec2},
    prelude::*,
};

/// A wall's place relative to its parent, in full precision.
#[derive(Component, Clone, Debug, Default, Reflect)]
pub(crate) struct Pose {
    pub position: DVec2,
    /// Anticlockwise. Not radians, so that a scene file holds it to the bit.
    pub degrees: f64,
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
        let pose = Self { position, degrees, previous: (position, degrees), motion: None, shown };
        (pose, Transform::from_translation(shown.0.extend(0.0)).with_rotation(shown.1))
    }

    /// Takes in whatever the game has changed, as a jump with no path.
    pub fn adopt(&mut self, transform: &Transform) {
        let (translation, rotation) = (transform.translation.truncate(), transform.rotation);
        if translation != self.shown.0 {
            (self.previous.0, self.position) = (translation.into(), translation.into());
        }
        if rotation != self.shown.1 {
            self.degrees = (2.0 * libm::atan2(rotation.z.into(), rotation.w.into())).to_degrees();
            self.previous.1 = self.degrees;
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
        let along = if degrees == 0.0 { DVec2::X } else { unit_vector(degrees.to_radians()) };
        let axes = DMat2::from_cols(along * f64::from(scale.x), along.perp() * f64::from(scale.y));
        DAffine2::from_mat2_translation(axes, position)
    }

    /// Places the `Transform` this share of a tick behind.
    fn show(&mut self, transform: &mut Mut<Transform>, behind: f64) {
        self.adopt(transform);
        let (position, degrees) = self.previous;
        let shown =
            rounded(self.position.lerp(position, behind), self.degrees.lerp(degrees, behind));
        if shown != self.shown && shown.0.is_finite() && shown.1.is_finite() {
            transform.translation = shown.0.extend(transform.translation.z);
            (transform.rotation, self.shown) = (shown.1, shown);
        }
    }
}

fn rounded(position: DVec2, degrees: f64) -> (Vec2, Quat) {
    let half = unit_vector(0.5 * degrees.to_radians()).as_vec2();
    (position.as_vec2(), Quat::from_xyzw(0.0, 0.0, half.y, half.x))
}

pub(crate) fn plugin(app: &mut App) {
    let after_step = show_true_poses.after(PhysicsSystems::Step).before(PhysicsSystems::Report);
    app.keep_component::<Pose>()
        .add_systems(PhysicsTick, (begin_tick.in_set(PhysicsSystems::Prepare), after_step));
}

fn begin_tick(mut walls: Query<(&mut Pose, &Transform)>) {
    walls.iter_mut().for_each(|(mut pose, transform)| {
        // A still wall must not be marked as changed.
        if pose.motion.is_some()
            || pose.shown != (transform.translation.truncate(), transform.rotation)
        {
            pose.adopt(transform);
            pose.begin_tick();
        }
    });
}

pub(crate) fn show_true_poses(mut walls: Query<(&mut Pose, &mut Transform)>) {
    show_moving(&mut walls, 0.0);
}

pub(crate) fn interpolate_poses(
    mut walls: Query<(&mut Pose, &mut Transform)>,
    clock: Res<PhysicsClock>,
    fixed: Res<Time<Fixed>>,
) {
    show_moving(&mut walls, 1.0 - f64::from(clock.blend(&fixed)));
}

fn show_moving(walls: &mut Query<(&mut Pose, &mut Transform)>, behind: f64) {
    for (mut pose, mut transform) in walls.iter_mut().filter(|(pose, _)| pose.motion.is_some()) {
        pose.show(&mut transform, behind);
    }
}
