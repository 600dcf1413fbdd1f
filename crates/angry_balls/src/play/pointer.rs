//! Turns the pointer into gestures in the world, unless it was meant for a panel.

use super::view::View;
use bevy::prelude::*;
use bevy_egui::egui;

#[derive(Message, Clone, Copy, Debug)]
pub enum Gesture {
    /// `secondary` is the right button, or any with Shift.
    Press {
        at: Vec2,
        secondary: bool,
    },
    Move {
        to: Vec2,
    },
    Release {
        at: Vec2,
    },
}

pub fn plugin(app: &mut App) {
    app.add_message::<Gesture>();
}

/// This frame's gestures. Each press is judged by its own position, so even a click that comes and
/// goes within one slow frame reaches only what it was aimed at.
pub fn gestures(context: &egui::Context, view: &View) -> Vec<Gesture> {
    let pixel = |point: egui::Pos2| Vec2::new(point.x, point.y) * context.zoom_factor();
    let in_the_open = |point| {
        let floating =
            context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background);
        view.space.contains(pixel(point)) && !floating
    };
    let events = context.input(|input| input.events.clone());
    let gesture = |event| match event {
        egui::Event::PointerMoved(point) => Some(Gesture::Move { to: view.to_world(pixel(point)) }),
        egui::Event::PointerButton { pos, pressed: false, .. } => {
            Some(Gesture::Release { at: view.to_world(pixel(pos)) })
        }
        egui::Event::PointerButton { pos, button, modifiers, .. } if in_the_open(pos) => {
            let secondary = button == egui::PointerButton::Secondary || modifiers.shift;
            Some(Gesture::Press { at: view.to_world(pixel(pos)), secondary })
        }
        _ => None,
    };
    events.into_iter().filter_map(gesture).collect()
}
