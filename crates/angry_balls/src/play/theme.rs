//! The look of the panels.

use bevy::color::Color;
use bevy_egui::egui::{self, Color32};

pub const BACKDROP: Color = Color::srgb(0.035, 0.042, 0.065);
pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 77);
pub const GO: Color32 = Color32::from_rgb(190, 48, 44);

/// Whether the window is as small as a phone's screen, where there are no keys and little room.
pub fn is_phone_sized(context: &egui::Context) -> bool {
    context.viewport_rect().size().min_elem() < 500.0
}

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut_of(egui::Theme::Dark, |style| {
        style.spacing.button_padding = egui::vec2(9.0, 4.0);
        style.spacing.item_spacing = egui::vec2(7.0, 5.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(22, 26, 35);
        visuals.faint_bg_color = Color32::from_rgb(30, 35, 47);
        visuals.selection.bg_fill = Color32::from_rgb(30, 105, 76);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        visuals.weak_text_alpha = 0.7;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        visuals.widgets.noninteractive.bg_stroke.color = Color32::from_rgb(44, 50, 65);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(225);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(50, 57, 74);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(50, 57, 74);
    });
}
