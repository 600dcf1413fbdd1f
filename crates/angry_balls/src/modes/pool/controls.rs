//! The dial, the stick's elevation, the power and the buttons below the table, and the keys that aim.

use super::{actions, hints, session::Session};
use crate::shell::{
    action,
    keys::{presses, was_pressed},
    theme,
};
use angry_balls_pool::{Shot, Stick};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, RichText};
use bevy_physics_toy::prelude::*;

/// Degrees that an arrow key turns the stick, and with Shift.
const TURN: f32 = 0.5;
const FINE_TURN: f32 = 0.03;

/// The buttons that turn it, with their degrees.
pub const NUDGES: [(&str, f32); 2] = [("⟲", 0.15), ("⟳", -0.15)];

/// The factor by which an arrow key changes the speed.
const SPEED_STEP: f32 = 1.08;

/// How far a key moves the tip, in radii.
const TIP_STEP: f32 = 0.1;

/// Degrees by which a key raises the stick.
const RAISE_STEP: f32 = 5.0;

/// In points.
const DIAL_RADIUS: f32 = 40.0;
const ROW: f32 = 23.0;
const HINT_SIZE: f32 = 15.0;

const IVORY: Color32 = Color32::from_rgb(246, 242, 228);
const MAPLE: Color32 = Color32::from_rgb(222, 184, 122);

/// The width, in points, at which every hint fits on one line.
const ONE_LINE_HINT: f32 = 680.0;

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let may_aim = actions::may_aim(world);
    ui.horizontal_top(|ui| {
        ui.add_enabled_ui(may_aim, |ui| {
            dial(ui, DIAL_RADIUS, &mut world.resource_mut::<Session>().shot.tip).on_hover_text(
                "Where the tip hits: high to follow, low to draw, or to a side.\n\
                 W, A, S and D move it, and C centres it. Outside the ring it miscues.",
            );
            gauge(ui, 2.0 * DIAL_RADIUS, world.resource_mut::<Session>().into_inner()).on_hover_text(
                "How far the stick is raised: to jump, or with side spin to curve.\n\
                 Full stop raises it, and comma lowers it. It rises by itself to clear a ball or a rail.",
            );
        });
        ui.vertical(|ui| {
            // A slider is several widgets, which line up only in a row of their full height.
            ui.spacing_mut().interact_size.y = ui.spacing().interact_size.y.max(ROW);
            hint(ui, world);
            let always = actions::of_game(world);
            ui.horizontal_wrapped(|ui| {
                let mut turn = actions::of_turn(world);
                turn.retain(|action| always.iter().all(|other| other.label != action.label));
                let (main, others) = turn.split_at(turn.len().min(1));
                action::buttons(ui, main, world);
                if !actions::is_watching(world) {
                    let shot = &mut world.resource_mut::<Session>().into_inner().shot;
                    ui.add_enabled_ui(may_aim, |ui| aim_and_speed(ui, shot));
                }
                action::buttons(ui, others, world);
                action::buttons(ui, &actions::of_shot(world), world);
            });
            ui.horizontal_wrapped(|ui| action::buttons(ui, &always, world));
        });
    });
}

fn hint(ui: &mut egui::Ui, world: &World) {
    let instruction = hints::instruction(world, theme::is_for_fingers(ui.ctx()));
    let hint = hints::warning(world).or_else(|| hints::window(world));
    let hint = hint.unwrap_or_else(|| instruction.unwrap_or_default().into());
    // The room is fixed, so that the table does not jump when the hint changes.
    let lines = if ui.available_width() > ONE_LINE_HINT { 1.0 } else { 2.0 };
    ui.vertical(|ui| {
        ui.set_min_height(lines * (HINT_SIZE + 4.0));
        ui.label(RichText::new(hint).size(HINT_SIZE).color(Color32::WHITE));
    });
}

fn aim_and_speed(ui: &mut egui::Ui, shot: &mut Shot) {
    for (arrow, degrees) in NUDGES {
        if ui.button(arrow).on_hover_text("Turns the stick a little").clicked() {
            turn(shot, degrees);
        }
    }
    ui.spacing_mut().slider_width = (ui.available_width() - 560.0).clamp(60.0, 200.0);
    ui.add(
        egui::Slider::new(&mut shot.speed, Shot::SPEEDS)
            .logarithmic(true)
            .clamping(egui::SliderClamping::Edits)
            .update_while_editing(false)
            .fixed_decimals(1)
            .suffix(" m/s"),
    );
}

