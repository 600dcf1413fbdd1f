//! Reset, the seed, and opening and saving scene files.

use super::{
    Inspector, behaviours_tab::Listed, hand::Hand, history::History, layout::square,
    limits::Overloads, overlays::Records, plots_tab::Samples,
};
use crate::{
    scene::{Notice, RunningScene, SceneFile, SceneOpened},
    state::PhysicsRng,
};
use bevy::prelude::*;
use bevy_egui::egui;
use physics_toy_files::typed_path;

/// What is typed in the tab.
#[derive(Resource)]
struct Form {
    seed: String,
    path: String,
    /// Whether Save has found a file in its way, and waits for an answer.
    asks_to_replace: bool,
}

pub(super) fn plugin(app: &mut App) {
    let form =
        Form { seed: "0".to_owned(), path: "my-scene.ron".to_owned(), asks_to_replace: false };
    app.insert_resource(form).add_observer(forget_old_scene);
}

fn forget_old_scene(
    _: On<SceneOpened>,
    mut commands: Commands,
    mut inspector: ResMut<Inspector>,
    mut form: ResMut<Form>,
    running: Res<RunningScene>,
) {
    commands.insert_resource(History::default());
    commands.insert_resource(Samples::default());
    commands.insert_resource(Records::default());
    commands.insert_resource(Overloads::default());
    commands.insert_resource(Listed::default());
    commands.queue(|world: &mut World| world.resource_mut::<Hand>().empty());
    inspector.selected = None;
    form.asks_to_replace = false;
    form.seed = running.scene().seed().to_string();
}

pub(super) fn show(ui: &mut egui::Ui, world: &mut World) {
    // Taken out, since a restart fills it in.
    let mut seed = world.resource::<Form>().seed.clone();
    restart_controls(ui, world, &mut seed);
    world.resource_mut::<Form>().seed = seed;
    // A browser has no files.
    if cfg!(not(target_family = "wasm")) {
        ui.separator();
        world.resource_scope(|world, mut form: Mut<Form>| file_controls(ui, world, &mut form));
    }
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

fn file_controls(ui: &mut egui::Ui, world: &mut World, form: &mut Form) {
    let label = ui.label("File");
    let field = text_box(ui, &mut form.path).desired_width(f32::INFINITY);
    form.asks_to_replace &= !ui.add(field).labelled_by(label.id).changed();
    let path = typed_path(&form.path);
    let path = std::path::absolute(&path).unwrap_or(path);

    let mut save = false;
    if form.asks_to_replace {
        ui.colored_label(ui.visuals().warn_fg_color, "That file exists.");
        ui.horizontal(|ui| {
            save = button(ui, "Replace").clicked();
            form.asks_to_replace = !(button(ui, "Cancel").clicked() || save);
        });
    } else {
        ui.horizontal(|ui| {
            if button(ui, "Save").on_hover_text("Saves the scene as it is now").clicked() {
                form.asks_to_replace = path.is_file();
                save = !form.asks_to_replace;
            }
            if button(ui, "Open").clicked() {
                world.resource_mut::<SceneFile>().open(&path);
            }
        });
    }
    if save {
        SceneFile::save(world, &path);
    }

    let file = world.resource::<SceneFile>();
    match &file.notice {
        _ if file.is_reading() => _ = ui.label("Reading…"),
        Some(Notice::Failed(error)) => {
            _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string())
        }
        Some(notice) => _ = ui.label(notice.to_string()),
        None => {}
    }
    if let Some(path) = file.path() {
        ui.weak(format!("The scene starts again whenever {} changes.", path.display()));
    }
}
