//! Play, Reset and the timeline.

use super::{button, sign_button};
use crate::{
    inspector::{
        lab::{
            document::Document,
            run::{self, Run},
            stage::{self, Tool},
        },
        layout,
    },
    schedule::PhysicsClock,
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText};

const GO: Color32 = Color32::from_rgb(30, 125, 84);

/// The room for the time, in points.
const CLOCK_WIDTH: f32 = 56.0;

pub fn play_or_pause(world: &mut World) {
    stage::take_up(world, Tool::Select);
    run::set_playing(world, !run::is_playing(world));
}

pub fn play_and_reset(ui: &mut egui::Ui, world: &mut World) {
    let name =
        RichText::new(if run::is_playing(world) { "Pause" } else { "Play" }).color(Color32::WHITE);
    let play = egui::Button::new(name)
        .fill(GO)
        .min_size(egui::vec2(54.0, 0.0))
        .wrap_mode(egui::TextWrapMode::Extend);
    if ui.add(play).on_hover_text("Space").clicked() {
        play_or_pause(world);
    }
    if button(ui, "Reset").on_hover_text("Goes back to the set-up: R").clicked() {
        run::seek(world, 0);
    }
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    ui.horizontal(|ui| {
        play_and_reset(ui, world);
        let now = run::position(world);
        if !layout::is_for_fingers(ui.ctx()) && sign_button(ui, "⏴", "One tick back").clicked() {
            run::seek(world, now.saturating_sub(1));
        }
        if sign_button(ui, "⏵", "One tick on").clicked() {
            run::seek(world, now + 1);
        }

        let has_end = world.resource::<Document>().sheet.seconds.is_some();
        let end = if has_end { run::last_tick(world) } else { world.resource::<Run>().end };
        ui.spacing_mut().slider_width = (ui.available_width() - CLOCK_WIDTH).max(20.0);
        let mut tick = now;
        let slider = egui::Slider::new(&mut tick, 0..=end.max(1))
            .show_value(false)
            .smart_aim(false)
            .clamping(egui::SliderClamping::Edits);
        let timeline = ui.add_enabled(end > 0, slider);
        timeline.widget_info(|| egui::WidgetInfo::slider(end > 0, now as f64, "Timeline"));
        if timeline.changed() {
            run::seek(world, tick);
        }
        let seconds = world.resource::<PhysicsClock>().seconds();
        ui.add(
            egui::Label::new(format!("{seconds:.*} s", if seconds < 10.0 { 3 } else { 2 }))
                .truncate(),
        );
    });
}
