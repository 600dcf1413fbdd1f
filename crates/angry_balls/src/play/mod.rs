//! `play`: the window, and all that scenes of every kind share in it.

mod annotations;
mod gallery;
mod hud;
pub mod keys;
mod notice;
pub mod panels;
mod screenshot;
mod sketch;
pub mod stage;
mod startup;
#[cfg(test)]
mod tests;
pub mod theme;
pub mod view;

use crate::{
    Failure,
    cli::{self, PlayOptions},
    pool, scenes, sound, table,
};
use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
    render::RenderPlugin,
};
use bevy_physics_toy::prelude::*;

pub fn run(options: PlayOptions) -> Result<(), Failure> {
    let game = cli::choice(&options.scene.to_string_lossy(), &cli::GAMES).ok();
    if game.is_none() {
        // A wrong scene is reported before any trouble with the display.
        scenes::find(&options.scene)?;
    }
    let window =
        Window { title: "Angry Balls".into(), resolution: (1280, 800).into(), ..default() };

    let mut app = App::new();
    startup::explain_failure(&mut app);
    app.add_plugins((
        DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(LogPlugin { level: Level::WARN, ..default() })
            // Otherwise an early screenshot lacks whatever is still compiling.
            .set(RenderPlugin {
                synchronous_pipeline_compilation: options.screenshot.is_some(),
                ..default()
            }),
        PhysicsToyPlugin::default(),
        PhysicsInspectorPlugin,
        (stage::plugin, view::plugin, hud::plugin, gallery::plugin, panels::plugin),
        (sketch::plugin, table::plugin, table::looks_plugin),
        (pool::plugin, pool::looks_plugin, sound::plugin),
    ));
    match game {
        Some(kind) => pool::open(app.world_mut(), pool::new_game(kind)),
        None => stage::Stage::open_now(app.world_mut(), &options.scene)?,
    }

    let screenshot =
        options.screenshot.map(|path| screenshot::schedule(&mut app, path, options.after));
    if app.run().is_error() {
        return Err(startup::advice("the renderer stopped").into());
    }
    screenshot.map_or(Ok(()), screenshot::Outcome::check)
}
