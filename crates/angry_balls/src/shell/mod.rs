//! What the window has whatever it shows: the theme, keys, notices, the view and the running scene.
//! It knows no mode.

pub mod action;
pub mod bests;
pub mod keys;
pub mod notice;
pub mod pace;
pub mod set_ups;
pub mod sound;
pub mod stage;
pub mod theme;
pub mod view;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((stage::plugin, view::plugin, notice::plugin, sound::plugin));
}
