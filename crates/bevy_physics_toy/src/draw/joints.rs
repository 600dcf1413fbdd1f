//! What each kind of painted joint looks like. Joints are drawn in the balls' batches.

use super::{quads::Quads, visibility::VisibilityLink};
use crate::components::{
    Angle, Ball, BodyState, Bulk, Joint, JointAnchor, JointEnd, JointKind, Paint,
};
use bevy::{camera::visibility::RenderLayers, ecs::query::QueryData, prelude::*};

/// Half a rod's width, as a share of the size of the smaller of its bodies.
const WIDTH: f32 = 0.1;
/// A spring has this many bends, and a slack rope this many pieces.
const PIECES: u8 = 16;

pub(super) type Ends<'w, 's> = Query<
    'w,
    's,
    (&'static GlobalTransform, Bulk, Option<&'static Angle>, Has<Ball>),
    With<BodyState>,
>;

#[derive(QueryData)]
pub(super) struct PaintedJoint {
    joint: &'static Joint,
    paint: &'static Paint,
    pub layers: Option<&'static RenderLayers>,
    pub link: VisibilityLink,
}

/// An end as it is shown.
struct Shown {
    point: Vec2,
    heading: Vec2,
    size: f32,
    z: f32,
}

fn shown(end: JointEnd, ends: &Ends) -> Option<Shown> {
    let Some(body) = end.body else {
        let point = end.point(&default()).as_vec2();
        return Some(Shown { point, heading: Vec2::X, size: f32::INFINITY, z: f32::NEG_INFINITY });
    };
    let (place, bulk, angle, is_ball) = ends.get(body).ok()?;
    let angle = angle.cloned().unwrap_or_default();
    let heading =
        if is_ball { Vec2::from_angle(angle.radians as f32) } else { place.right().truncate() };
    let origin = place.translation();
    let point = match end.anchor {
        JointAnchor::Centre => origin.truncate() + heading.rotate(angle.centre.as_vec2()),
        JointAnchor::Local(point) => origin.truncate() + heading.rotate(point),
        JointAnchor::World(point) => point,
    };
    Some(Shown { point, heading, size: bulk.size().max(0.25 * bulk.reach()) as f32, z: origin.z })
}

impl PaintedJointItem<'_, '_> {
    /// Returns the z of its higher body.
    pub fn draw(&self, ends: &Ends, lines: &mut Quads, spheres: &mut Quads) -> Option<f32> {
        let (a, b) = (shown(self.joint.a, ends)?, shown(self.joint.b, ends)?);
        let (from, to) = (a.point, b.point);
        let size = a.size.min(b.size);
        let width = WIDTH * size;
        let color = self.paint.color.to_linear();
        let mut line = |points: &[Vec2], width: f32| {
            points
                .windows(2)
                .for_each(|ends| lines.add_line([ends[0], ends[1]], width, color, [1.0; 2]));
        };
        let mut pin = |at: Vec2, radius: f32| spheres.add_disc(at, radius, 1.25, Vec2::ZERO, color);
        let shares = (0..=PIECES).map(|piece| (piece, f32::from(piece) / f32::from(PIECES)));
        match self.joint.kind {
            JointKind::Rod { .. } => line(&[from, to], width),
            JointKind::Rope { length } => {
                // A parabola of about the rope's length.
                let (span, length) = (from.distance(to), length.unwrap_or(0.0));
                let sag = Vec2::NEG_Y * 0.45 * (length * length - span * span).max(0.0).sqrt();
                let curve = shares
                    .map(|(_, share)| from.lerp(to, share) + sag * 4.0 * share * (1.0 - share));
                line(&Vec::from_iter(curve), 0.6 * width);
            }
            JointKind::Spring { .. } => {
                let across = (to - from).perp().normalize_or_zero() * 5.0 * width;
                let side = |piece: u8| {
                    if piece.is_multiple_of(PIECES) {
                        0.0
                    } else {
                        f32::from(piece % 2) * 2.0 - 1.0
                    }
                };
                let coils = shares
                    .map(|(piece, share)| from.lerp(to, 0.15 + 0.7 * share) + across * side(piece));
                line(&Vec::from_iter([from].into_iter().chain(coils).chain([to])), 0.6 * width);
            }
            JointKind::Slider { axis, limits, .. } => {
                let axis = b.heading.rotate(*axis);
                let along = axis.dot(from - to);
                let free = vec2(along.min(0.0) - 2.0 * size, along.max(0.0) + 2.0 * size);
                line(
                    &limits.unwrap_or(free).to_array().map(|distance| to + axis * distance),
                    0.6 * width,
                );
                pin(from, 2.0 * width);
            }
            JointKind::Pulley { wheels, .. } => {
                line(&[from, wheels[0], wheels[1], to], 0.6 * width);
                wheels.into_iter().for_each(|wheel| pin(wheel, 3.5 * width));
            }
            JointKind::Hinge { .. } => pin(from, 4.5 * width),
            JointKind::Weld => pin(from, 1.5 * width),
        }
        if self.joint.b.body.is_none() && !self.joint.kind.is_pinned() {
            pin(to, 2.0 * width);
        }
        Some(a.z.max(b.z)).filter(|z| z.is_finite())
    }
}
