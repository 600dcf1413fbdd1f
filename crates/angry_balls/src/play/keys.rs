//! Keyboard shortcuts, which give way to whatever is being typed.

use super::theme::is_phone_sized;
use bevy_egui::egui::{self, Key, Modifiers, RichText};

/// A button that also answers to a key, and shows which.
pub fn keyed_button(ui: &mut egui::Ui, button: egui::Button, key: Key) -> bool {
    enabled_button(ui, true, button, key)
}

/// As [`keyed_button`], but it may be greyed out.
pub fn enabled_button(ui: &mut egui::Ui, enabled: bool, button: egui::Button, key: Key) -> bool {
    let shortcut = RichText::new(key.name()).small().color(egui::Color32::from_white_alpha(150));
    let button = if is_phone_sized(ui.ctx()) { button } else { button.right_text(shortcut) };
    let response = ui.add_enabled(enabled, button);
    response.clicked() || (response.enabled() && was_pressed(ui.ctx(), key))
}

/// Whether the key went down in this frame. Holding it does not count again.
pub fn was_pressed(context: &egui::Context, key: Key) -> bool {
    strokes(context, key).iter().any(|&(_, repeat)| !repeat)
}

/// The modifiers of each press of the key in this frame, with those that holding it repeats.
pub fn presses(context: &egui::Context, key: Key) -> impl Iterator<Item = Modifiers> + use<> {
    strokes(context, key).into_iter().map(|(modifiers, _)| modifiers)
}

fn strokes(context: &egui::Context, wanted: Key) -> Vec<(Modifiers, bool)> {
    let works_widgets = matches!(
        wanted,
        Key::Space | Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown
    );
    if context.text_edit_focused() || (works_widgets && context.egui_wants_keyboard_input()) {
        return Vec::new();
    }
    let stroke = |event: &egui::Event| match *event {
        egui::Event::Key { key, pressed: true, repeat, modifiers, .. } => {
            (key == wanted && !modifiers.command).then_some((modifiers, repeat))
        }
        _ => None,
    };
    context.input(|input| input.events.iter().filter_map(stroke).collect())
}
