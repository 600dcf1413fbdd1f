//! The bar below a sketch or the classic table.

use super::panels;
use crate::shell::{
    keys::{keyed_button, presses},
    set_ups::{self, SetUps},
    stage::Stage,
    theme,
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText};
use bevy_physics_toy::{inspector::step_back, prelude::*, scene::RunningScene};

/// The width, in points, at which every hint fits on one line.
const ONE_LINE_HINT: f32 = 640.0;

/// What a mode adds to it.
pub struct SceneBar {
    pub after_reset: fn(&mut egui::Ui, &mut World),
    pub after_pause: fn(&mut egui::Ui, &mut World),
    /// What to try now.
    pub hint: fn(&egui::Context, &mut World) -> String,
}

/// Shows it, and the panels that the scene asks for.
pub fn show(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame, bar: SceneBar) {
    egui::Panel::bottom("controls").frame(frame).show(ui, |ui| {
        controls(ui, world, &bar);
        words(ui, world, &bar);
    });
    if panels::are_any(world.resource()) {
        panels::show(ui, world, frame);
    }
}

/// What the scene itself says to try.
pub fn scene_hint(world: &World) -> &str {
    let scene = world.resource::<RunningScene>().scene();
    let lines = [&*scene.show().hint, scene.description()];
    lines
        .into_iter()
        .find(|line| !line.is_empty())
        .unwrap_or("Drag a ball to throw it, or click or tap it to edit it in the inspector.")
}

fn controls(ui: &mut egui::Ui, world: &mut World, bar: &SceneBar) {
    ui.horizontal_wrapped(|ui| {
        if keyed_button(ui, egui::Button::new("Reset"), Key::R) {
            world.resource_mut::<Stage>().reset();
        }
        (bar.after_reset)(ui, world);
        let width = if theme::is_for_fingers(ui.ctx()) { 66.0 } else { 80.0 };
        let mut clock = world.resource_mut::<PhysicsClock>();
        let paused = clock.is_paused();
        let pause = egui::Button::new(if paused { "Resume" } else { "Pause" });
        if keyed_button(ui, pause.min_size([width, 0.0].into()), Key::P) {
            clock.set_paused(!paused);
        }
        for _ in presses(ui.ctx(), Key::N) {
            clock.step();
        }
        for _ in presses(ui.ctx(), Key::B) {
            step_back(world, 1);
        }
        (bar.after_pause)(ui, world);
        let built_in = world.resource::<Stage>().built_in;
        if world.resource::<SetUps>().holds(built_in)
            && keyed_button(ui, egui::Button::new("As I left it"), Key::U)
        {
            world.resource_mut::<Stage>().request(move |world| set_ups::put_back(world, built_in));
        }
    });
}

/// What the scene is, and what to try in it.
fn words(ui: &mut egui::Ui, world: &mut World, bar: &SceneBar) {
    let hint = if world.resource::<Stage>().has_ended {
        format!("{} Reset starts it again.", scene_hint(world))
    } else {
        (bar.hint)(ui.ctx(), world)
    };
    let scene = world.resource::<RunningScene>().scene();
    ui.spacing_mut().item_spacing.y = 2.0;
    // A scene with no hint has its description for one.
    if !hint.contains(scene.description()) && !panels::gives_way(ui.ctx(), world) {
        ui.label(format!("{:.200}", scene.description()));
    }
    // The room is fixed, so that the scene does not jump when the hint changes.
    let lines = if ui.available_width() < ONE_LINE_HINT { 2.0 } else { 1.0 };
    ui.vertical(|ui| {
        ui.set_min_height(lines * (ui.text_style_height(&egui::TextStyle::Body) + 1.0));
        ui.label(RichText::new(hint).color(theme::ACCENT));
    });
}
