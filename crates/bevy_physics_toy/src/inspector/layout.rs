//! Where the panel goes in the window, and how large its controls are.

use super::{Inspector, lab, limits, panel};
use bevy::prelude::*;
use bevy_egui::egui;

/// The share of a narrow window's height that the panel takes.
const SHEET_SHARE: f32 = 0.42;
const LAB_SHEET_SHARE: f32 = 0.52;

/// The lab is wider than the plain panel, for its plots. In points.
const LAB_WIDTH: f32 = 380.0;

/// A phone's screen is smaller than this, in points: its short side, and its long one.
const PHONE: [f32; 2] = [500.0, 1000.0];

/// The side of what a fingertip can hit, and of a tick box within that, in points.
const FINGER: f32 = 40.0;
const FINGER_TICK_BOX: f32 = 24.0;

impl Inspector {
    /// The open panel's width at the side of a window, in egui points.
    pub const WIDTH: f32 = 296.0;

    /// The part of a window that the panel leaves free, in egui points. Keep the scene and the
    /// game's own panels within it.
    pub fn free_space(&self, window: egui::Rect) -> egui::Rect {
        match self.open {
            false => window,
            true if self.is_below(window) => window.with_max_y(self.place(window).min.y),
            true => window.with_max_x(self.place(window).min.x),
        }
    }

    fn width(&self) -> f32 {
        if self.is_lab { LAB_WIDTH } else { Self::WIDTH }
    }

    /// Whether a panel at the side would take more than half of an upright window.
    fn is_below(&self, window: egui::Rect) -> bool {
        window.width() < (2.0 * self.width()).min(window.height())
    }

    fn place(&self, window: egui::Rect) -> egui::Rect {
        if self.is_below(window) {
            let share = if self.is_lab { LAB_SHEET_SHARE } else { SHEET_SHARE };
            window.with_min_y(window.max.y - (share * window.height()).round())
        } else {
            window.with_min_x((window.max.x - self.width()).max(window.min.x + 1.0))
        }
    }
}

pub(super) fn is_for_fingers(context: &egui::Context) -> bool {
    let size = context.viewport_rect().size();
    (size.min_elem() < PHONE[0] && size.max_elem() < PHONE[1])
        || context.global_style().spacing.interact_size.y >= FINGER
        || context.input(|input| input.has_touch_screen())
}

/// Sets the sizes of the controls that follow, for a mouse or for fingers.
pub(super) fn size_controls(ui: &mut egui::Ui) {
    let is_for_fingers = is_for_fingers(ui.ctx());
    let spacing = ui.spacing_mut();
    spacing.slider_width = 64.0;
    spacing.item_spacing.x = 4.0;
    if is_for_fingers {
        spacing.interact_size = egui::Vec2::splat(FINGER);
        spacing.icon_width = FINGER_TICK_BOX;
        spacing.icon_width_inner = 0.6 * FINGER_TICK_BOX;
        spacing.item_spacing = egui::vec2(3.0, 2.0);
        spacing.button_padding.x = 4.0;
    }
}

/// Makes a button at least as wide as it is high, as a finger needs.
pub(super) fn square<'a>(ui: &egui::Ui, button: egui::Button<'a>) -> egui::Button<'a> {
    button.min_size(egui::Vec2::splat(ui.spacing().interact_size.y))
}

pub(super) fn show(context: &egui::Context, world: &mut World) {
    let &Inspector { open, has_button, .. } = world.resource();
    if !open && !has_button {
        world.resource_mut::<Inspector>().covered = Rect::EMPTY;
        return;
    }
    let mut covered = if open { show_open(context, world) } else { show_folded(context, world) };
    // A click anywhere closes an open menu, and does nothing else.
    if open && egui::Popup::is_any_open(context) {
        covered = context.viewport_rect();
    }
    let egui::Rect { min, max } = covered * context.zoom_factor();
    world.resource_mut::<Inspector>().covered = Rect::new(min.x, min.y, max.x, max.y);
}

fn show_open(context: &egui::Context, world: &mut World) -> egui::Rect {
    let place = world.resource::<Inspector>().place(context.viewport_rect());
    let margin = if is_for_fingers(context) { 5.0 } else { 10.0 };
    let area = egui::Area::new("physics inspector".into()).fixed_pos(place.min).constrain(false);
    area.fade_in(false).show(context, |ui| {
        ui.painter().rect_filled(place, 0.0, ui.visuals().panel_fill);
        let mut inside = ui.new_child(egui::UiBuilder::new().max_rect(place.shrink(margin)));
        inside.set_clip_rect(place);
        panel::show(&mut inside, world, true);
        ui.expand_to_include_rect(place);
    });
    place
}

fn show_folded(context: &egui::Context, world: &mut World) -> egui::Rect {
    let margin = if is_for_fingers(context) { 4.0 } else { 10.0 };
    let area = egui::Area::new("folded physics inspector".into())
        .anchor(egui::Align2::RIGHT_TOP, [-margin, margin])
        .fade_in(false);
    let shown = area.show(context, |ui| {
        size_controls(ui);
        let is_lab = world.resource::<Inspector>().is_lab;
        let mut name = egui::RichText::new(if is_lab { "Panel" } else { "Inspector" });
        if limits::warning(world).is_some() {
            name = name.color(ui.visuals().warn_fg_color);
        }
        ui.horizontal(|ui| {
            lab::pages::show_folded(ui, world);
            if ui.add(egui::Button::new(name).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                world.resource_mut::<Inspector>().open = true;
            }
        });
    });
    shown.response.rect
}
