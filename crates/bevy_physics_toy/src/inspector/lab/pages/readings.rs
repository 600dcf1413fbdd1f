//! What the instruments say.

use super::{button, note, sign_button};
use crate::{
    inspector::{
        Inspector, NumberField, Units,
        field::figures,
        lab::{
            Lab,
            document::{self, Document},
            measuring::{
                collisions::Log,
                gates::{Gate, MOST_PASSES},
                precise,
            },
            run::Run,
            stage,
        },
        units::ENERGY,
    },
    scene::sheet::InstrumentKind,
    schedule::PhysicsClock,
};
use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, RichText};

/// Of a gate's passes, the first so many are listed.
const LISTED_PASSES: usize = 12;

pub fn show(ui: &mut egui::Ui, world: &mut World, can_change: bool) {
    let sheet = world.resource::<Document>().sheet.clone();
    let units = world.resource::<Inspector>().units;
    let mut gates = 0;
    for (index, instrument) in sheet.instruments.iter().enumerate() {
        gates += usize::from(instrument.kind == InstrumentKind::Gate);
        let heading = match instrument.kind {
            InstrumentKind::Gate => format!("Gate {gates}"),
            InstrumentKind::Ruler => format!("Ruler: {}", stage::reading(world, instrument)),
            InstrumentKind::Protractor => {
                format!("Protractor: {}", stage::reading(world, instrument))
            }
        };
        if ui.push_id(index, |ui| section(ui, &heading, can_change)).inner {
            world.resource_mut::<Lab>().selected_instrument = Some(index);
            return stage::delete(world);
        }
        let all = &world.resource::<Run>().records.gates;
        if let Some(own) =
            all.get(gates.wrapping_sub(1)).filter(|_| instrument.kind == InstrumentKind::Gate)
        {
            ui.push_id(index, |ui| gate(ui, own, all.get(gates.wrapping_sub(2)), units));
        }
    }
    if sheet.stopwatch {
        stopwatch(ui, world.resource::<PhysicsClock>().seconds());
    }
    for (index, strobe) in sheet.strobes.iter().enumerate().filter(|_| can_change) {
        ui.push_id(("strobe", index), |ui| {
            let is_removed = section(ui, &format!("Strobe of {:.40}", strobe.of), true);
            let interval = NumberField::new("interval", strobe.interval)
                .range(0.001..=f64::INFINITY)
                .unit("s")
                .show(ui);
            if let Some(interval) = interval {
                document::edit_sheet(world, |sheet| {
                    sheet
                        .strobes
                        .get_mut(index)
                        .into_iter()
                        .for_each(|strobe| strobe.interval = interval)
                });
            } else if is_removed {
                document::edit_sheet(world, |sheet| sheet.strobes.retain(|other| other != strobe));
            }
        });
    }
    if let Some(name) = &sheet.free_body {
        section(ui, &format!("Forces on {name:.40}, in {}", units.name("M·L/s²")), false);
        free_body(ui, world);
    }
    if sheet.collisions {
        section(ui, "Collisions", false);
        collisions(ui, &world.resource::<Run>().records.collisions, units);
    }
}

/// Returns whether to remove it.
fn section(ui: &mut egui::Ui, heading: &str, can_remove: bool) -> bool {
    ui.separator();
    let sides = egui::Sides::new().shrink_left().truncate();
    let remove = |ui: &mut egui::Ui| {
        can_remove && sign_button(ui, "🗙", &format!("Remove {heading}")).clicked()
    };
    sides.show(ui, |ui| ui.strong(heading), remove).1
}

/// Nothing in it is pressed, so its rows need not be a finger high.
fn table(
    ui: &mut egui::Ui,
    id: impl std::hash::Hash + std::fmt::Debug,
    rows: impl IntoIterator<Item = Vec<RichText>>,
) {
    egui::Grid::new(id)
        .striped(true)
        .min_row_height(16.0)
        .min_col_width(20.0)
        .spacing([10.0, 2.0])
        .show(ui, |ui| {
            for row in rows {
                row.into_iter()
                    .for_each(|cell| _ = ui.add(egui::Label::new(cell.size(12.0)).extend()));
                ui.end_row();
            }
        });
}

fn plain<const COUNT: usize>(cells: [String; COUNT]) -> Vec<RichText> {
    cells.map(RichText::new).into()
}

