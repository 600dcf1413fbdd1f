//! The panel's controls, and its tabs.

use super::{
    Inspector, Lab, NumberField, Tool, behaviours_tab, body_tab, history, lab,
    layout::{self, square},
    limits, plots_tab,
};
use crate::schedule::PhysicsClock;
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
    Scene,
    /// The clock, the tools and the overlays. A tall panel has them above its tabs instead.
    Tools,
}

type Page = (Tab, &'static str, fn(&mut egui::Ui, &mut World));

const PAGES: &[Page] = &[
    (Tab::Behaviours, "Behaviours", behaviours_tab::show),
    (Tab::Body, "Body", body_tab::show),
    (Tab::Plots, "Plots", plots_tab::show),
    (Tab::Scene, "Scene", super::scene_tab::show),
    (Tab::Tools, "Tools", tools_page),
];

const TOOLS: [(Tool, &str, &str); 5] = [
    (Tool::Play, "Play", "The pointer is the game's. A click or a tap also selects a body."),
    (Tool::Grab, "Grab", "Drag a ball or a wall. Let go on the move to throw a ball."),
    (Tool::Ball, "Ball", "Press to add a ball like the selected one, or drag to launch it."),
    (Tool::Wall, "Wall", "Drag to draw a wall."),
    (Tool::Delete, "Delete", "Press or wipe over balls and walls."),
];

/// With less height than this, in points, the tools would crowd out the page, and get a tab.
const SHORT: f32 = 480.0;

/// Draws the panel's contents, for a game that wants them in a window of its own.
pub fn inspector_ui(ui: &mut egui::Ui, world: &mut World) {
    if world.contains_resource::<PhysicsClock>() && world.contains_resource::<Inspector>() {
        show(ui, world, false);
    } else {
        ui.label("Add PhysicsToyPlugin and PhysicsInspectorPlugin to inspect it.");
    }
}

pub(super) fn show(ui: &mut egui::Ui, world: &mut World, can_hide: bool) {
    layout::size_controls(ui);
    if Lab::is_open(world) {
        return lab::pages::show(ui, world, can_hide);
    }
    let is_short = ui.available_height() < SHORT;
    let pages = if is_short { PAGES } else { &PAGES[..PAGES.len() - 1] };
    // Chosen before the tabs are, so that a page has one more frame to take in what was typed.
    let tab = world.resource::<Inspector>().tab;
    let &(tab, _, show_page) = pages.iter().find(|page| page.0 == tab).unwrap_or(&pages[0]);

    if !is_short {
        ui.horizontal(|ui| {
            if can_hide {
                ui.heading("Inspector");
            }
            lab_button(ui, world);
            if can_hide {
                hide_button(ui, world);
            }
        });
        clock_controls(ui, world);
        ui.separator();
        tools(ui, &mut world.resource_mut());
        overlays(ui, &mut world.resource_mut());
        ui.separator();
    }
    ui.horizontal(|ui| {
        if is_short {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = 4.0;
        }
        for &(offered, name, _) in pages {
            if ui.add(square(ui, egui::Button::selectable(offered == tab, name))).clicked() {
                world.resource_mut::<Inspector>().tab = offered;
            }
        }
        if is_short && can_hide {
            hide_button(ui, world);
        }
    });

    // Below the page, so that no row moves when it appears.
    let warning = limits::warning(world).map(|words| {
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter().layout(words, font, ui.visuals().warn_fg_color, ui.available_width())
    });
    let below = warning.as_ref().map_or(0.0, |text| text.size().y + ui.spacing().item_spacing.y);
    let page = egui::ScrollArea::vertical().id_salt(tab).auto_shrink(false);
    page.max_height(ui.available_height() - below).show(ui, |ui| show_page(ui, world));
    if let Some(warning) = warning {
        ui.label(warning);
    }
}

fn lab_button(ui: &mut egui::Ui, world: &mut World) {
    let button = square(ui, egui::Button::new("Edit in the lab"));
    if world.resource::<Inspector>().has_lab_button
        && ui
            .add(button)
            .on_hover_text("Makes this moment a set-up, to edit and to measure")
            .clicked()
    {
        Lab::enter(world);
    }
}

pub(super) fn hide_button(ui: &mut egui::Ui, world: &mut World) {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if ui.add(square(ui, egui::Button::new("Hide"))).clicked() {
            world.resource_mut::<Inspector>().open = false;
        }
    });
}

fn tools_page(ui: &mut egui::Ui, world: &mut World) {
    overlays(ui, &mut world.resource_mut());
    tools(ui, &mut world.resource_mut());
    clock_controls(ui, world);
    lab_button(ui, world);
    // A finger cannot hover.
    let in_hand = world.resource::<Inspector>().tool;
    for (_, name, explanation) in TOOLS.into_iter().filter(|&(tool, ..)| tool == in_hand) {
        ui.weak(format!("{name}: {explanation}"));
    }
    for (_, name, explanation) in overlay_switches(&mut world.resource_mut()) {
        ui.weak(format!("{name}: {explanation}"));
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
            let button = square(ui, egui::Button::new(name));
            if ui
                .add_enabled(history::can_step_back(world), button)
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
        let step = ui.add(square(ui, egui::Button::new("Step")));
        if step.on_hover_text("Pauses, and runs one tick").clicked() {
            clock.step();
        }
    });
    speed_of_time(ui, world);
}

pub(super) fn speed_of_time(ui: &mut egui::Ui, world: &mut World) {
    let mut clock = world.resource_mut::<PhysicsClock>();
    let field = NumberField::new("speed of time", clock.speed()).range(0.05..=4.0);
    if let Some(speed) = field.logarithmic().show(ui) {
        clock.set_speed(speed as f32);
    }
}

fn tools(ui: &mut egui::Ui, inspector: &mut Inspector) {
    ui.horizontal(|ui| {
        for (tool, name, explanation) in TOOLS {
            let button = square(ui, egui::Button::new(name).selected(inspector.tool == tool));
            if ui.add(button).on_hover_text(explanation).clicked() {
                inspector.tool = tool;
            }
        }
    });
}

pub(super) fn overlays(ui: &mut egui::Ui, inspector: &mut Inspector) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().icon_spacing = 2.0;
        ui.spacing_mut().item_spacing.x = 7.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (on, name, explanation) in overlay_switches(inspector) {
            ui.checkbox(on, name).on_hover_text(explanation);
        }
    });
}

fn overlay_switches(inspector: &mut Inspector) -> [(&mut bool, &'static str, &'static str); 4] {
    let shown = &mut inspector.overlays;
    [
        (
            &mut shown.velocity,
            "Velocity",
            "An arrow to where each ball would be in a quarter of a second.",
        ),
        (
            &mut shown.forces,
            "Forces",
            "Red for gravity and other pulls, and blue for drag, to one scale. Contacts and \
             strings are left out.",
        ),
        (
            &mut shown.contacts,
            "Contacts",
            "A line at each resting contact, longer the more it bears, and a ring at each hit.",
        ),
        (&mut shown.trails, "Trails", "Where each ball has been in the last three seconds."),
    ]
}
