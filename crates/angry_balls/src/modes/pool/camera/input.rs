//! The keys, the wheel and the two fingers that move the camera.

use super::{Rig, point_of_aim};
use crate::shell::{action::Action, keys::presses, view::View};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key};
use bevy_physics_toy::inspector::Gesture;

/// Radians that a key orbits by, and that a drag does for each pixel.
const KEY_ORBIT: f32 = 0.09;
pub const DRAG_ORBIT: f32 = 0.005;

/// The factor by which a key zooms, and the points of scrolling that zoom by e.
const KEY_ZOOM: f32 = 1.25;
const SCROLL_ZOOM: f32 = 300.0;

pub fn view_action(world: &World) -> Action {
    let Rig { is_behind, obstacle, .. } = *world.resource();
    Action::new("3D", Key::B, |world| world.resource_mut::<Rig>().switch())
        .selected(is_behind && obstacle.is_none())
        .only_if(obstacle.is_none(), obstacle.unwrap_or_default())
}

pub fn zoom_action(world: &World, label: &'static str) -> Action {
    let toggle = |world: &mut World| {
        let point = point_of_aim(world.resource(), world.resource());
        world.resource_mut::<Rig>().toggle_close_up(point);
    };
    Action::new(label, Key::Z, toggle).selected(world.resource::<Rig>().is_zoomed())
}

pub fn follow(context: &egui::Context, world: &mut World) {
    let view = *world.resource::<View>();
    let to_pixels = |points: egui::Vec2| vec2(points.x, points.y) * context.zoom_factor();
    let is_on_table = |point: &egui::Pos2| {
        let layer = context.layer_id_at(*point);
        view.space.contains(to_pixels(point.to_vec2()))
            && layer.is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let fingers = context.multi_touch().filter(|fingers| is_on_table(&fingers.start_pos));
    if fingers.is_some() {
        world.write_message(Gesture::Cancel);
    }
    let aim = point_of_aim(world.resource(), world.resource());
    let mut rig = world.resource_mut::<Rig>();

    if let Some(fingers) = fingers {
        let middle = to_pixels(fingers.center_pos.to_vec2());
        let moved = to_pixels(fingers.translation_delta);
        rig.zoom(fingers.zoom_delta, view.to_world(middle));
        if rig.is_above() {
            rig.pan(view.to_world(middle - moved) - view.to_world(middle));
        } else {
            rig.orbit(-moved.x * DRAG_ORBIT, moved.y * DRAG_ORBIT);
        }
    } else if let Some(pointer) = context.pointer_hover_pos().filter(is_on_table) {
        let scrolled = context.input(|input| input.smooth_scroll_delta.y);
        rig.zoom((scrolled / SCROLL_ZOOM).exp(), view.to_world(to_pixels(pointer.to_vec2())));
    }
    for (key, factor) in
        [(Key::Plus, KEY_ZOOM), (Key::Equals, KEY_ZOOM), (Key::Minus, 1.0 / KEY_ZOOM)]
    {
        presses(context, key).for_each(|_| rig.zoom(factor, aim));
    }
    if !rig.is_above() {
        let ways = [
            (Key::Q, -Vec2::X),
            (Key::E, Vec2::X),
            (Key::PageUp, Vec2::Y),
            (Key::PageDown, -Vec2::Y),
        ];
        for (key, way) in ways {
            presses(context, key).for_each(|_| rig.orbit(way.x * KEY_ORBIT, way.y * KEY_ORBIT));
        }
    }
}
