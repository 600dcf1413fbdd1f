//! Lines, rings and soft blots, which lie on the cloth or hang over it.

use super::shape::{Shape, Vertex, circle};
use crate::modes::pool::camera::Eye;
use bevy::prelude::*;

/// Half a line's width, in pixels.
const HALF_WIDTH: f32 = 0.85;

/// How far above the cloth a mark lies, in metres.
const LIFT: f32 = 4e-4;

pub struct Canvas {
    pub shape: Shape,
    pub eye: Eye,
}

impl Canvas {
    pub fn new(eye: Eye) -> Self {
        Self { shape: default(), eye }
    }

    /// It is as wide on the screen wherever it is.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec3>, color: Color) {
        let ink = Vertex::of(color, Vec4::ZERO);
        let mut last = None;
        for to in points {
            let Some(from) = last.replace(to) else { continue };
            let side = (to - from).cross(self.eye.toward(to)).normalize_or_zero();
            let corner = |(point, sign): (Vec3, f32)| {
                let half = HALF_WIDTH * self.eye.pixel_at(point);
                Vertex { position: point + side * sign * half + Vec3::Z * (half + LIFT), ..ink }
            };
            let corners = [(from, -1.0), (from, 1.0), (to, 1.0), (to, -1.0)].map(corner);
            self.shape.fan(corners);
        }
    }

    /// A level circle.
    pub fn ring(&mut self, centre: Vec3, radius: f32, color: Color) {
        self.line(circle(48).map(|way| centre + (way * radius).extend(0.0)), color);
    }

    /// The outline of a ball that stands on this point.
    pub fn outline(&mut self, foot: Vec3, radius: f32, color: Color) {
        let centre = foot + Vec3::Z * radius;
        let [right, up] = self.eye.facing(centre);
        self.line(circle(40).map(|way| centre + (right * way.x + up * way.y) * radius), color);
    }

    /// A disc on the cloth, which fades over the outer share `softness` of its radius.
    pub fn blot(&mut self, centre: Vec2, radius: f32, softness: f32, color: Color) {
        let corners = [Vec2::ONE, vec2(-1.0, 1.0), Vec2::NEG_ONE, vec2(1.0, -1.0)];
        self.smudge(corners.map(|way| (centre + way * radius, way, 1.0)), softness, color);
    }

    /// A convex polygon on the cloth.
    pub fn patch(&mut self, corners: impl IntoIterator<Item = Vec2>, color: Color) {
        self.smudge(corners.into_iter().map(|corner| (corner, Vec2::ZERO, 1.0)), 0.0, color);
    }

    /// Each corner has its place on the cloth, its place in a unit blot, and its strength.
    pub fn smudge(
        &mut self,
        corners: impl IntoIterator<Item = (Vec2, Vec2, f32)>,
        softness: f32,
        color: Color,
    ) {
        self.shape.fan(corners.into_iter().map(|(point, way, strength)| {
            let color = color.with_alpha(color.alpha() * strength);
            Vertex::of(color, vec4(way.x, way.y, softness, 0.0)).at(point, LIFT)
        }));
    }
}
