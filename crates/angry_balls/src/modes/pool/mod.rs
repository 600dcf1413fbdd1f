//! Cue games in the window: pool, snooker, three-cushion, practice and drills.

mod actions;
mod camera;
mod celebration;
mod coach;
mod commentary;
mod computer;
mod controls;
mod form;
pub mod friend;
mod furniture;
mod game_list;
mod guide;
mod hand;
mod hints;
mod keeping;
mod library;
mod looks;
mod menu;
mod noises;
mod palette;
pub mod phone;
mod replay;
mod requests;
mod scoreboard;
mod session;
#[cfg(any(test, target_family = "wasm"))]
mod sharing;
#[cfg(test)]
mod tests;
mod thought;
mod view;

use super::Mode;
use crate::shell::{action, theme};
use angry_balls_pool::PoolPlugin;
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::prelude::*;
pub use coach::{drills, first_lesson};
pub use keeping::{Wanted, keep, open_shared, resume, take_up, wants_scene};
pub use library::Library;
#[cfg(any(test, target_family = "wasm"))]
pub use session::Session;

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PoolSystems;

/// The game and its input, which need no renderer.
pub fn plugin(app: &mut App) {
    app.add_plugins((
        PoolPlugin,
        session::plugin,
        requests::plugin,
        coach::plugin,
        keeping::plugin,
        hand::plugin,
        replay::plugin,
        guide::plugin,
        computer::plugin,
        menu::plugin,
        friend::plugin,
    ))
    .init_resource::<camera::Rig>()
    .add_systems(
        Update,
        (
            session::tend_balls,
            hand::follow_gestures,
            computer::take_turn,
            coach::give_hint,
            requests::carry_out,
            friend::follow,
            session::tend_stick,
            guide::foresee,
            replay::advance,
            looks::follow_edits,
            camera::follow,
            drills::keep_score,
            celebration::launch,
            keeping::keep_when_still,
        )
            .chain()
            .in_set(PoolSystems)
            .run_if(in_state(Mode::Pool)),
    )
    .add_systems(
        PhysicsTick,
        (
            session::begin_rolling,
            noises::listen,
            looks::follow_tick,
            replay::record,
            session::watch_shot,
        )
            .chain()
            .after(PhysicsSystems::Report)
            .run_if(in_state(Mode::Pool)),
    );
}

pub fn looks_plugin(app: &mut App) {
    app.add_plugins(view::plugin);
}

/// Returns whether the table is in reach, and not behind the menu.
pub fn show(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) -> bool {
    let is_in_reach = !world.resource::<menu::Menu>().is_open()
        && !world.resource::<drills::DrillList>().is_open
        && !friend::is_sheet_open(world);
    if theme::is_phone_sized(ui.ctx()) {
        phone::panels(ui, world, frame);
    } else {
        egui::Panel::top("scoreboard").frame(frame).show(ui, |ui| scoreboard::show(ui, world));
        egui::Panel::bottom("cue").frame(frame).show(ui, |ui| controls::show(ui, world));
    }
    action::follow_keys(ui.ctx(), &actions::of_game(world), world);
    if is_in_reach {
        action::follow_keys(ui.ctx(), &actions::of_turn(world), world);
        action::follow_keys(ui.ctx(), &actions::of_shot(world), world);
        controls::follow_keys(ui.ctx(), world);
        camera::input::follow(ui.ctx(), world);
        first_lesson::show(ui, world);
    }
    friend::show(ui, world);
    menu::show(ui.ctx(), world);
    drills::show_list(ui.ctx(), world);
    is_in_reach
}
