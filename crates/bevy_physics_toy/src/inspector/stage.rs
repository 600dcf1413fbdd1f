//! The scene as the inspector sees it: where the pointer is in it, and where to draw over it.

use super::{Inspector, gestures::Pointer, grid, hand, lab, layout, overlays};
use crate::schedule::PhysicsClock;
use bevy::{math::DMat3, prelude::*};
use bevy_egui::egui::{self, Pos2};

/// How far beside a thing a press still finds it, and how far it may move and still be a click, in
/// points: for a mouse, and for a finger.
const REACH: f32 = 6.0;
const FINGER_REACH: f32 = 14.0;

pub(super) struct Stage {
    /// Clipped to the viewport.
    pub painter: egui::Painter,
    /// Between the world and egui's points, in homogeneous coordinates, which allow for perspective.
    to_points: DMat3,
    from_points: DMat3,
}

/// Nothing for a point behind the camera, or beyond the horizon.
fn project(map: DMat3, point: Vec2) -> Option<Vec2> {
    let image = map * point.as_dvec2().extend(1.0);
    let flat = (image.truncate() / image.z).as_vec2();
    (image.z > 0.0 && flat.is_finite()).then_some(flat)
}

impl Stage {
    pub fn to_screen(&self, world: Vec2) -> Option<Pos2> {
        project(self.to_points, world).map(|point| point.to_array().into())
    }

    pub fn to_world(&self, point: Pos2) -> Option<Vec2> {
        project(self.from_points, vec2(point.x, point.y))
    }

    /// The length that one point of the screen covers there, along the less foreshortened axis.
    pub fn lengths_per_point(&self, world: Vec2) -> f32 {
        let image = self.to_points * world.as_dvec2().extend(1.0);
        let stretches = [self.to_points.x_axis, self.to_points.y_axis]
            .map(|axis| (axis.truncate() - image.truncate() * axis.z / image.z).length());
        (image.z.abs() / stretches[0].max(stretches[1])) as f32
    }

    /// The pointer's reach there, in lengths.
    pub fn reach(&self, world: Vec2) -> f32 {
        let points = if layout::is_for_fingers(self.painter.ctx()) { FINGER_REACH } else { REACH };
        points * self.lengths_per_point(world)
    }

    /// The size of what is in sight, in world units, at the scale that things have there.
    pub fn size_at(&self, world: Vec2) -> Vec2 {
        let size = self.painter.clip_rect().size();
        vec2(size.x, size.y) * self.lengths_per_point(world)
    }

    /// Draws a straight line between two points of the world.
    pub fn line(&self, ends: [Vec2; 2], stroke: egui::Stroke) {
        if let [Some(from), Some(to)] = ends.map(|end| self.to_screen(end)) {
            self.painter.line_segment([from, to], stroke);
        }
    }

    /// Whether no panel covers it.
    pub fn is_in_the_open(&self, point: Pos2) -> bool {
        let layer = self.painter.ctx().layer_id_at(point);
        self.painter.clip_rect().contains(point)
            && layer.is_none_or(|layer| layer.order == egui::Order::Background)
    }
}

/// Works the tools, sends [`Gesture`](super::Gesture)s and draws the overlays, once a frame.
/// `to_pixels` maps the world to logical pixels from the window's top left. It is an `Affine2`, or
/// for a view in perspective a `Mat3` in homogeneous coordinates.
///
/// The plugin does this itself for the [camera](Inspector::camera) that shows the scene.
pub fn stage_ui(context: &egui::Context, world: &mut World, to_pixels: impl Into<Mat3>) {
    show(context, world, to_pixels.into().as_dmat3());
}

pub(super) fn show(context: &egui::Context, world: &mut World, to_pixels: DMat3) {
    let Some(inspector) =
        world.get_resource::<Inspector>().filter(|_| world.contains_resource::<PhysicsClock>())
    else {
        return;
    };
    let zoom = context.zoom_factor();
    let in_points = |pixels: Rect| {
        egui::Rect::from_min_max(pixels.min.to_array().into(), pixels.max.to_array().into()) / zoom
    };
    let window = context.viewport_rect();
    let is_beside_lab = inspector.is_lab && !inspector.covered.is_empty();
    let free = if is_beside_lab { inspector.free_space(window) } else { window };
    let viewport = inspector.viewport.map_or(free, in_points);
    let to_points = DMat3::from_scale(Vec2::splat(1.0 / zoom).as_dvec2()) * to_pixels;
    let stage = Stage {
        painter: context.layer_painter(egui::LayerId::background()).with_clip_rect(viewport),
        to_points,
        from_points: to_points.inverse(),
    };
    let is_hovered = context.pointer_hover_pos().is_some_and(|point| stage.is_in_the_open(point));
    if let Some(icon) = inspector.tool.cursor().filter(|_| is_hovered && !inspector.is_lab) {
        context.set_cursor_icon(icon);
    }

    if inspector.overlays.scale && !inspector.is_lab {
        grid::draw(&stage, inspector.units, false);
    }

    let gestures = world.get_resource_or_init::<Pointer>().read(&stage);
    if lab::Lab::is_open(world) {
        return lab::stage::show(world, &stage, gestures);
    }
    let left_over = hand::follow(gestures, world, &stage);
    world.write_message_batch(left_over);
    overlays::draw(world, &stage);
}
