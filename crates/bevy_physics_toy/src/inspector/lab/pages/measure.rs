//! The instruments, and what to plot.

use super::{button, choose, note, plot, readings, tool_buttons, undo_buttons};
use crate::{
    components::{Arena, Joint},
    inspector::{
        Inspector,
        lab::{
            document::{self, Document},
            keeping::export,
            measuring::quantities,
            run, select, selection,
            set_up::things,
            stage::{MEASURING, view::Sight},
            tell,
        },
        layout, panel,
    },
    scene::sheet::{Measure, Plot, Quantity, Sheet, Strobe},
};
use bevy::prelude::*;
use bevy_egui::egui;

/// A menu lists the first so many things.
const MOST_LISTED: usize = 60;

/// A new strobe's, in seconds.
const INTERVAL: f64 = 0.1;

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    tool_buttons(ui, world, &MEASURING);
    let subject = selection(world).into_iter().rfind(|&thing| is_measurable(world, thing));
    ui.horizontal(|ui| {
        plot_menu(ui, world, subject);
        ui.label("of");
        let shown = subject.map_or(ALL.to_owned(), |thing| things::label(world, thing));
        let choices = || {
            [(None, ALL.to_owned())]
                .into_iter()
                .chain(subjects(world).map(|thing| (Some(thing), things::label(world, thing))))
                .collect()
        };
        if let Some(chosen) = choose(ui, "What to measure", &subject, &shown, choices) {
            select(world, chosen.into_iter().collect());
        }
    });
    switches(ui, world, subject);
    ui.horizontal_wrapped(|ui| {
        if button(ui, "Export data")
            .on_hover_text("The plots and the gates' times, as CSV")
            .clicked()
        {
            export::data(world);
        }
        if button(ui, "Export picture").clicked() {
            export::picture(
                world,
                world.get_resource::<Sight>().map_or(Rect::EMPTY, |sight| sight.pixels),
            );
        }
        undo_buttons(ui, world);
    });
    let sheet = &world.resource::<Document>().sheet;
    if sheet.plots.is_empty() && sheet.instruments.is_empty() {
        note(
            ui,
            "A gate times whatever passes it, and gives a swing's period. A plot follows one number through the run. Either can be added after a run too.",
        );
    }
    readings::show(ui, world, true);
    plot::show_all(ui, world, true);
    ui.separator();
    panel::overlays(ui, &mut world.resource_mut::<Inspector>());
    panel::speed_of_time(ui, world);
}

pub const ALL: &str = "all the bodies";

fn is_measurable(world: &World, thing: Entity) -> bool {
    things::is_body(world, thing)
        || world.get::<Joint>(thing).is_some()
        || world.get::<Arena>(thing).is_some()
}

pub fn subjects(world: &World) -> impl Iterator<Item = Entity> {
    things::all(world).into_iter().filter(|&thing| is_measurable(world, thing)).take(MOST_LISTED)
}

/// The name of a thing, or none for all of them. If it can have none, the user is told.
pub fn name_of(world: &mut World, thing: Option<Entity>) -> Option<String> {
    let name = thing.map_or(Ok(String::new()), |thing| document::name_for_sheet(world, thing));
    name.map_err(|problem| tell(world, Err(problem))).ok()
}

fn plot_menu(ui: &mut egui::Ui, world: &mut World, subject: Option<Entity>) {
    let mut chosen = None;
    ui.menu_button("Plot…", |ui| {
        layout::size_controls(ui);
        egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
            for quantity in quantities::offered(world, subject) {
                chosen = ui
                    .button(quantities::about(quantity).0)
                    .clicked()
                    .then_some(quantity)
                    .or(chosen);
            }
        });
    });
    let Some(quantity): Option<Quantity> = chosen else { return };
    let count = world.resource::<Document>().sheet.plots.len();
    if count == Sheet::MOST_PLOTS {
        tell(world, Err(format!("An experiment can have at most {count} plots.")));
    } else if let Some(of) = name_of(world, subject) {
        document::edit_sheet(world, |sheet| {
            sheet.plots.insert(0, Plot { y: vec![Measure { of, quantity }], ..default() })
        });
    }
}

fn switches(ui: &mut egui::Ui, world: &mut World, subject: Option<Entity>) {
    let body = subject
        .map(|thing| world.get::<Joint>(thing).and_then(|joint| joint.a.body).unwrap_or(thing));
    let body = body.filter(|&body| things::is_body(world, body));
    let name = body.and_then(|body| things::own_name(world, body));
    let sheet = &world.resource::<Document>().sheet;
    let Sheet { mut stopwatch, mut collisions, .. } = *sheet;
    let mut shows_forces = sheet.free_body.is_some();
    let mut is_flashed = sheet.strobes.iter().any(|strobe| Some(&strobe.of) == name.as_ref());
    // The diagram follows the selection, at the cost of running the run again.
    let has_moved_on =
        shows_forces && body.is_some() && sheet.free_body != name && !run::is_catching_up(world);
    let [forces, strobe, others] = ui
        .horizontal_wrapped(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            [
                ui.checkbox(&mut shows_forces, "Free body")
                    .on_hover_text("Every force on the selected body")
                    .changed(),
                ui.checkbox(&mut is_flashed, "Strobe")
                    .on_hover_text("The selected body, at even times")
                    .changed(),
                ui.checkbox(&mut stopwatch, "Stopwatch").changed()
                    | ui.checkbox(&mut collisions, "Collisions").changed(),
            ]
        })
        .inner;
    if others {
        document::edit_sheet(world, |sheet| {
            [sheet.stopwatch, sheet.collisions] = [stopwatch, collisions]
        });
    }
    if forces && !shows_forces {
        document::edit_sheet(world, |sheet| sheet.free_body = None);
    } else if (forces || strobe) && body.is_none() {
        tell(world, Err("Select a ball or a block first.".to_owned()));
    } else if forces || has_moved_on {
        match name_of(world, body) {
            Some(name) => document::edit_sheet(world, |sheet| sheet.free_body = Some(name)),
            None => select(world, Vec::new()),
        }
    } else if strobe && let Some(of) = name_of(world, body) {
        document::edit_sheet(world, |sheet| {
            sheet.strobes.retain(|strobe| strobe.of != of);
            sheet.strobes.extend(is_flashed.then_some(Strobe { of, interval: INTERVAL }));
            sheet.strobes.drain(..sheet.strobes.len().saturating_sub(Sheet::MOST_LINES));
        });
    }
}
