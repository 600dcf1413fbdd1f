//! The scene as the inspector sees it: where the pointer is in it, and where to draw over it.

use super::{Inspector, hand, overlays};
use crate::PhysicsClock;
use bevy::{math::Affine2, prelude::*};
use bevy_egui::egui::{self, Pos2};

/// What the pointer did in the scene, in world space. A press that was meant for a panel or for one
/// of the inspector's tools is left out.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gesture {
    /// A button went down.
    Press {
        /// Where.
        at: Vec2,
        /// Whether it was the right button, or any with Shift.
        secondary: bool,
    },
    /// The pointer moved, with a button down or not.
    Move {
        /// Where to.
        to: Vec2,
    },
    /// A button came up.
    Release {
        /// Where.
        at: Vec2,
    },
}

pub(super) struct Stage {
    /// Clipped to the viewport.
    pub painter: egui::Painter,
    to_points: Affine2,
}

impl Stage {
    pub fn to_screen(&self, world: Vec2) -> Pos2 {
        self.to_points.transform_point2(world).to_array().into()
    }

    fn to_world(&self, point: Pos2) -> Vec2 {
        self.to_points.inverse().transform_point2(vec2(point.x, point.y))
    }

    pub fn points_per_length(&self) -> f32 {
        self.to_points.x_axis.length()
    }

    /// The size of what is in sight, in world units.
    pub fn size(&self) -> Vec2 {
        Vec2::from(<[f32; 2]>::from(self.painter.clip_rect().size())) / self.points_per_length()
    }

    fn is_in_the_open(&self, point: Pos2) -> bool {
        let layer = self.painter.ctx().layer_id_at(point);
        self.painter.clip_rect().contains(point)
            && layer.is_none_or(|layer| layer.order == egui::Order::Background)
    }

    /// Each press is judged by its own position, so even a click that comes and goes within one
    /// slow frame reaches only what it was aimed at.
    fn gesture(&self, event: egui::Event) -> Option<Gesture> {
        match event {
            egui::Event::PointerMoved(point) => Some(Gesture::Move { to: self.to_world(point) }),
            egui::Event::PointerButton { pos, pressed: false, .. } => {
                Some(Gesture::Release { at: self.to_world(pos) })
            }
            egui::Event::PointerButton { pos, button, modifiers, .. }
                if self.is_in_the_open(pos) =>
            {
                let secondary = button == egui::PointerButton::Secondary || modifiers.shift;
                Some(Gesture::Press { at: self.to_world(pos), secondary })
            }
            _ => None,
        }
    }
}

/// Works the tools, sends [`Gesture`]s and draws the overlays, once a frame. `to_pixels` maps the
/// world to logical pixels from the window's top left.
///
/// The plugin does this itself for the camera that egui is attached to.
pub fn stage_ui(context: &egui::Context, world: &mut World, to_pixels: Affine2) {
    let Some(inspector) =
        world.get_resource::<Inspector>().filter(|_| world.contains_resource::<PhysicsClock>())
    else {
        return;
    };
    let zoom = context.zoom_factor();
    let in_points = |it: Rect| {
        egui::Rect::from_min_max(it.min.to_array().into(), it.max.to_array().into()) / zoom
    };
    let viewport = inspector.viewport.map_or(context.viewport_rect(), in_points);
    let stage = Stage {
        painter: context.layer_painter(egui::LayerId::background()).with_clip_rect(viewport),
        to_points: Affine2::from_scale(Vec2::splat(1.0 / zoom)) * to_pixels,
    };
    if let Some(icon) = inspector
        .tool
        .cursor()
        .filter(|_| context.pointer_hover_pos().is_some_and(|it| stage.is_in_the_open(it)))
    {
        context.set_cursor_icon(icon);
    }

    let events = context.input(|input| input.events.clone());
    let gestures = events.into_iter().filter_map(|event| stage.gesture(event)).collect();
    let left_over = hand::follow(gestures, world, &stage);
    world.write_message_batch(left_over);
    overlays::draw(world, &stage);
}
