//! The tools, and the numbers of what is selected.

use super::{button, note, sign_button, sliders, text_row, tool_buttons, undo_buttons};
use crate::{
    components::{Joint, Paint},
    inspector::{
        Inspector, NumberField, body_tab,
        lab::{
            Lab,
            document::{self, Document},
            run, select, selection,
            set_up::{copies, properties, things},
            stage::{self, BUILDING},
            tell,
        },
    },
    scene::sheet::{Property, Sheet},
};
use bevy::prelude::*;
use bevy_egui::egui;

/// That a body lists.
const MOST_JOINTS: usize = 8;

/// Which numbers a large selection has is judged by its first so many things.
const MOST_ASKED: usize = 400;

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    BUILDING.into_iter().for_each(|row| tool_buttons(ui, world, row));
    ui.horizontal_wrapped(|ui| {
        undo_buttons(ui, world);
        ui.checkbox(&mut world.resource_mut::<Lab>().snaps, "Snap to grid");
        if button(ui, "Show all").on_hover_text("F").clicked() {
            stage::view::show_all(world);
        }
    });
    ui.separator();
    let chosen = selection(world);
    if chosen.is_empty() {
        return scene(ui, world);
    }
    ui.push_id(chosen[0], |ui| {
        heading(ui, world, &chosen);
        let chosen = selection(world);
        for &property in Property::ALL.iter().filter(|&&property| property != Property::Gravity) {
            property_row(ui, world, property, &chosen[..chosen.len().min(MOST_ASKED)]);
        }
        if let [only] = chosen[..] {
            looks(ui, world, only);
            world.resource_mut::<Inspector>().selected = Some(only);
            egui::CollapsingHeader::new("All its components").show_unindented(ui, |ui| {
                if !stage::can_build(world) {
                    note(ui, "Press Reset to change these.");
                }
                ui.add_enabled_ui(stage::can_build(world), |ui| body_tab::show(ui, world));
            });
        }
    });
}

fn scene(ui: &mut egui::Ui, world: &mut World) {
    note(ui, "Choose a tool, and draw on the scene. Then select a thing to type its numbers.");
    property_row(ui, world, Property::Gravity, &[]);
    let rate = NumberField::new("ticks a second", (1.0 / run::tick_seconds(world)).round())
        .range(1.0..=2000.0);
    if let Some(hz) = rate.whole(true).logarithmic().show(ui) {
        document::edit(world, |world| world.resource_mut::<Time<Fixed>>().set_timestep_hz(hz));
    }
}

fn heading(ui: &mut egui::Ui, world: &mut World, chosen: &[Entity]) {
    let name = world.get::<Name>(chosen[0]).map(Name::to_string).unwrap_or_default();
    match chosen {
        &[only] => {
            if let Some(new) =
                text_row(ui, "name", &name, Sheet::LONGEST_LABEL).filter(|new| *new != name)
            {
                rename(world, only, &name, new);
            }
        }
        _ => _ = ui.strong(format!("{} things", chosen.len())),
    }
    ui.horizontal_wrapped(|ui| {
        if button(ui, "Duplicate").on_hover_text("D").clicked() {
            stage::duplicate(world);
        }
        if button(ui, "Delete").on_hover_text("Delete").clicked() {
            stage::delete(world);
        }
        // A hinge is hard to click.
        let holds = |(_, joint): &(Entity, Joint)| {
            chosen.len() == 1 && joint.bodies().any(|body| body == chosen[0])
        };
        for (joint, _) in copies::joints(world).into_iter().filter(holds).take(MOST_JOINTS) {
            if ui.push_id(joint, |ui| button(ui, &things::label(world, joint))).inner.clicked() {
                select(world, vec![joint]);
            }
        }
    });
}

fn rename(world: &mut World, thing: Entity, old: &str, new: String) {
    if new.is_empty() || !things::named(world, &new).is_empty() {
        return tell(
            world,
            Err(format!("Not changed: it needs a name that nothing else has, unlike “{new}”.")),
        );
    }
    if things::own_name(world, thing).is_some() {
        world.resource_mut::<Document>().sheet.rename(old, &new);
    }
    document::edit(world, |world| {
        _ = world.get_entity_mut(thing).map(|mut thing| _ = thing.insert(Name::new(new)))
    });
}

fn property_row(ui: &mut egui::Ui, world: &mut World, property: Property, asked: &[Entity]) {
    let Some(value) = properties::get(world, property, asked) else { return };
    let about = properties::about(property);
    let unit =
        world.resource::<Inspector>().units.name(properties::dimension(world, property, asked));
    let differs = |&thing: &Entity| {
        properties::get(world, property, &[thing])
            .is_some_and(|own| (own - value).abs() > 1e-6 * value.abs())
    };
    let label = match property {
        _ if !asked.iter().any(differs) => about.label.to_owned(),
        Property::Speed => "speed, root mean square".to_owned(),
        _ => format!("{} of the first", about.label),
    };
    ui.horizontal(|ui| {
        if sign_button(ui, "↔", &format!("Put {} on a slider", about.label)).clicked() {
            sliders::add(world, property);
        }
        if let Some(value) = NumberField::new(&label, value).range(about.range).unit(&unit).show(ui)
        {
            document::edit(world, |world| {
                properties::set(world, property, &selection(world), value)
            });
        }
    });
    if property == Property::Friction {
        note(ui, "When two things meet, the lower restitution and the higher friction count.");
    }
}

fn looks(ui: &mut egui::Ui, world: &mut World, thing: Entity) {
    let Some(paint) = world.get::<Paint>(thing) else { return };
    let mut bytes = paint.color.to_srgba().to_u8_array_no_alpha();
    ui.horizontal(|ui| {
        if ui.color_edit_button_srgb(&mut bytes).changed() {
            let color = Srgba::from_u8_array_no_alpha(bytes).into();
            document::edit(world, |world| {
                world.get_mut::<Paint>(thing).map(|mut paint| paint.color = color)
            });
        }
        ui.label("colour");
    });
}
