//! The look of the panels.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};

pub const BACKDROP: Color = Color::srgb(0.035, 0.042, 0.065);
pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 77);
pub const GO: Color32 = Color32::from_rgb(190, 48, 44);

/// A window whose shorter side is less than this, in points, is laid out for a phone.
pub const PHONE: f32 = 500.0;

/// The least height of a control that a finger works, in points.
pub const FINGER: f32 = 40.0;

/// The greatest width of a [`sheet`], and the room round it, in points.
const SHEET_WIDTH: f32 = 400.0;
const SHEET_MARGIN: f32 = 14.0;

/// It is there if the main pointer is a finger, however large the screen.
#[derive(Resource)]
pub struct Touchscreen;

/// Whether the window is as small as a phone's screen, where there are no keys and little room.
pub fn is_phone_sized(context: &egui::Context) -> bool {
    context.viewport_rect().size().min_elem() < PHONE
}

/// Whether the controls are sized for fingers, and keys go unmentioned.
pub fn is_for_fingers(context: &egui::Context) -> bool {
    context.global_style().spacing.interact_size.y >= FINGER
}

pub fn apply(context: &egui::Context, is_for_fingers: bool) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut_of(egui::Theme::Dark, |style| {
        style.spacing = default();
        style.spacing.button_padding = egui::vec2(9.0, 4.0);
        style.spacing.item_spacing = egui::vec2(7.0, 5.0);
        if is_for_fingers {
            style.spacing.interact_size = egui::Vec2::splat(FINGER);
            style.spacing.item_spacing = egui::vec2(5.0, 4.0);
            style.spacing.icon_width = 24.0;
            style.spacing.icon_width_inner = 14.0;
        }
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(22, 26, 35);
        visuals.window_fill = visuals.panel_fill;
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

/// Shows a page over everything else, which scrolls if it must. Returns whether it stays open.
pub fn sheet(context: &egui::Context, title: &str, contents: impl FnOnce(&mut egui::Ui)) -> bool {
    let screen = context.viewport_rect();
    let room = screen.size() - egui::Vec2::splat(2.0 * SHEET_MARGIN);
    let id = egui::Id::new(title);
    // It hangs from the top, so that its buttons stay put as it grows.
    let drop = if is_phone_sized(context) { 6.0 } else { 60.0 };
    let area =
        egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, drop]).fade_in(false);
    let shown = egui::Modal::new(id).area(area).show(context, |ui| {
        ui.set_width(room.x.clamp(1.0, SHEET_WIDTH));
        let heading = |ui: &mut egui::Ui| _ = ui.heading(title);
        let (_, close) = egui::Sides::new().show(ui, heading, |ui| ui.button("Close"));
        let height = (screen.bottom() - close.rect.bottom() - drop - SHEET_MARGIN).max(1.0);
        egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, contents);
        close.clicked()
    });
    !shown.inner && !shown.should_close()
}
