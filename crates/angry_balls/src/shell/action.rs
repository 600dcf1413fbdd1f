//! Something that the player can do by a button or by a key. The key works even where the button
//! is folded away in a menu.

use super::{
    keys::{show_key, was_pressed},
    theme,
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, RichText};

pub struct Action {
    pub label: &'static str,
    key: Key,
    run: fn(&mut World),
    look: Look,
    is_selected: bool,
    /// Why it cannot be done now.
    obstacle: Option<&'static str>,
}

enum Look {
    Plain,
    Tab,
    Main,
}

impl Action {
    pub fn new(label: &'static str, key: Key, run: fn(&mut World)) -> Self {
        Self { label, key, run, look: Look::Plain, is_selected: false, obstacle: None }
    }

    /// It stands out as the thing to do next.
    pub fn main(self) -> Self {
        Self { look: Look::Main, ..self }
    }

    pub fn tab(self) -> Self {
        Self { look: Look::Tab, ..self }
    }

    pub fn selected(self, is_selected: bool) -> Self {
        Self { is_selected, ..self }
    }

    /// Greys it out unless `is_possible`, and gives the reason.
    pub fn only_if(self, is_possible: bool, obstacle: &'static str) -> Self {
        Self { obstacle: (!is_possible).then_some(obstacle), ..self }
    }

    /// Shows its button, at least `size` large, and returns whether that was clicked.
    pub fn show(&self, ui: &mut egui::Ui, size: egui::Vec2, world: &mut World) -> bool {
        let button = match self.look {
            Look::Tab if !theme::is_phone_sized(ui.ctx()) => {
                egui::Button::selectable(self.is_selected, self.label)
            }
            Look::Tab | Look::Plain => egui::Button::new(self.label).selected(self.is_selected),
            Look::Main => {
                egui::Button::new(RichText::new(self.label).color(Color32::WHITE)).fill(theme::GO)
            }
        };
        let button = show_key(ui.ctx(), button.min_size(size), self.key);
        let response = ui.add_enabled(self.obstacle.is_none(), button);
        let is_clicked =
            response.on_disabled_hover_text(self.obstacle.unwrap_or_default()).clicked();
        if is_clicked {
            (self.run)(world);
        }
        is_clicked
    }
}

pub fn buttons(ui: &mut egui::Ui, actions: &[Action], world: &mut World) {
    for action in actions {
        action.show(ui, egui::Vec2::ZERO, world);
    }
}

pub fn follow_keys(context: &egui::Context, actions: &[Action], world: &mut World) {
    for action in actions {
        if action.obstacle.is_none() && was_pressed(context, action.key) {
            (action.run)(world);
        }
    }
}
