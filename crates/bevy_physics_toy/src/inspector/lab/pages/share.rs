//! The link, files, and the shelf.

use super::{button, note, sign_button, text_row};
use crate::{
    inspector::{
        Inspector,
        editor::capitalised,
        lab::{
            Lab, Shelf,
            document::{self, Document},
            keeping::{draft, export, platform},
            stage, tell,
        },
        scene_tab,
    },
    scene::PhysicsScene,
};
use bevy::prelude::*;
use bevy_egui::egui;

/// Seconds for which a list of the shelf is trusted.
const FRESH: f64 = 2.0;

/// What the page remembers from frame to frame.
#[derive(Resource, Default)]
struct Memory {
    /// The link that was last copied, or why none could be.
    link: Option<Result<String, String>>,
    listed: Option<(f64, Vec<(u64, String)>)>,
    /// The one that waits for a second press.
    to_delete: Option<u64>,
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let mut memory = std::mem::take(&mut *world.get_resource_or_init::<Memory>());
    link(ui, world, &mut memory);
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        if button(ui, "New experiment").clicked()
            && let Err(error) = Lab::open_empty(world)
        {
            tell(world, Err(error.to_string()));
        }
        if world.resource::<Document>().sheet.locked
            && button(ui, "Unlock").on_hover_text("Lets you change your own copy").clicked()
        {
            document::edit_sheet(world, |sheet| sheet.locked = false);
        }
        if world.resource::<Inspector>().has_lab_button && button(ui, "Leave the lab").clicked() {
            Lab::close(world);
        }
    });
    if Lab::is_open(world) {
        if let Some(text) = text_row(ui, "open a link", "", 2 * PhysicsScene::MAX_LINK_BYTES) {
            stage::open_pasted(world, &text);
        }
        scene_tab::files::show(ui, world);
        shelf(ui, world, &mut memory);
    }
    world.insert_resource(memory);
}

fn link(ui: &mut egui::Ui, world: &mut World, memory: &mut Memory) {
    if button(ui, "Copy link").clicked() {
        let link = export::link(world).map_err(|problem| format!("{}.", capitalised(&problem)));
        link.iter().for_each(|link| ui.ctx().copy_text(link.clone()));
        tell(world, link.clone().map(|_| "The link is copied.".to_owned()));
        memory.link = Some(link);
    }
    let current = Lab::link(world).filter(|_| !world.resource::<draft::Draft>().is_link_stale);
    match &memory.link {
        Some(Ok(link)) if current.is_some_and(|own| link.ends_with(own)) => {
            ui.add(egui::TextEdit::singleline(&mut link.as_str()).desired_width(f32::INFINITY));
        }
        Some(Err(_)) if button(ui, "Save the file instead").clicked() => {
            let outcome = export::scene_file(world);
            tell(world, outcome);
            memory.link = None;
        }
        _ => {}
    }
    note(
        ui,
        "The link holds the whole experiment, and gives the same numbers wherever it is opened.",
    );
    #[cfg(not(target_family = "wasm"))]
    if let Some(shelf) = world.get_resource::<Shelf>().cloned() {
        if let Some(site) = text_row(ui, "site", &shelf.site(), 200) {
            let kept = shelf.set_site(site.split('#').next().unwrap_or_default());
            kept.err()
                .into_iter()
                .for_each(|problem| tell(world, Err(format!("Cannot keep the site: {problem}."))));
        }
        note(
            ui,
            "For a link that opens in a browser, give the address at which this program is on the web.",
        );
    }
}

fn shelf(ui: &mut egui::Ui, world: &mut World, memory: &mut Memory) {
    let Some(shelf) = world.get_resource::<Shelf>().cloned() else { return };
    ui.separator();
    ui.strong("Your experiments");
    note(ui, format!("Each is saved as you work, in {}.", shelf.describe()));
    let now = ui.input(|input| input.time);
    let listed = memory
        .listed
        .take()
        .filter(|(since, _)| now - since < FRESH)
        .unwrap_or_else(|| (now, shelf.list()));
    let mut has_changed = false;
    for &(id, ref title) in &listed.1 {
        let is_open = draft::id(world) == Some(id);
        ui.push_id(id, |ui| {
            ui.horizontal(|ui| {
                if memory.to_delete == Some(id) {
                    // First, where the second click of a double click falls.
                    memory.to_delete.take_if(|_| button(ui, "Keep").clicked());
                    if button(ui, "Delete for good").clicked() {
                        has_changed = true;
                        shelf.remove(id).err().into_iter().for_each(|problem| {
                            tell(world, Err(format!("Cannot delete it: {problem}.")))
                        });
                    }
                } else if !is_open && sign_button(ui, "🗙", &format!("Delete {title}")).clicked()
                {
                    memory.to_delete = Some(id);
                }
                let open = egui::Button::selectable(is_open, format!("{title:.100}"))
                    .right_text(egui::RichText::new(age(id)).weak())
                    .truncate();
                if ui.add(open).clicked()
                    && !is_open
                    && let Err(error) = Shelf::open(world, id)
                {
                    tell(world, Err(capitalised(&error.to_string())));
                }
            });
        });
    }
    memory.listed = Some(listed).filter(|_| !has_changed);
}

/// An id is the moment at which the experiment was first kept.
fn age(id: u64) -> String {
    match platform::now().saturating_sub(id) / 60_000 {
        0 => "begun just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min old"),
        minutes @ ..2880 => format!("{} hours old", minutes / 60),
        minutes => format!("{} days old", minutes / 1440),
    }
}
