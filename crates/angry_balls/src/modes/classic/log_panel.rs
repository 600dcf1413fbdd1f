//! Shows the collision log.

use super::{
    Table,
    log::{Party, Working, heading},
};
use crate::modes::panels;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText};

/// The panel's share of the window's height.
const HEIGHT_SHARE: f32 = 0.25;

/// Below this width, in points, the columns are folded into lines.
const WIDE: f32 = 900.0;

const COLUMNS: [(&str, &str); 8] = [
    ("Shot", "The shot, and the collision within it. The newest shot is on top."),
    ("Collision", "The striker, then what it hit, each with its mass."),
    ("Incoming", "Heading and speed just before. 0° is to the right, and 90° is up."),
    ("Line of centres", "From the striker's centre through the point of contact."),
    (
        "Incidence",
        "The angle between the line of centres and the striker's path, as seen from what it hit.",
    ),
    ("Outgoing", "Heading and speed just after."),
    (
        "Momentum, kg·m/s",
        "As (x, y), before and after: of each ball, and then of both. A rail takes some.",
    ),
    ("Kinetic energy, J", "Of the balls together, leaving out spin: before, then after."),
];

pub fn log_panel(ui: &mut egui::Ui, world: &World, frame: egui::Frame) {
    let log = &world.resource::<Table>().log;
    let entries = &log.entries;
    let height = HEIGHT_SHARE * ui.ctx().viewport_rect().height();
    if panels::gives_way(ui.ctx(), world) {
        return;
    }
    let place =
        panels::beside_a_low_scene(ui).unwrap_or(egui::Panel::bottom("log").exact_size(height));
    place.frame(frame).resizable(false).show(ui, |ui| {
        if entries.is_empty() {
            ui.strong("Collision log");
            ui.weak("Take a shot, and the working of each collision appears here.");
            return;
        }
        let newest_shot_first = entries.chunk_by(|a, b| a.shot == b.shot).rev().flatten();
        let wide = ui.available_width() >= WIDE;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if log.left_out() > 0 {
                ui.weak(format!("This shot's last {} collisions are not listed.", log.left_out()));
            }
            if wide {
                as_columns(ui, newest_shot_first);
            } else {
                newest_shot_first.for_each(|working| as_lines(ui, working));
            }
        });
    });
}

fn as_columns<'a>(ui: &mut egui::Ui, entries: impl Iterator<Item = &'a Working>) {
    egui::Grid::new("workings").min_row_height(0.0).striped(true).spacing([12.0, 6.0]).show(
        ui,
        |ui| {
            for (title, explanation) in COLUMNS {
                ui.strong(title).on_hover_text(explanation);
            }
            ui.end_row();
            for working in entries {
                let motions = |when: usize| {
                    let struck =
                        working.struck.as_ref().map(|struck| motion(struck.velocities[when]));
                    // Each ball's line is level with its name and its momentum.
                    let below = struck.map(|struck| struck + "\n").unwrap_or_default();
                    format!("{}\n{below}", motion(working.striker.velocities[when]))
                };
                ui.weak(format!("{}.{}", working.shot, working.number));
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for name in names(working) {
                        ui.add(egui::Label::new(name).extend());
                    }
                });
                ui.label(motions(0));
                ui.label(format!("{:.1}°", heading(working.line_of_centres)));
                ui.label(format!("{:.1}°", working.incidence()));
                ui.label(motions(1));
                let both = working.struck.as_ref().map(|_| change(working.momentum()) + " in all");
                let own = working.parties().map(|party| change(party.momentum()));
                ui.label(Vec::from_iter(own.chain(both)).join("\n"));
                ui.label(working.energy().map(number).join(" before\n") + " after");
                ui.end_row();
            }
        },
    );
}

fn as_lines(ui: &mut egui::Ui, working: &Working) {
    ui.spacing_mut().item_spacing = egui::vec2(5.0, 0.0);
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal_wrapped(|ui| {
        ui.weak(format!("{}.{}", working.shot, working.number));
        let [striker, struck] = names(working);
        ui.label(striker);
        ui.label("hit");
        ui.label(struck);
        let line = heading(working.line_of_centres);
        ui.label(format!("· line of centres {line:.1}° · incidence {:.1}°", working.incidence()));
    });
    for party in working.parties() {
        let [before, after] = party.velocities.map(motion);
        let momentum = change(party.momentum());
        ui.label(format!("{}: {before} before, {after} after · momentum {momentum}", party.name));
    }
    let momentum = working.momentum().map(vector);
    let energy = working.energy().map(number);
    ui.label(format!(
        "In all: momentum {} kg·m/s · kinetic energy {} J",
        momentum.join(" to "),
        energy.join(" to ")
    ));
    ui.separator();
}

/// The striker's, and that of what it hit.
fn names(working: &Working) -> [RichText; 2] {
    let name = |party: &Party| {
        // Lightened, so that even the black ball's name can be read.
        let [red, green, blue] =
            party.color.to_srgba().mix(&Srgba::WHITE, 0.4).to_u8_array_no_alpha();
        RichText::new(format!("{:.24}, {} kg", party.name, number(party.mass)))
            .color(Color32::from_rgb(red, green, blue))
    };
    let obstacle = RichText::new(working.obstacle).weak();
    [name(&working.striker), working.struck.as_ref().map_or(obstacle, name)]
}

fn motion(velocity: Vec2) -> String {
    match velocity.length() {
        ..0.0005 => "at rest".to_owned(),
        speed => format!("{:.1}° at {speed:.3} m/s", heading(velocity)),
    }
}

fn change(momentum: [Vec2; 2]) -> String {
    momentum.map(vector).join(" to ")
}

fn vector(vector: Vec2) -> String {
    format!("({}, {})", number(vector.x), number(vector.y))
}

fn number(value: f32) -> String {
    // Adding zero turns −0 into 0.
    format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0)
}