/// The face of the cue ball, on which the player picks the tip's spot.
pub fn dial(ui: &mut egui::Ui, radius: f32, tip: &mut Vec2) -> egui::Response {
    let sense = egui::Sense::CLICK | egui::Sense::DRAG;
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(2.0 * radius), sense);
    if let Some(offset) = response.interact_pointer_pos().map(|pointer| pointer - rect.center()) {
        let wanted = vec2(offset.x, -offset.y) / radius;
        // It catches on the middle lines and on the limit of grip, which are hard to hit by hand.
        let wanted = Vec2::select(wanted.abs().cmplt(Vec2::splat(0.06)), Vec2::ZERO, wanted);
        *tip = wanted.clamp_length_max(if wanted.length() < 0.8 {
            Tip::GRIP
        } else {
            Shot::FURTHEST_TIP
        });
    }
    paint_dial(ui.painter(), rect, *tip);
    response
}

pub fn paint_dial(painter: &egui::Painter, rect: egui::Rect, tip: Vec2) {
    let radius = 0.5 * rect.width();
    let line = (1.0, Color32::from_gray(185));
    painter.circle_filled(rect.center(), radius, IVORY);
    painter.hline(rect.x_range(), rect.center().y, line);
    painter.vline(rect.center().x, rect.y_range(), line);
    painter.circle_stroke(rect.center(), Tip::GRIP * radius, (1.0, Color32::from_gray(130)));
    let color = if Tip::at(tip).miscues() { theme::GO } else { Color32::from_rgb(40, 110, 200) };
    painter.circle_filled(rect.center() + egui::vec2(tip.x, -tip.y) * radius, 0.15 * radius, color);
}

/// The stick from the side, which the player raises and lowers.
pub fn gauge(ui: &mut egui::Ui, size: f32, session: &mut Session) -> egui::Response {
    let sense = egui::Sense::CLICK | egui::Sense::DRAG;
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(size), sense);
    let radius = 0.11 * size;
    let ball = rect.right_bottom() - egui::vec2(radius + 3.0, radius + 5.0);
    if let Some(offset) = response.interact_pointer_pos().map(|pointer| ball - pointer) {
        let degrees = offset.y.atan2(offset.x.max(0.0)).to_degrees();
        session.shot.elevation = degrees.round().clamp(0.0, Stick::STEEPEST);
    }
    let elevation = session.stroke().elevation;
    let back = -egui::Vec2::angled(elevation.to_radians());
    let painter = ui.painter();
    painter.rect_filled(rect, 5.0, ui.visuals().faint_bg_color);
    painter.hline(rect.x_range(), ball.y + radius + 1.5, (3.0, ui.visuals().selection.bg_fill));
    painter.circle_filled(ball, radius, IVORY);
    painter
        .line_segment([1.3 * radius, 0.78 * size].map(|reach| ball + back * reach), (3.5, MAPLE));
    // The figure keeps out of the stick's way.
    let place = if elevation < 30.0 { egui::Align2::LEFT_TOP } else { egui::Align2::LEFT_BOTTOM };
    let color = if elevation > session.shot.elevation { Color32::GRAY } else { Color32::WHITE };
    let corner = place.pos_in_rect(&rect.shrink(6.0));
    painter.text(
        corner,
        place,
        format!("{elevation:.0}°"),
        egui::FontId::proportional(14.0),
        color,
    );
    response
}

pub fn turn(shot: &mut Shot, degrees: f32) {
    shot.direction = (Rot2::degrees(degrees) * shot.direction).fast_renormalize();
}

pub fn follow_keys(context: &egui::Context, world: &mut World) {
    if !actions::may_aim(world) {
        return;
    }
    let shot = &mut world.resource_mut::<Session>().into_inner().shot;
    for (key, sign) in [(Key::ArrowLeft, 1.0), (Key::ArrowRight, -1.0)] {
        for modifiers in presses(context, key) {
            turn(shot, sign * if modifiers.shift { FINE_TURN } else { TURN });
        }
    }
    for (key, factor) in [(Key::ArrowUp, SPEED_STEP), (Key::ArrowDown, 1.0 / SPEED_STEP)] {
        presses(context, key).for_each(|_| {
            shot.speed = (shot.speed * factor).clamp(*Shot::SPEEDS.start(), *Shot::SPEEDS.end())
        });
    }
    for (key, way) in
        [(Key::W, Vec2::Y), (Key::A, Vec2::NEG_X), (Key::S, Vec2::NEG_Y), (Key::D, Vec2::X)]
    {
        presses(context, key)
            .for_each(|_| shot.tip = (shot.tip + way * TIP_STEP).clamp_length_max(Tip::GRIP));
    }
    for (key, step) in [(Key::Period, RAISE_STEP), (Key::Comma, -RAISE_STEP)] {
        presses(context, key)
            .for_each(|_| shot.elevation = (shot.elevation + step).clamp(0.0, Stick::STEEPEST));
    }
    if was_pressed(context, Key::C) {
        shot.tip = Vec2::ZERO;
        shot.elevation = 0.0;
    }
}
