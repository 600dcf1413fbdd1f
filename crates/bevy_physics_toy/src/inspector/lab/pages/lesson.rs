//! The page that a class sees, and below it what its author writes.

use super::{note, plot, readings, sliders, text_row};
use crate::{
    inspector::{
        NumberField,
        lab::{
            document::{self, Document},
            keeping::draft,
        },
    },
    scene::sheet::Sheet,
};
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let document = world.resource::<Document>();
    let Sheet { locked, ref instructions, .. } = document.sheet;
    if !locked {
        let is_blank = instructions.is_empty();
        egui::CollapsingHeader::new("Write the lesson")
            .default_open(is_blank)
            .show_unindented(ui, |ui| write(ui, world));
        ui.separator();
    }
    let document = world.resource::<Document>();
    ui.label(RichText::new(format!("{:.100}", document.title)).strong().size(17.0));
    if !document.sheet.instructions.is_empty() {
        ui.add(egui::Label::new(&document.sheet.instructions).wrap());
    }
    sliders::show(ui, world);
    plot::show_all(ui, world, false);
    readings::show(ui, world, false);
}

fn write(ui: &mut egui::Ui, world: &mut World) {
    let document = world.resource::<Document>();
    let Sheet { mut locked, seconds, .. } = document.sheet;
    let mut instructions = document.sheet.instructions.clone();
    if let Some(title) = text_row(ui, "title", &document.title, Sheet::LONGEST_LABEL) {
        world.resource_mut::<Document>().title = title;
        draft::note_change(world, true);
    }
    let label = ui.label("instructions");
    let editor = egui::TextEdit::multiline(&mut instructions)
        .char_limit(Sheet::LONGEST_INSTRUCTIONS)
        .desired_rows(3);
    let editor = editor.desired_width(f32::INFINITY).hint_text("What to try, and what to find out");
    if ui.add(editor).labelled_by(label.id).changed() {
        document::edit_sheet(world, |sheet| sheet.instructions = instructions);
    }
    let length = NumberField::new("a run lasts", seconds.unwrap_or(0.0))
        .range(0.0..=f64::INFINITY)
        .unit("s, or 0 for no end");
    if let Some(seconds) = length.show(ui) {
        document::edit_sheet(world, |sheet| {
            sheet.seconds = Some(seconds).filter(|&seconds| (seconds as f32).is_normal())
        });
    }
    if ui.checkbox(&mut locked, "Lock all but the sliders").changed() {
        document::edit_sheet(world, |sheet| sheet.locked = locked);
    }
    note(ui, "A class can still measure. Share has a button to unlock it.");
    sliders::show_settings(ui, world);
}
