//! Every behaviour's switch, parameters and time, and the counts.

use super::{Inspector, NumberField, editor::title, lab, units::parameter_dimension};
use crate::{
    behaviours::{DRAG, GRAVITY, Gravity, Lifespan, TILT, Tilt},
    components::{Arena, Ball, Block, Broken, Chain, Joint, Parked, Sensor, Wall},
    particles::{Backend, Cloud, CloudBackend, CloudParticles},
    pipeline::PhysicsStats,
    registry::{BehaviourId, Behaviours, Parameter},
    schedule::PhysicsClock,
};
use bevy::prelude::*;
use bevy_egui::egui::{
    self,
    collapsing_header::{CollapsingState, paint_default_icon},
};

/// The behaviours that have had something to act on, in the order that they came to. None leaves
/// the list while a scene runs, so that no row jumps.
#[derive(Resource, Default)]
pub(super) struct Listed(Vec<BehaviourId>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Listed>();
}

pub(super) fn show(ui: &mut egui::Ui, world: &mut World) {
    let mut listed = world.resource::<Listed>().0.clone();
    let mut idle = Vec::new();
    for behaviour in world.resource::<Behaviours>().iter() {
        if !listed.contains(&behaviour.id()) {
            if behaviour.is_needed(world) { &mut listed } else { &mut idle }.push(behaviour.id());
        }
    }
    listed.iter().for_each(|&id| behaviour_row(ui, world, id));
    world.resource_mut::<Listed>().0 = listed;
    if !idle.is_empty() {
        let fold =
            egui::CollapsingHeader::new(format!("{} more, with nothing to act on", idle.len()));
        fold.id_salt("idle")
            .show_unindented(ui, |ui| idle.iter().for_each(|&id| behaviour_row(ui, world, id)));
    }
    ui.separator();
    if world.query::<&Cloud>().iter(world).next().is_some() {
        backend(ui, &mut world.resource_mut());
        ui.separator();
    }
    counts(ui, world);
}

fn behaviour_row(ui: &mut egui::Ui, world: &mut World, id: BehaviourId) {
    let behaviours = world.resource::<Behaviours>();
    let Some(behaviour) = behaviours.iter().find(|behaviour| behaviour.id() == id) else { return };
    let summary = behaviour.summary();
    let parameters = behaviour.parameters().to_vec();
    let microseconds = behaviour.time().as_secs_f64() * 1e6;
    let mut enabled = behaviour.is_enabled();
    let has_no_pull = id == GRAVITY
        && world.get_resource::<Gravity>().is_none_or(|gravity| gravity.0 == Vec2::ZERO);

    let mut fold =
        CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(id.name()), false);
    let header = ui.horizontal(|ui| {
        fold_button(ui, &mut fold, id);
        // A tick would say that gravity is acting.
        let is_dashed = enabled && has_no_pull;
        let switch = egui::Checkbox::new(&mut enabled, title(id.name())).indeterminate(is_dashed);
        if ui.add(switch).on_hover_text(summary).changed() {
            // The id has just come from the list, so it is known.
            let _ = lab::edit(world, |world| {
                world.resource_mut::<Behaviours>().set_enabled(id, enabled)
            });
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if has_no_pull {
                ui.label("none: it is set to 0");
            } else if enabled {
                ui.weak(format!("{microseconds:.1} µs"))
                    .on_hover_text("Its own time in the last tick");
            }
        });
    });
    fold.show_body_indented(&header.response, ui, |ui| {
        ui.weak(summary);
        parameters.iter().for_each(|parameter| parameter_row(ui, world, id, parameter));
        if let Some(note) = note(world, id) {
            ui.weak(note);
        }
    });
}

