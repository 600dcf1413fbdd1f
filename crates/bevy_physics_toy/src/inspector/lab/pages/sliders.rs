//! The sliders that an author offers.

use super::{Page, button, note, text_row};
use crate::{
    inspector::{
        Inspector, NumberField,
        lab::{
            Lab,
            document::{self, Document},
            run::{self, Run},
            selection,
            set_up::{properties, things},
            tell,
        },
    },
    scene::{
        expression::Expression,
        sheet::{Property, Sheet, Slider},
    },
};
use bevy::prelude::*;
use bevy_egui::egui;

/// The room for a slider's number and words, in points.
const BESIDE: f32 = 205.0;

/// Adds one for a property of what is selected.
pub fn add(world: &mut World, property: Property) {
    let count = world.resource::<Document>().sheet.sliders.len();
    let names = match count {
        Sheet::MOST_SLIDERS.. => Err(format!("An experiment can have at most {count} sliders.")),
        _ if property == Property::Gravity => Ok(Vec::new()),
        _ => document::names_of_selection(world),
    };
    let of = match names {
        Ok(names) => names,
        Err(problem) => return tell(world, Err(problem)),
    };
    run::rewind(world);
    let about = properties::about(property);
    let value = properties::get(world, property, &selection(world)).unwrap_or_default();
    let most = if value == 0.0 { 5.0 } else { two_figures(1.5 * value.abs()) };
    let (min, max) = match property {
        Property::Restitution => (0.0, 1.0),
        Property::Angle | Property::Swing | Property::Heading if value.abs() <= 90.0 => {
            (-90.0, 90.0)
        }
        Property::Angle | Property::Swing | Property::Heading => (-180.0, 180.0),
        _ if *about.range.start() < 0.0 => (-most, most),
        // At a speed of zero it would lose its heading.
        _ if *about.range.start() > 0.0 || property == Property::Speed => {
            (two_figures(most / 6.0), most)
        }
        _ => (0.0, most),
    };
    let label =
        of.first().map_or(about.label.to_owned(), |name| format!("{} of {name:.60}", about.label));
    document::edit_sheet(world, |sheet| {
        let numbers = [String::new()].into_iter().chain((2..).map(|number: u8| number.to_string()));
        let mut symbols = numbers.map(|number| format!("{}{number}", about.symbol));
        let symbol =
            symbols.find(|symbol| sheet.sliders.iter().all(|other| other.symbol != *symbol));
        sheet.sliders.push(Slider {
            label,
            symbol: symbol.unwrap_or_default(),
            of,
            sets: property,
            min,
            max,
        });
    });
    world.resource_mut::<Lab>().page = Page::Lesson;
}

fn two_figures(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    for (index, slider) in
        world.resource::<Document>().sheet.sliders.clone().into_iter().enumerate()
    {
        let Some(&(_, value)) =
            world.resource::<Run>().settings.iter().find(|(symbol, _)| *symbol == slider.symbol)
        else {
            note(ui, format!("The slider “{}” has nothing to set.", slider.label));
            continue;
        };
        let dimension = properties::dimension(
            world,
            slider.sets,
            &things::all_named(world, &slider.of[..slider.of.len().min(1)]),
        );
        let unit = world.resource::<Inspector>().units.name(dimension);
        let field =
            NumberField::new(&slider.label, value).range(slider.min..=slider.max).unit(&unit);
        let slid = ui.push_id(index, |ui| {
            ui.spacing_mut().slider_width = (ui.available_width() - BESIDE).max(60.0);
            field.show(ui)
        });
        if let Some(value) = slid.inner {
            document::slide(world, |world| {
                properties::set(world, slider.sets, &things::all_named(world, &slider.of), value)
            });
        }
    }
}

/// Each one's label, symbol and range.
pub fn show_settings(ui: &mut egui::Ui, world: &mut World) {
    let sliders = world.resource::<Document>().sheet.sliders.clone();
    if sliders.is_empty() {
        note(
            ui,
            "To add a slider, select a thing under Build, and press ↔ beside one of its numbers.",
        );
    }
    for (index, old) in sliders.iter().enumerate() {
        let mut new = old.clone();
        let is_removed = ui.push_id(("slider", index), |ui| {
            ui.separator();
            new.label = text_row(ui, "label", &old.label, Sheet::LONGEST_LABEL)
                .unwrap_or(new.label.clone());
            new.symbol = text_row(ui, "symbol", &old.symbol, 20).unwrap_or(new.symbol.clone());
            ui.horizontal(|ui| {
                new.min = NumberField::new("from", old.min).show_narrow(ui).unwrap_or(old.min);
                new.max = NumberField::new("to", old.max).show_narrow(ui).unwrap_or(old.max);
                button(ui, "Remove").clicked()
            })
            .inner
        });
        let is_symbol = matches!(Expression::parse(&new.symbol), Ok(Expression::Symbol(name)) if name == new.symbol && name != "t");
        if is_removed.inner {
            return document::edit_sheet(world, |sheet| _ = sheet.sliders.remove(index));
        } else if new.min >= new.max {
            tell(
                world,
                Err("Not changed: a slider must go from a lower number to a higher one.".to_owned()),
            );
        } else if new.symbol != old.symbol
            && (!is_symbol || sliders.iter().any(|other| other.symbol == new.symbol))
        {
            tell(world, Err("Not changed: a symbol is one word that no other slider has, and is not t, pi or deg.".to_owned()));
        } else if new != *old {
            document::edit_sheet(world, |sheet| {
                let runs = sheet.plots.iter_mut().filter_map(|plot| plot.each_run.as_mut());
                runs.filter(|runs| runs.against == old.symbol)
                    .for_each(|runs| runs.against.clone_from(&new.symbol));
                sheet.sliders[index] = new;
            });
        }
    }
}
