//! Opens and saves scene files, by a typed path or the desktop's own dialog.

use super::{button, text_box};
use crate::{
    inspector::lab::{Lab, keeping::draft::scene_to_save},
    scene::{Notice, PhysicsScene, SceneFile, SceneOpened},
};
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_egui::egui;
use physics_toy_files::typed_path;
use rfd::{AsyncFileDialog, FileHandle};
use std::path::{Path, PathBuf};

#[derive(Resource)]
struct Form {
    path: String,
    /// Whether Save has found a file in its way, and waits for an answer.
    asks_to_replace: bool,
    dialog: Option<Dialog>,
}

struct Dialog {
    choice: Task<Option<FileHandle>>,
    /// The world as it was when the dialog opened. With none, the chosen file is opened.
    to_save: Option<PhysicsScene>,
}

pub(super) fn plugin(app: &mut App) {
    let form = Form { path: "my-scene.ron".to_owned(), asks_to_replace: false, dialog: None };
    app.insert_resource(form)
        .add_systems(PreUpdate, take_choice.run_if(|form: Res<Form>| form.dialog.is_some()))
        .add_observer(|_: On<SceneOpened>, mut form: ResMut<Form>| form.asks_to_replace = false);
}

pub(in crate::inspector) fn show(ui: &mut egui::Ui, world: &mut World) {
    ui.separator();
    world.resource_scope(|world, mut form: Mut<Form>| controls(ui, world, &mut form));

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

fn controls(ui: &mut egui::Ui, world: &mut World, form: &mut Form) {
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
        ui.horizontal_wrapped(|ui| {
            if button(ui, "Save")
                .on_hover_text("Saves the scene as it is now, or in the lab, the set-up")
                .clicked()
            {
                form.asks_to_replace = path.is_file();
                save = !form.asks_to_replace;
            }
            if button(ui, "Open").clicked() {
                world.resource_mut::<SceneFile>().open(&path);
            }
            ui.add_enabled_ui(form.dialog.is_none(), |ui| {
                if button(ui, "Save as…").clicked() {
                    form.dialog = Some(Dialog::to_save(&path, scene_to_save(world)));
                }
                if button(ui, "Browse…").on_hover_text("Chooses a file to open").clicked() {
                    form.dialog = Some(Dialog::to_open(&path));
                }
            });
        });
    }
    if save {
        let scene = scene_to_save(world);
        let is_lab = Lab::is_open(world);
        save_to(path, &scene, &mut world.resource_mut(), is_lab);
    }
}

fn save_to(path: PathBuf, scene: &PhysicsScene, file: &mut SceneFile, is_lab: bool) {
    // To open the file again, as a watched one is, would forget what there is to undo.
    if is_lab {
        file.close();
    }
    file.notice = Some(scene.save(&path).map_or_else(Notice::Failed, |()| Notice::Saved(path)));
}

impl Dialog {
    fn to_open(typed: &Path) -> Self {
        let choice = beside(typed).set_title("Open a scene").pick_file();
        Self { choice: IoTaskPool::get_or_init(default).spawn(choice), to_save: None }
    }

    /// The dialog itself asks before it replaces a file.
    fn to_save(typed: &Path, scene: PhysicsScene) -> Self {
        let name = typed.file_name().unwrap_or_default().to_string_lossy();
        let choice = beside(typed).set_title("Save the scene").set_file_name(name).save_file();
        Self { choice: IoTaskPool::get_or_init(default).spawn(choice), to_save: Some(scene) }
    }
}

/// A dialog in the nearest folder to this path that exists.
fn beside(path: &Path) -> AsyncFileDialog {
    let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    AsyncFileDialog::new().set_directory(folder).add_filter("Scenes", &["ron"])
}

fn take_choice(mut form: ResMut<Form>, mut file: If<ResMut<SceneFile>>, lab: Option<Res<Lab>>) {
    let Some(choice) = form.dialog.as_mut().and_then(|dialog| check_ready(&mut dialog.choice))
    else {
        return;
    };
    let to_save = form.dialog.take().and_then(|dialog| dialog.to_save);
    let Some(path) = choice.map(PathBuf::from) else { return };
    form.path = path.display().to_string();
    match to_save {
        Some(scene) => save_to(path, &scene, &mut file, lab.is_some()),
        None => file.open(path),
    }
}
