//! The panel's controls, and its tabs.

use super::{Inspector, Tool, behaviours_tab, body_tab, history, plots_tab};
use crate::PhysicsClock;
use bevy::prelude::*;
use bevy_egui::egui;

/// A page of the inspector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tab {
    /// Switches, parameters, times and counts.
    #[default]
    Behaviours,
    /// The components of the selected entity.
    Body,
    /// Energy and momentum over time.
    Plots,
    /// Reset, the seed, and scene files.
    #[cfg(feature = "scene")]
    Scene,
}

const TABS: &[(Tab, &str, fn(&mut egui::Ui, &mut World))] = &[
    (Tab::Behaviours, "Behaviours", behaviours_tab::show),
    (Tab::Body, "Body", body_tab::show),
    (Tab::Plots, "Plots", plots_tab::show),
    #[cfg(feature = "scene")]
    (Tab::Scene, "Scene", super::scene_tab::show),
];

const TOOLS: [(Tool, &str, &str); 5] = [
    (Tool::Play, "Play", "The pointer is the game's. A click also selects a body"),
    (Tool::Grab, "Grab", "Drag a ball or a wall. Let go on the move to throw a ball"),
    (Tool::Ball, "Ball", "Click to add a ball like the selected one, or drag to launch it"),
    (Tool::Wall, "Wall", "Drag to draw a wall"),
    (Tool::Delete, "Delete", "Click or wipe over balls and walls"),
];

/// Draws the panel's contents, for a game that wants them in a window of its own.
pub fn inspector_ui(ui: &mut egui::Ui, world: &mut World) {
    if !(world.contains_resource::<PhysicsClock>() && world.contains_resource::<Inspector>()) {
        ui.label("Add PhysicsToyPlugin and PhysicsInspectorPlugin to inspect it.");
        return;
    }
    ui.spacing_mut().slider_width = 64.0;
    ui.spacing_mut().item_spacing.x = 4.0;
    clock_controls(ui, world);
    ui.separator();
    let mut inspector = world.resource_mut::<Inspector>();
    tools_and_overlays(ui, &mut inspector);
    ui.separator();
    ui.horizontal(|ui| {
        for &(tab, name, _) in TABS {
            ui.selectable_value(&mut inspector.tab, tab, name);
        }
    });
    let tab = inspector.tab;
    if let Some((.., show)) = TABS.iter().find(|it| it.0 == tab) {
        egui::ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| show(ui, world));
    }
}

fn clock_controls(ui: &mut egui::Ui, world: &mut World) {
    ui.horizontal(|ui| {
        let second =
            (1.0 / world.resource::<Time<Fixed>>().timestep().as_secs_f64()).ceil() as usize;
        let backs = [
            ("Back 1 s", second, "Pauses, and goes back a second"),
            ("Back", 1, "Pauses, and goes back one tick"),
        ];
        for (name, ticks, explanation) in backs {
            let button = ui.add_enabled(history::can_step_back(world), egui::Button::new(name));
            if button
                .on_hover_text(explanation)
                .on_disabled_hover_text("No earlier tick is kept")
                .clicked()
            {
                history::step_back(world, ticks);
            }
        }
        let mut clock = world.resource_mut::<PhysicsClock>();
        let paused = clock.is_paused();
        let toggle = egui::Button::new(if paused { "Resume" } else { "Pause" });
        if ui.add(toggle.min_size([68.0, 0.0].into())).clicked() {
            clock.set_paused(!paused);
        }
        if ui.button("Step").on_hover_text("Pauses, and runs one tick").clicked() {
            clock.step();
        }
    });
    let mut clock = world.resource_mut::<PhysicsClock>();
    let mut speed = clock.speed();
    let slider =
        egui::Slider::new(&mut speed, 0.05..=4.0).logarithmic(true).suffix("×").max_decimals(2);
    if ui.add(slider.clamping(egui::SliderClamping::Edits).text("speed of time")).changed() {
        clock.set_speed(speed);
    }
}

fn tools_and_overlays(ui: &mut egui::Ui, inspector: &mut Inspector) {
    ui.horizontal(|ui| {
        for (tool, name, explanation) in TOOLS {
            let button = egui::Button::new(name).selected(inspector.tool == tool);
            if ui.add(button).on_hover_text(explanation).clicked() {
                inspector.tool = tool;
            }
        }
    });
    let shown = &mut inspector.overlays;
    let overlays = [
        (
            &mut shown.velocity,
            "Velocity",
            "An arrow to where each ball would be in a quarter of a second",
        ),
        (
            &mut shown.forces,
            "Forces",
            "Red for gravity and other pulls, and blue for drag, to one scale",
        ),
        (
            &mut shown.contacts,
            "Contacts",
            "Resting contacts, the longer the more they bear and faint while asleep, and recent hits",
        ),
        (&mut shown.trails, "Trails", "Where each ball has been in the last three seconds"),
    ];
    ui.horizontal(|ui| {
        ui.spacing_mut().icon_spacing = 2.0;
        ui.spacing_mut().item_spacing.x = 7.0;
        for (on, name, explanation) in overlays {
            ui.checkbox(on, name).on_hover_text(explanation);
        }
    });
}
