//! Slingshot: knock down structures to reach the targets. Any scene with a wall named "sling" and a
//! ball named "target" is played as a level, in metres.

mod backdrop;
mod bar;
mod debris;
mod hand;
mod levels;
mod looks;
mod progress;
mod round;
#[cfg(test)]
mod tests;
mod wear;

use super::Mode;
#[cfg(target_family = "wasm")]
pub use bar::commentary;
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::prelude::*;
pub use levels::{Course, open, wants_scene};
pub use progress::Progress;

/// The rules and the input, which need no renderer.
pub fn plugin(app: &mut App) {
    let each_frame = (
        hand::follow_gestures,
        hand::hold_ball,
        hand::foresee,
        progress::record,
        levels::frame_view,
    );
    let each_tick = (
        hand::trace,
        round::burn_fuses,
        wear::take_hits,
        wear::break_up,
        round::tidy,
        round::judge,
    );
    app.add_plugins((levels::plugin, round::plugin, wear::plugin))
        .init_resource::<Progress>()
        .add_systems(Update, each_frame.chain().run_if(in_state(Mode::Slingshot)))
        .add_systems(
            PhysicsTick,
            each_tick.chain().after(PhysicsSystems::Report).run_if(in_state(Mode::Slingshot)),
        );
}

pub fn looks_plugin(app: &mut App) {
    app.add_plugins(backdrop::plugin);
}

/// Returns whether the scene is in reach, and not behind the list of levels.
pub fn show(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) -> bool {
    egui::Panel::bottom("slingshot").frame(frame).show(ui, |ui| bar::controls(ui, world));
    let space = ui.available_rect_before_wrap();
    looks::draw(&ui.painter_at(space), world);
    bar::overlays(ui, space, world)
}
