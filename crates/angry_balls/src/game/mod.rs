//! The whole game in a window: the tabs, the gallery and the links that lead from mode to mode.

#[cfg(any(test, target_family = "wasm"))]
pub mod address;
pub mod gallery;
pub mod graphics;
pub mod hud;
pub mod links;
mod tabs;

use crate::{modes, shell};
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
        shell::plugin,
        (modes::plugin, modes::looks_plugin),
        (hud::plugin, gallery::plugin),
    ));
}
