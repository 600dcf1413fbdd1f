//! The inspector's contents.

use crate::{Behaviours, Parameter, PhysicsClock, PhysicsStats};
use bevy::prelude::*;
use bevy_egui::egui::{self, collapsing_header::CollapsingState};

/// Draws the inspector's contents, for a game that wants them in a window of its own.
pub fn inspector_ui(ui: &mut egui::Ui, world: &mut World) {
    if !world.contains_resource::<PhysicsClock>() {
        ui.label("Add PhysicsToyPlugin to inspect it.");
        return;
    }
    ui.spacing_mut().slider_width = 52.0;
    clock_controls(ui, &mut world.resource_mut::<PhysicsClock>());
    ui.separator();
    behaviour_list(ui, world);
    ui.separator();
    counts(ui, world.resource::<PhysicsStats>(), world.resource::<PhysicsClock>());
}

fn clock_controls(ui: &mut egui::Ui, clock: &mut PhysicsClock) {
    ui.horizontal(|ui| {
        let paused = clock.is_paused();
        let toggle = egui::Button::new(if paused { "Resume" } else { "Pause" });
        if ui.add(toggle.min_size([64.0, 0.0].into())).clicked() {
            clock.set_paused(!paused);
        }
        if ui.button("Step").on_hover_text("Pauses, and runs one tick").clicked() {
            clock.step();
        }
    });
    let mut speed = clock.speed();
    let slider =
        egui::Slider::new(&mut speed, 0.05..=4.0).logarithmic(true).suffix("×").max_decimals(2);
    if ui.add(slider.clamping(egui::SliderClamping::Edits).text("speed of time")).changed() {
        clock.set_speed(speed);
    }
}

fn behaviour_list(ui: &mut egui::Ui, world: &mut World) {
    let rows: Vec<_> = world
        .resource::<Behaviours>()
        .iter()
        .map(|it| (it.id(), it.summary(), it.is_enabled(), it.parameters().to_vec()))
        .collect();
    for (id, summary, mut enabled, parameters) in rows {
        CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(id.name()), false)
            .show_header(ui, |ui| {
                if ui.checkbox(&mut enabled, title(id.name())).on_hover_text(summary).changed() {
                    // The id has just come from the list, so it is known.
                    let _ = world.resource_mut::<Behaviours>().set_enabled(id, enabled);
                }
            })
            .body(|ui| {
                ui.weak(summary);
                parameters.iter().for_each(|parameter| parameter_row(ui, world, parameter));
            });
    }
}

fn parameter_row(ui: &mut egui::Ui, world: &mut World, parameter: &Parameter) {
    let range = parameter.range();
    let present = parameter.get(world);
    let mut value = present.unwrap_or(0.0_f64.max(*range.start()));
    let decimals = if parameter.is_whole() { 0 } else { 2 };
    // Greyed, not hidden, or the list would jump as sparks and sticks come and go.
    let row = ui.add_enabled_ui(present.is_some(), |ui| {
        ui.horizontal(|ui| {
            let editor = if (range.end() - range.start()).is_finite() {
                let slider = egui::Slider::new(&mut value, range).fixed_decimals(decimals);
                ui.add(slider.clamping(egui::SliderClamping::Edits))
            } else {
                // With no unit to go by, a drag changes the value in proportion to its size.
                let per_point = (0.01 * value.abs()).max(0.01);
                ui.add(egui::DragValue::new(&mut value).speed(per_point).max_decimals(2 * decimals))
                    .on_hover_text("Drag, or click and type")
            };
            let label = ui.add(egui::Label::new(parameter.label()).truncate());
            editor
                .labelled_by(label.id)
                .on_disabled_hover_text("Nothing has this at the moment")
                .changed()
        })
        .inner
    });
    if row.inner {
        parameter.set(world, value);
    }
}

fn counts(ui: &mut egui::Ui, stats: &PhysicsStats, clock: &PhysicsClock) {
    let rows = [
        ("Balls", stats.balls.to_string()),
        ("Particles", stats.particles.to_string()),
        ("Walls", stats.walls.to_string()),
        ("Resting contacts", stats.resting_contacts.to_string()),
        ("Impacts so far", stats.total_impacts.to_string()),
        ("Ticks so far", clock.ticks().to_string()),
        ("Tick time", format!("{:.3} ms", stats.tick_time.as_secs_f64() * 1e3)),
    ];
    egui::Grid::new("counts").num_columns(2).show(ui, |ui| {
        for (label, value) in rows {
            ui.label(label);
            ui.monospace(value);
            ui.end_row();
        }
    });
    if stats.held + stats.crowded > 0 {
        let warning = format!("Overloaded: {} held still, {} crowded", stats.held, stats.crowded);
        ui.colored_label(ui.visuals().warn_fg_color, warning);
    }
}

/// `circle-collision` becomes `Circle collision`.
fn title(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '-' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
