//! The table's buttons, keys and hint.

use super::{Request, Table, hand::Hold};
use crate::{
    common::scenes::Panel,
    modes::panels,
    shell::{
        keys::{keyed_button, presses, was_pressed},
        theme,
    },
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText};
use bevy_physics_toy::{inspector::NumberField, prelude::*, scene::RunningScene};

/// Degrees that an arrow key turns the stick, and with Shift.
const TURN: f32 = 1.0;
const FINE_TURN: f32 = 0.1;

/// The factor by which an arrow key changes the speed.
const SPEED_STEP: f32 = 1.1;

#[derive(Resource, Default)]
struct OptionsOpen(bool);

pub fn plugin(app: &mut App) {
    app.init_resource::<OptionsOpen>();
}

/// On a board that tilts, the arrow keys are for that.
fn arrow_presses(
    ui: &egui::Ui,
    world: &World,
    key: Key,
) -> impl Iterator<Item = egui::Modifiers> + use<> {
    let tilts = panels::is_shown(world.resource(), Panel::Tilt);
    presses(ui.ctx(), key).filter(move |_| !tilts)
}

pub fn shoot_button(ui: &mut egui::Ui, world: &mut World) {
    let button =
        egui::Button::new(RichText::new("Shoot").color(egui::Color32::WHITE)).fill(theme::GO);
    if keyed_button(ui, button, Key::Space) {
        world.write_message(Request::Shoot);
    }
    for (key, sign) in [(Key::ArrowLeft, 1.0), (Key::ArrowRight, -1.0)] {
        for modifiers in arrow_presses(ui, world, key) {
            let degrees = if modifiers.shift { FINE_TURN } else { TURN };
            world.write_message(Request::Turn(sign * degrees.to_radians()));
        }
    }
}

pub fn options(ui: &mut egui::Ui, world: &mut World) {
    if keyed_button(ui, egui::Button::new("Add ball"), Key::A) {
        let pointer = world.resource::<Table>().pointer.filter(|_| was_pressed(ui.ctx(), Key::A));
        world.write_message(Request::AddTarget(pointer));
    }
    let mut open = world.resource::<OptionsOpen>().0;
    open ^= keyed_button(ui, egui::Button::new("Options").selected(open), Key::O);

    let table = world.resource::<Table>();
    let mut speed = table.aim.speed;
    for (key, factor) in [(Key::ArrowUp, SPEED_STEP), (Key::ArrowDown, 1.0 / SPEED_STEP)] {
        for _ in arrow_presses(ui, world, key) {
            speed *= factor;
            open = true;
        }
    }
    if open {
        // A slider is several widgets, which would wrap apart.
        if ui.available_size_before_wrap().x < 300.0 {
            ui.end_row();
        }
        let field = NumberField::new("shot speed", speed).range(table.speeds()).unit("m/s");
        speed = field.show(ui).map_or(speed, |typed| typed as f32);
    }
    if speed != table.aim.speed {
        world.write_message(Request::SetSpeed(speed));
    }
    world.resource_mut::<OptionsOpen>().0 = open;
}

pub fn hint(world: &mut World) -> String {
    let has_stick = world.query::<&CueStick>().iter(world).next().is_some();
    let table = world.resource::<Table>();
    let Some(cue_ball) =
        world.get::<Transform>(table.cue_ball).map(|place| place.translation.truncate())
    else {
        return "The cue ball is gone. Reset brings it back.".to_owned();
    };
    if let Some(velocity) = table.sling(cue_ball) {
        return format!("Let go to shoot at {:.1} m/s, or ease off to cancel.", velocity.length());
    }
    let running = world.resource::<RunningScene>();
    let hint = match table.hold {
        Some(Hold::Sling { .. }) => "Pull further back, then let go.",
        Some(Hold::Ball { .. }) => "Drop it on any free spot.",
        Some(Hold::Stick { .. } | Hold::Felt) | None if panels::is_shown(running, Panel::Tilt) => {
            &running.scene().show().hint
        }
        Some(Hold::Stick { .. } | Hold::Felt) => {
            "The dashes show the shot. Options sets its speed."
        }
        None if !world.resource::<Behaviours>().is_enabled(CUE_SHOT) => {
            "Cue shot is switched off in the inspector, so shots wait."
        }
        None if !world.resource::<Behaviours>().is_enabled(WALLS) => {
            "Walls is switched off in the inspector, so balls pass through the rails."
        }
        None if !table.bed.contains(cue_ball) => {
            "The cue ball has left the table. Reset brings it back."
        }
        None if !has_stick => {
            "The stick returns when the cue ball stops. You can still pull its ring, or press Shoot."
        }
        None => {
            "Drag the stick or a ball, then press Shoot. Or pull back the ring round the cue ball."
        }
    };
    hint.to_owned()
}
