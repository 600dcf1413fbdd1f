//! Sounds, and the mute. With no audio in the build or on the machine, the game is silent.

#[cfg(has_sound)]
mod mixer;
#[cfg(any(test, has_sound))]
mod synth;

use crate::play::keys::keyed_button;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    Cue,
    Ball,
    Rail,
    Pocket,
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub voice: Voice,
    /// Of the impact, in metres a second.
    pub speed: f32,
}

/// It is there only if there is something to hear.
#[derive(Resource)]
struct Muted(bool);

pub fn plugin(_app: &mut App) {
    #[cfg(has_sound)]
    mixer::plugin(_app);
}

pub fn mute_button(ui: &mut egui::Ui, world: &mut World) {
    let Some(mut muted) = world.get_resource_mut::<Muted>() else {
        let why = "There is no audio device, or on Linux this was built without `--features sound`";
        ui.add_enabled(false, egui::Button::new("No sound")).on_disabled_hover_text(why);
        return;
    };
    muted.0 ^= keyed_button(ui, egui::Button::new("Mute").selected(muted.0), Key::M);
}