fn gate(ui: &mut egui::Ui, gate: &Gate, before: Option<&Gate>, units: Units) {
    if gate.passes.is_empty() {
        return note(ui, "Nothing has passed yet. Press Play: it times the centre of each body.");
    }
    match gate.period() {
        Some((period, count)) => {
            _ = ui.label(
                RichText::new(format!("Period {} s, the mean of {count}", precise(period)))
                    .size(15.0),
            )
        }
        None => note(ui, "For a period, a body must pass the same way twice."),
    }
    if let Some(seconds) = before.and_then(|before| gate.time_from(before)) {
        ui.label(RichText::new(format!("{} s from the gate before", precise(seconds))).size(15.0));
    }
    let count = gate.passes.len();
    let heading = if count == MOST_PASSES {
        format!("The first {count} passes")
    } else {
        format!("Passes: {count}")
    };
    egui::CollapsingHeader::new(heading).id_salt("passes").show_unindented(ui, |ui| {
        let headings = plain([
            "body".to_owned(),
            "time (s)".to_owned(),
            format!("speed ({})", units.name("L/s")),
        ]);
        let rows = gate.passes.iter().take(LISTED_PASSES).map(|pass| {
            plain([format!("{:.16}", pass.name), precise(pass.seconds), precise(pass.speed)])
        });
        table(ui, "passes", [headings].into_iter().chain(rows));
        if count > LISTED_PASSES {
            note(ui, "Export data has them all.");
        }
    });
}

/// It keeps the run's time, so it is as exact in slow motion or tick by tick.
fn stopwatch(ui: &mut egui::Ui, now: f64) {
    let id = egui::Id::new("lab stopwatch");
    let [mut start, mut stop]: [Option<f64>; 2] =
        ui.data(|data| data.get_temp(id)).unwrap_or_default();
    ui.separator();
    ui.horizontal(|ui| {
        ui.strong("Stopwatch");
        let is_running = start.is_some() && stop.is_none();
        if button(ui, if is_running { "Stop" } else { "Start" }).clicked() {
            [start, stop] = if is_running { [start, Some(now)] } else { [Some(now), None] };
        }
        let seconds = start.map_or(0.0, |start| stop.unwrap_or(now) - start);
        ui.label(RichText::new(format!("{seconds:.3} s")).size(17.0));
    });
    ui.data_mut(|data| data.insert_temp(id, [start, stop]));
}

fn free_body(ui: &mut egui::Ui, world: &World) {
    let recorded = world.resource::<Run>().records.free_body.as_ref();
    let Some(diagram) =
        recorded.and_then(|free_body| free_body.at(world.resource::<PhysicsClock>().ticks()))
    else {
        return note(ui, "Press Play. Each force is its mean over the last tick.");
    };
    // All to one decimal place, so that the columns can be added up.
    let decimals = (3.0 - diagram.largest().max(1e-6).log10().floor()).max(0.0) as usize;
    let number = |value: f64| {
        let text = format!("{value:.decimals$}");
        if text.parse() == Ok(0.0) { "0".to_owned() } else { text }
    };
    let row = |label: RichText, vector: DVec2| {
        [vec![label], plain([vector.x, vector.y, vector.length()].map(number))].concat()
    };
    let headings = plain(["", "x", "y", "size"].map(str::to_owned));
    let forces = diagram.forces.iter().take(12).map(|force| {
        row(
            RichText::new(format!("{:.24}", force.label())).color(stage::color_of(force.cause)),
            force.vector,
        )
    });
    let sums = [("Sum", diagram.sum()), ("m·a", diagram.mass_times_acceleration)]
        .map(|(label, sum)| row(RichText::new(label).strong(), sum));
    table(ui, "forces", [headings].into_iter().chain(forces).chain(sums));
}

fn collisions(ui: &mut egui::Ui, log: &Log, units: Units) {
    if log.entries.is_empty() {
        return note(ui, "None yet.");
    }
    let vector = |vector: DVec2| {
        let [x, y] = vector.to_array().map(|part| {
            figures(if part.abs() < 1e-9 * vector.length().max(1e-3) { 0.0 } else { part })
        });
        format!("({x}, {y})")
    };
    note(ui, format!("Momentum is (x, y), in {}.", units.name("M·L/s")));
    for (index, collision) in log.entries.iter().enumerate() {
        let [one, other] = &collision.parties;
        ui.label(format!("{:.3} s: {:.20} and {:.20}", collision.seconds, one.name, other.name));
        let bodies = || collision.parties.iter().filter_map(|party| Some((party, party.mass?)));
        let headings = plain([
            String::new(),
            format!("mass ({})", units.mass),
            "before".to_owned(),
            "after".to_owned(),
        ]);
        let own = bodies().map(|(party, mass)| {
            let [before, after] = party.velocities.map(|velocity| vector(mass * velocity));
            plain([format!("{:.14}", party.name), figures(mass), before, after])
        });
        let [before, after] = [0, 1]
            .map(|when| vector(bodies().map(|(party, mass)| mass * party.velocities[when]).sum()));
        let both = (bodies().count() == 2).then(|| {
            plain(["both".to_owned(), figures(bodies().map(|(_, mass)| mass).sum()), before, after])
        });
        let [before, after] = [0, 1].map(|when| {
            figures(
                bodies()
                    .map(|(party, mass)| 0.5 * mass * party.velocities[when].length_squared())
                    .sum(),
            )
        });
        let energy =
            plain([format!("energy ({})", units.name(ENERGY)), String::new(), before, after]);
        table(
            ui,
            ("collision", index),
            [headings].into_iter().chain(own).chain(both).chain([energy]),
        );
    }
    if log.left_out > 0 {
        note(ui, format!("The {} later ones are not listed.", log.left_out));
    }
}
