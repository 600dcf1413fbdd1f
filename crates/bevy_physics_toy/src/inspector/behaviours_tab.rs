//! Every behaviour's switch, parameters and time, and the counts.

use super::editor::{number_box, title};
use crate::{
    Behaviours, Parameter, PhysicsClock, PhysicsStats,
    particles::{Backend, Cloud, CloudBackend},
};
use bevy::prelude::*;
use bevy_egui::egui::{self, collapsing_header::CollapsingState};

pub(super) fn show(ui: &mut egui::Ui, world: &mut World) {
    let behaviours = world.resource::<Behaviours>();
    let (needed, idle): (Vec<_>, Vec<_>) = behaviours
        .iter()
        .enumerate()
        .map(|(index, it)| (index, it.is_needed(world)))
        .partition(|&(_, needed)| needed);
    needed.iter().for_each(|&(index, _)| behaviour_row(ui, world, index));
    if !idle.is_empty() {
        let fold =
            egui::CollapsingHeader::new(format!("{} more, with nothing to act on", idle.len()));
        fold.id_salt("idle").show_unindented(ui, |ui| {
            idle.iter().for_each(|&(index, _)| behaviour_row(ui, world, index))
        });
    }
    ui.separator();
    if world.query::<&Cloud>().iter(world).next().is_some() {
        backend(ui, &mut world.resource_mut());
        ui.separator();
    }
    counts(ui, world.resource::<PhysicsStats>(), world.resource::<PhysicsClock>());
}

fn behaviour_row(ui: &mut egui::Ui, world: &mut World, index: usize) {
    let Some(it) = world.resource::<Behaviours>().iter().nth(index) else { return };
    let (id, summary, mut enabled, time) = (it.id(), it.summary(), it.is_enabled(), it.time());
    let parameters = it.parameters().to_vec();
    CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(id.name()), false)
        .show_header(ui, |ui| {
            if ui.checkbox(&mut enabled, title(id.name())).on_hover_text(summary).changed() {
                // The id has just come from the list, so it is known.
                let _ = world.resource_mut::<Behaviours>().set_enabled(id, enabled);
            }
            if enabled {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    ui.weak(format!("{:.1} µs", time.as_secs_f64() * 1e6))
                        .on_hover_text("Its own time in the last tick");
                });
            }
        })
        .body(|ui| {
            ui.weak(summary);
            parameters.iter().for_each(|parameter| parameter_row(ui, world, parameter));
        });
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
                number_box(ui, &mut value, range, parameter.is_whole())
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

fn backend(ui: &mut egui::Ui, backend: &mut CloudBackend) {
    let in_use = if backend.in_use() == Backend::Gpu { "GPU" } else { "CPU" };
    ui.label(format!("Clouds are simulated on the {in_use}"))
        .on_hover_text(format!("Drawn by {}", backend.adapter().unwrap_or("nothing")));
    ui.horizontal(|ui| {
        ui.radio_value(&mut backend.forced, None, "Automatic");
        ui.radio_value(&mut backend.forced, Some(Backend::Cpu), "CPU");
        ui.add_enabled_ui(backend.has_compute(), |ui| {
            ui.radio_value(&mut backend.forced, Some(Backend::Gpu), "GPU")
                .on_disabled_hover_text("There are no compute shaders here");
        });
    });
}

fn counts(ui: &mut egui::Ui, stats: &PhysicsStats, clock: &PhysicsClock) {
    let rows = [
        ("Balls", stats.balls.to_string()),
        ("Particles", stats.particles.to_string()),
        ("Walls", stats.walls.to_string()),
        ("Asleep", stats.asleep.to_string()),
        ("Resting contacts", stats.resting_contacts.to_string()),
        ("Impacts so far", stats.total_impacts.to_string()),
        ("Ticks so far", clock.ticks().to_string()),
        ("Time", format!("{:.3} s", clock.seconds())),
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
