//! The ways to play a scene. Each is a plugin that runs under its own [`Mode`].

pub mod classic;
pub mod lab;
pub mod panels;
pub mod pool;
mod scene_bar;
pub mod sketch;
pub mod slingshot;

use crate::shell::{sound::Sound, stage::StageSet};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::inspector::{Inspector, Lab};

/// Each scene that opens leaves one mode and enters another, or the same one again.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Any scene that is none of the others.
    #[default]
    Sketch,
    Classic,
    Pool,
    Slingshot,
    Lab,
}

impl Mode {
    pub fn of(world: &World) -> Self {
        *world.resource::<State<Self>>().get()
    }
}

/// Their rules and input, which need no renderer.
pub fn plugin(app: &mut App) {
    app.init_state::<Mode>()
        .add_message::<Sound>()
        .add_plugins((
            panels::plugin,
            sketch::plugin,
            classic::plugin,
            pool::plugin,
            slingshot::plugin,
            lab::plugin,
        ))
        .add_observer(|_: On<StageSet>, mut commands: Commands| commands.queue(enter_mode));
}

pub fn looks_plugin(app: &mut App) {
    app.add_plugins((classic::looks_plugin, pool::looks_plugin, slingshot::looks_plugin));
}

/// A scene can open at any point in a frame, and takes the old mode's entities with it. So the state
/// changes at once, and not at the start of the next frame.
fn enter_mode(world: &mut World) {
    // That opens the scene again, and so comes back here.
    if lab::take_over(world) {
        return;
    }
    let mode = if Lab::is_open(world) {
        Mode::Lab
    } else if pool::wants_scene(world) {
        Mode::Pool
    } else if slingshot::wants_scene(world) {
        Mode::Slingshot
    } else if classic::wants_scene(world) {
        Mode::Classic
    } else {
        Mode::Sketch
    };
    world.get_resource_or_init::<Inspector>().overlays.scale = mode == Mode::Sketch;
    world.resource_mut::<NextState<Mode>>().set(mode);
    world.run_schedule(StateTransition);
}

/// Shows the mode's bars. Returns whether the scene is in reach, and not behind a menu.
pub fn show(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) -> bool {
    match Mode::of(world) {
        Mode::Sketch => sketch::show(ui, world, frame, lab::edit_button),
        Mode::Lab => lab::show(ui, world),
        Mode::Classic => classic::show(ui, world, frame),
        Mode::Slingshot => return slingshot::show(ui, world, frame),
        Mode::Pool => return pool::show(ui, world, frame),
    }
    true
}
