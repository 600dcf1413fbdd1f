//! What a plot shows: its axes, its fit and its textbook curves.

use super::{button, choose, measure, note, sign_button, text_row};
use crate::{
    inspector::{
        NumberField,
        editor::labelled,
        lab::{
            document::{self, Document},
            measuring::{chart::Chart, fit, quantities},
            run::{self, Run},
            set_up::things,
        },
    },
    scene::{
        expression::Expression,
        sheet::{Curve, EachRun, Fit, Measure, Plot, Quantity, Reading, Sheet},
    },
};
use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui;

/// How long a run lasts if a plot needs it to end, and it has not been run: in seconds.
const USUAL_RUN: f64 = 5.0;

pub fn show(ui: &mut egui::Ui, world: &mut World, index: usize) {
    let Some(old) = world.resource::<Document>().sheet.plots.get(index).cloned() else { return };
    let mut plot = old.clone();
    plot.title = text_row(ui, "title", &plot.title, Sheet::LONGEST_LABEL).unwrap_or(plot.title);
    up(ui, world, &mut plot);
    across(ui, world, &mut plot);
    fitting(ui, world, &mut plot);
    curves(ui, &mut plot);
    if plot != old {
        let so_far = world.resource::<Run>().end as f64 * run::tick_seconds(world);
        document::edit_sheet(world, |sheet| {
            if plot.each_run.is_some() {
                sheet.seconds.get_or_insert(if so_far > 0.0 { so_far.ceil() } else { USUAL_RUN });
            }
            sheet.plots[index] = plot;
        });
    }
}

/// A quantity, and of what.
fn measure_menus(ui: &mut egui::Ui, world: &mut World, measure: &mut Measure) {
    let thing =
        things::named(world, &measure.of).first().copied().filter(|_| !measure.of.is_empty());
    let offered = |world: &World, thing| Vec::from_iter(quantities::offered(world, thing));
    let choices = || {
        offered(world, thing)
            .into_iter()
            .map(|quantity| (quantity, quantities::about(quantity).0.to_owned()))
            .collect()
    };
    measure.quantity =
        choose(ui, "Quantity", &measure.quantity, quantities::about(measure.quantity).0, choices)
            .unwrap_or(measure.quantity);
    let shown = if measure.of.is_empty() { measure::ALL } else { &measure.of };
    let choices = || {
        [(None, measure::ALL.to_owned())]
            .into_iter()
            .chain(measure::subjects(world).map(|thing| (Some(thing), things::label(world, thing))))
            .collect()
    };
    if let Some(chosen) = choose(ui, "Of", &thing, shown, choices) {
        let offered = offered(world, chosen);
        if let Some((of, &first)) = measure::name_of(world, chosen).zip(offered.first()) {
            *measure = Measure {
                of,
                quantity: if offered.contains(&measure.quantity) {
                    measure.quantity
                } else {
                    first
                },
            };
        }
    }
}

fn up(ui: &mut egui::Ui, world: &mut World, plot: &mut Plot) {
    let mut removed = None;
    let can_remove = plot.y.len() > 1;
    for (index, measure) in plot.y.iter_mut().enumerate() {
        ui.push_id(("y", index), |ui| {
            ui.horizontal(|ui| {
                removed = (can_remove && sign_button(ui, "🗙", "Remove the line").clicked())
                    .then_some(index)
                    .or(removed);
                measure_menus(ui, world, measure);
            });
        });
    }
    removed.into_iter().for_each(|index| _ = plot.y.remove(index));
    if plot.y.len() < Sheet::MOST_LINES && button(ui, "Add a line").clicked() {
        plot.y.push(plot.y[0].clone());
    }
}

