//! The projection between the table and the screen. One form serves the top view, which has no
//! perspective, the view down the cue, and every step between them.

use crate::shell::view::View;
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// Nothing is seen at less than this share of the distance to the focus.
const NEAREST: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// What is in the middle of the picture.
    pub focus: Vec3,
    /// The way that it faces, and how far it looks down, in radians.
    pub yaw: f32,
    pub pitch: f32,
    /// Metres to a pixel, at the focus.
    pub scale: f32,
    /// One over the distance to the focus.
    pub perspective: f32,
}

impl Pose {
    /// It matches the 2D camera, so whatever the plugin draws is in its place.
    pub fn from_above(view: View) -> Self {
        Self {
            focus: view.focus.extend(0.0),
            yaw: if view.is_turned { 0.0 } else { FRAC_PI_2 },
            pitch: FRAC_PI_2,
            scale: view.lengths_per_pixel,
            perspective: 0.0,
        }
    }

    /// It turns the short way round.
    pub fn toward(self, goal: Self, share: f32) -> Self {
        Self {
            focus: self.focus.lerp(goal.focus, share),
            yaw: self.yaw + share * ((goal.yaw - self.yaw + PI).rem_euclid(TAU) - PI),
            pitch: self.pitch.lerp(goal.pitch, share),
            scale: self.scale.lerp(goal.scale, share),
            perspective: self.perspective.lerp(goal.perspective, share),
        }
    }
}

/// A pose on a screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pose: Pose,
    /// The focus's pixel.
    centre: Vec2,
    pub right: Vec3,
    pub up: Vec3,
    forward: Vec3,
    /// From 1 in the top view to 0 behind the cue.
    pub flatness: f32,
}

impl Eye {
    pub fn new(pose: Pose, centre: Vec2, flatness: f32) -> Self {
        let ahead = Vec2::from_angle(pose.yaw);
        let (down, level) = pose.pitch.sin_cos();
        let forward = (ahead * level).extend(-down);
        let right = -ahead.perp().extend(0.0);
        Self { pose, centre, right, up: right.cross(forward), forward, flatness }
    }

    /// A point's pixel times w, its depth beyond the focus in metres, and w.
    pub fn project(&self, point: Vec3) -> Vec4 {
        let offset = point - self.pose.focus;
        let depth = offset.dot(self.forward);
        let w = 1.0 + depth * self.pose.perspective;
        let aside = vec2(offset.dot(self.right), -offset.dot(self.up)) / self.pose.scale;
        (self.centre * w + aside).extend(depth).extend(w)
    }

    /// Nothing, for a point behind the eye.
    pub fn to_pixel(self, point: Vec3) -> Option<Vec2> {
        let image = self.project(point);
        (image.w > NEAREST).then(|| image.xy() / image.w)
    }

    /// Where a pixel's ray is at this height. Nothing, if that is beyond the horizon.
    pub fn to_level(self, pixel: Vec2, height: f32) -> Option<Vec2> {
        let aside = (pixel - self.centre) * self.pose.scale;
        let through = self.pose.focus + self.right * aside.x - self.up * aside.y;
        let ray = -self.toward(through);
        (ray.z < -1e-3).then(|| (through + ray * (height - through.z) / ray.z).xy())
    }

    /// The metres that a pixel covers there.
    pub fn pixel_at(&self, point: Vec3) -> f32 {
        self.pose.scale * self.project(point).w.max(NEAREST)
    }

    /// From a point toward the eye. It is not a unit vector, so that it can be interpolated.
    pub fn toward(&self, point: Vec3) -> Vec3 {
        -self.forward - (point - self.pose.focus) * self.pose.perspective
    }

    /// Unit vectors to the right and up, in the plane through a point that faces the eye.
    pub fn facing(&self, point: Vec3) -> [Vec3; 2] {
        let toward = self.toward(point).normalize_or(Vec3::Z);
        let up = toward.cross(self.right).normalize_or(self.up);
        [up.cross(toward), up]
    }

    /// The rotation of a ball whose number can be read from here.
    pub fn upright(&self) -> Quat {
        Quat::from_rotation_z(self.pose.yaw - FRAC_PI_2)
    }
}