/// egui's own is too small for a finger.
fn fold_button(ui: &mut egui::Ui, fold: &mut CollapsingState, id: BehaviourId) {
    let side = ui.spacing().interact_size.y;
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{} settings", id.name()))
    });
    if response.clicked() {
        fold.toggle(ui);
    }
    let icon = egui::Rect::from_center_size(rect.center(), egui::Vec2::splat(0.2 * side + 5.0));
    paint_default_icon(ui, fold.openness(ui.ctx()), &response.with_new_rect(icon));
}

/// What the numbers alone would leave a learner to get wrong.
fn note(world: &World, id: BehaviourId) -> Option<&'static str> {
    let is_tilted =
        world.contains_resource::<Tilt>() && world.resource::<Behaviours>().is_enabled(TILT);
    match id {
        GRAVITY if is_tilted => Some("The board's tilt sets these at every tick."),
        DRAG => Some(
            "Linear and quadratic slow any mass alike. The drag coefficient gives a force, which \
             slows a heavier ball less.",
        ),
        _ => None,
    }
}

fn parameter_row(ui: &mut egui::Ui, world: &mut World, id: BehaviourId, parameter: &Parameter) {
    let present = parameter.get(world);
    let value = present.unwrap_or(0.0_f64.max(*parameter.range().start()));
    let dimension = parameter_dimension(id.name(), parameter.label());
    let unit = world.resource::<Inspector>().units.name(dimension);
    let field = NumberField::new(parameter.label(), value).range(parameter.range());
    // Greyed, not hidden, or the list would jump as sparks and sticks come and go.
    let row = ui.add_enabled_ui(present.is_some(), |ui| {
        field.unit(&unit).whole(parameter.is_whole()).show(ui)
    });
    row.response.on_disabled_hover_text("Nothing has this at the moment");
    if let Some(value) = row.inner {
        lab::edit(world, |world| parameter.set(world, value));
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

/// Bodies are counted in the world, since the last tick's figures are stale in a pause.
fn counts(ui: &mut egui::Ui, world: &mut World) {
    type InPlay = (Without<Parked>, Without<Sensor>);
    let balls = world.query_filtered::<&Ball, Without<Parked>>().iter(world).count();
    let blocks = world.query_filtered::<&Block, Without<Parked>>().iter(world).count();
    let joints =
        world.query_filtered::<&Joint, (Without<Parked>, Without<Broken>)>().iter(world).count();
    let particles = world.query::<&Lifespan>().iter(world).count()
        + world.query::<&CloudParticles>().iter(world).map(CloudParticles::count).sum::<usize>();
    let mut walls = world.query_filtered::<&Wall, InPlay>().iter(world).count();
    for chain in world.query_filtered::<&Chain, InPlay>().iter(world) {
        walls += chain.segments().count();
    }
    for arena in world.query_filtered::<&Arena, InPlay>().iter(world) {
        walls += [arena.left, arena.right, arena.bottom, arena.top].iter().flatten().count();
    }

    let stats = world.resource::<PhysicsStats>();
    let clock = world.resource::<PhysicsClock>();
    let rows = [
        ("Balls", balls.to_string()),
        ("Blocks", blocks.to_string()),
        ("Joints", joints.to_string()),
        ("Particles", particles.to_string()),
        ("Walls", walls.to_string()),
        ("Asleep", stats.asleep.min(balls + blocks).to_string()),
        ("Resting contacts", stats.resting_contacts.to_string()),
        ("Impacts so far", stats.total_impacts.to_string()),
        ("Ticks so far", clock.ticks().to_string()),
        ("Time", format!("{:.3} s", clock.seconds())),
        ("Tick time", format!("{:.3} ms", stats.tick_time.as_secs_f64() * 1e3)),
    ];
    egui::Grid::new("counts").num_columns(2).min_row_height(18.0).show(ui, |ui| {
        for (label, value) in
            rows.into_iter().filter(|row| row.1 != "0" || !["Blocks", "Joints"].contains(&row.0))
        {
            ui.label(label);
            ui.monospace(value);
            ui.end_row();
        }
    });
}