fn across(ui: &mut egui::Ui, world: &mut World, plot: &mut Plot) {
    #[derive(PartialEq)]
    enum Across {
        Time,
        Quantity,
        Slider(String),
    }
    let sliders = world.resource::<Document>().sheet.sliders.clone();
    let name = |across: &Across| match across {
        Across::Time => "time".to_owned(),
        Across::Quantity => "another quantity".to_owned(),
        Across::Slider(symbol) => {
            let label = sliders
                .iter()
                .find(|slider| slider.symbol == *symbol)
                .map_or(symbol, |slider| &slider.label);
            format!("{label}, run by run")
        }
    };
    let current = match &plot.each_run {
        Some(each_run) => Across::Slider(each_run.against.clone()),
        None if plot.x.quantity == Quantity::Time => Across::Time,
        None => Across::Quantity,
    };
    let all = [Across::Time, Across::Quantity]
        .into_iter()
        .chain(sliders.iter().map(|slider| Across::Slider(slider.symbol.clone())));
    let choices =
        || all.map(|across| (name(&across), across)).map(|(name, across)| (across, name)).collect();
    if let Some(chosen) =
        labelled(ui, "against", |ui, _| choose(ui, "Against", &current, &name(&current), choices))
            .filter(|chosen| *chosen != current)
    {
        plot.fit_range = None;
        plot.x = if chosen == Across::Quantity { plot.y[0].clone() } else { default() };
        plot.each_run = if let Across::Slider(against) = chosen {
            Some(EachRun { against, ..default() })
        } else {
            None
        };
    }
    if let Some(EachRun { reading, .. }) = &mut plot.each_run {
        let choices = || {
            Reading::ALL.iter().map(|&reading| (reading, fit::about(reading).to_owned())).collect()
        };
        *reading = labelled(ui, "each run's", |ui, _| {
            choose(ui, "Reading", reading, fit::about(*reading), choices)
        })
        .unwrap_or(*reading);
    } else if plot.x.quantity != Quantity::Time {
        ui.push_id("x", |ui| ui.horizontal(|ui| measure_menus(ui, world, &mut plot.x)));
    }
}

fn fitting(ui: &mut egui::Ui, world: &World, plot: &mut Plot) {
    labelled(ui, "fit", |ui, _| {
        for (&fit, name) in Fit::ALL.iter().zip(["None", "Line", "Parabola"]) {
            ui.selectable_value(&mut plot.fit, fit, name);
        }
    });
    if plot.fit == Fit::None {
        return;
    }
    let whole = || fit::range(Chart::of(world, plot).series[0].points.iter().map(|point| point[0]));
    let range = plot.fit_range.unwrap_or_else(|| {
        Some(DVec2::from(whole())).filter(|range| range.is_finite()).unwrap_or(DVec2::Y)
    });
    ui.horizontal(|ui| {
        let low = NumberField::new("from", range.x).show_narrow(ui).map(|low| range.with_x(low));
        let high = NumberField::new("to", range.y).show_narrow(ui).map(|high| range.with_y(high));
        plot.fit_range = low
            .or(high)
            .or(plot.fit_range)
            .filter(|_| plot.fit_range.is_none() || !button(ui, "All").clicked());
    });
}

fn curves(ui: &mut egui::Ui, plot: &mut Plot) {
    let count = plot.curves.len();
    for index in 0..(count + 1).min(Sheet::MOST_LINES) {
        let old = plot.curves.get(index).cloned().unwrap_or_default();
        ui.push_id(("curve", index), |ui| {
            // A formula with a slip stays in its field, to be mended.
            let shown =
                ui.data(|data| data.get_temp(ui.id())).unwrap_or_else(|| old.formula.clone());
            let typed = text_row(ui, "curve", &shown, 1000);
            if typed.is_some() {
                ui.data_mut(|data| data.remove::<String>(ui.id()));
            }
            match typed.map(|formula| (Expression::parse(&formula).map(drop), formula)) {
                Some((_, formula)) if formula.is_empty() => {
                    plot.curves.retain(|curve| *curve != old)
                }
                Some((Err(_), formula)) => {
                    _ = ui.data_mut(|data| data.insert_temp(ui.id(), formula))
                }
                Some((_, formula)) if index < plot.curves.len() => {
                    plot.curves[index].formula = formula
                }
                Some((_, formula)) => plot.curves.push(Curve { formula, ..default() }),
                None => {}
            }
            if let Err(problem) = Expression::parse(&shown)
                && !shown.is_empty()
            {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    format!("That is not a formula yet: {problem}."),
                );
            }
            if let Some(curve) = plot.curves.get_mut(index) {
                curve.label =
                    text_row(ui, "its name", &old.label, Sheet::LONGEST_LABEL).unwrap_or(old.label);
            }
        });
    }
    note(
        ui,
        "A curve is a formula such as 3 - g*t^2/2. It may use t or x, g, pi, deg and the sliders' symbols.",
    );
}
