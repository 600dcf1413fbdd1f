//! What scenes of every kind share in the window.

pub mod action;
#[cfg(any(test, target_family = "wasm"))]
pub mod address;
mod annotations;
pub mod gallery;
pub mod graphics;
pub mod hud;
pub mod keys;
pub mod links;
pub mod notice;
pub mod pace;
pub mod panels;
pub mod set_ups;
mod sketch;
pub mod stage;
pub mod tabs;
#[cfg(test)]
mod tests;
pub mod theme;
pub mod view;

use crate::{pool, sound, table};
use bevy::{
    app::PluginGroupBuilder,
    log::{Level, LogPlugin},
    prelude::*,
};
use bevy_physics_toy::prelude::*;

pub fn bevy_plugins(window: Window) -> PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::WARN, ..default() })
}

/// The whole game, with nothing open yet.
pub fn plugin(app: &mut App) {
    app.add_plugins((
        PhysicsToyPlugin::default(),
        PhysicsInspectorPlugin,
        (stage::plugin, view::plugin, hud::plugin, gallery::plugin, panels::plugin),
        (notice::plugin, sketch::plugin, table::plugin, table::looks_plugin),
        (pool::plugin, pool::looks_plugin, sound::plugin),
    ));
}
