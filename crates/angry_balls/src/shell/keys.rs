//! Keyboard shortcuts, which give way to whatever is being typed.

use super::theme::is_for_fingers;
use bevy_egui::egui::{self, Key, Modifiers, RichText};

/// A button that also answers to a key, and shows which.
pub fn keyed_button(ui: &mut egui::Ui, button: egui::Button, key: Key) -> bool {
    let response = ui.add(show_key(ui.ctx(), button, key));
    response.clicked() || (response.enabled() && was_pressed(ui.ctx(), key))
}

/// Writes the key on the button, where there is likely to be a keyboard.
pub fn show_key<'a>(
    context: &egui::Context,
    button: egui::Button<'a>,
    key: Key,
) -> egui::Button<'a> {
    let shortcut = RichText::new(key.name()).small().color(egui::Color32::from_white_alpha(150));
    if is_for_fingers(context) { button } else { button.right_text(shortcut) }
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
        Key::Space | Key::Enter | Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown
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
