//! The panels that a scene can ask for by name. They show and set; only behaviours move things.

pub mod approach;
mod impacts;
mod readings;
mod shapes;
#[cfg(test)]
mod tests;
pub mod tilt;

use crate::{
    common::{
        choices::choice,
        scenes::{PANELS, Panel},
    },
    shell::theme,
};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::{
    inspector::{Inspector, Units},
    scene::{PhysicsScene, RunningScene},
};

/// Their width beside the scene, and the least room in which they go there, in points.
const WIDTH: f32 = 272.0;
const ROOM_FOR_SIDE: f32 = 700.0;

/// Otherwise they go below it, with this share of the height.
const HEIGHT_SHARE: f32 = 0.42;

pub fn plugin(app: &mut App) {
    app.add_plugins((approach::plugin, shapes::plugin, tilt::plugin));
    app.world_mut().get_resource_or_init::<Inspector>().units = Units::SI;
}

fn asked_for(scene: &PhysicsScene) -> impl Iterator<Item = Panel> {
    scene.show().panels.iter().filter_map(|name| choice(name, &PANELS).ok())
}

pub fn are_any(running: &RunningScene) -> bool {
    asked_for(running.scene()).next().is_some()
}

pub fn is_shown(running: &RunningScene, panel: Panel) -> bool {
    asked_for(running.scene()).any(|asked| asked == panel)
}

/// Whether the panels are hidden, because a phone has no room for them and the inspector too.
pub fn gives_way(context: &egui::Context, world: &World) -> bool {
    theme::is_phone_sized(context) && world.resource::<Inspector>().open
}

/// A place at the side, if this is a phone that is held across and has no height to spare.
pub fn beside_a_low_scene(ui: &egui::Ui) -> Option<egui::Panel> {
    let screen = ui.ctx().viewport_rect();
    let is_low = theme::is_phone_sized(ui.ctx()) && screen.width() > screen.height();
    is_low.then(|| egui::Panel::left("beside").exact_size(WIDTH.min(0.45 * screen.width())))
}

pub fn show(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) {
    if gives_way(ui.ctx(), world) {
        return;
    }
    let place = if let Some(place) = beside_a_low_scene(ui) {
        place
    } else if ui.available_width() >= ROOM_FOR_SIDE {
        egui::Panel::left("beside").exact_size(WIDTH)
    } else {
        egui::Panel::bottom("below").exact_size(HEIGHT_SHARE * ui.available_height())
    };
    let scene = world.resource::<RunningScene>().scene().clone();
    place.frame(frame).resizable(false).show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, panel) in asked_for(&scene).take(PANELS.len()).enumerate() {
                ui.push_id(index, |ui| show_one(panel, ui, world));
                ui.separator();
            }
        });
    });
}

fn show_one(panel: Panel, ui: &mut egui::Ui, world: &mut World) {
    match panel {
        Panel::Totals => readings::totals(ui, world),
        Panel::Speeds => readings::speeds(ui, world),
        Panel::TerminalSpeeds => readings::terminal_speeds(ui, world),
        Panel::CollisionRule => readings::collision_rule(ui, world),
        Panel::Approach => approach::show(ui, world),
        Panel::Impacts => impacts::show(ui, world),
        Panel::Shapes => shapes::show(ui, world),
        Panel::Tilt => tilt::show(ui, world),
    }
}

/// The scene's balls in its order, unless they have gone.
fn scene_balls(world: &World) -> impl Iterator<Item = EntityRef<'_>> {
    world
        .resource::<RunningScene>()
        .spawned()
        .balls
        .iter()
        .filter_map(|&ball| world.get_entity(ball).ok())
}

/// A table of readings. Nothing in it is pressed, so its rows need not be a finger high.
fn grid(id: &str) -> egui::Grid {
    egui::Grid::new(id).striped(true).min_row_height(18.0).min_col_width(20.0)
}

/// To so many decimals, and never as −0.
fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
}
