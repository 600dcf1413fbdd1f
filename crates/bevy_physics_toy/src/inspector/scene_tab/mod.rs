//! Reset, the seed, and scene files.

#[cfg(target_family = "wasm")]
#[path = "browser_files.rs"]
pub(super) mod files;
#[cfg(not(target_family = "wasm"))]
#[path = "desktop_files.rs"]
pub(super) mod files;

use super::{
    Inspector, behaviours_tab::Listed, hand::Hand, history::History, layout::square,
    limits::Overloads, overlays::Records, plots_tab::Samples,
};
use crate::{
    scene::{RunningScene, SceneOpened},
    state::PhysicsRng,
};
use bevy::prelude::*;
use bevy_egui::egui;

/// As it is typed.
#[derive(Resource)]
struct Seed(String);

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Seed("0".to_owned())).add_observer(forget_old_scene);
    files::plugin(app);
}

fn forget_old_scene(
    _: On<SceneOpened>,
    mut commands: Commands,
    mut inspector: ResMut<Inspector>,
    mut seed: ResMut<Seed>,
    running: Res<RunningScene>,
) {
    commands.insert_resource(History::default());
    commands.insert_resource(Samples::default());
    commands.insert_resource(Records::default());
    commands.insert_resource(Overloads::default());
    commands.insert_resource(Listed::default());
    commands.queue(|world: &mut World| world.resource_mut::<Hand>().empty());
    inspector.selected = None;
    seed.0 = running.scene().seed().to_string();
}

pub(super) fn show(ui: &mut egui::Ui, world: &mut World) {
    // Taken out, since a restart fills it in.
    let mut seed = world.resource::<Seed>().0.clone();
    restart_controls(ui, world, &mut seed);
    world.resource_mut::<Seed>().0 = seed;
    files::show(ui, world);
}

fn button(ui: &mut egui::Ui, label: &str) -> egui::Response {
    ui.add(square(ui, egui::Button::new(label)))
}

/// As high as a button, which a finger needs.
fn text_box<'a>(ui: &egui::Ui, text: &'a mut String) -> egui::TextEdit<'a> {
    let spare = ui.spacing().interact_size.y - ui.text_style_height(&egui::TextStyle::Body);
    egui::TextEdit::singleline(text).margin(egui::vec2(4.0, (0.5 * spare).ceil()))
}

fn restart_controls(ui: &mut egui::Ui, world: &mut World, seed: &mut String) {
    let running = world.get_resource::<RunningScene>().map(|running| running.scene().clone());
    if let Some(scene) = &running {
        ui.strong(scene.title());
        ui.label(scene.description());
    }
    let parse = |seed: &str| seed.trim().parse::<u64>().ok();
    let row = ui.horizontal(|ui| {
        let label = ui.label("Seed");
        let field = ui.add(text_box(ui, seed).desired_width(96.0)).labelled_by(label.id);
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let next = button(ui, "Next").on_hover_text("Starts again with the next seed").clicked();
        if next {
            *seed = parse(seed).map_or(0, |seed| seed.wrapping_add(1)).to_string();
        }
        let reset = ui.add_enabled(running.is_some(), square(ui, egui::Button::new("Reset")));
        reset.on_disabled_hover_text("No scene has been opened").clicked() || entered || next
    });
    match parse(seed) {
        None => {
            _ = ui.colored_label(ui.visuals().warn_fg_color, "A seed is a whole number, from 0 up.")
        }
        Some(seed) if row.inner => {
            world.insert_resource(PhysicsRng::seeded(seed));
            if let Some(mut running) = world.get_resource_mut::<RunningScene>() {
                running.set_seed(seed);
            }
            RunningScene::restart(world);
        }
        Some(_) => {}
    }
}
