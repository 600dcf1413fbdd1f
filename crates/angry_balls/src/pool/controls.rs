//! The dial, the power, the buttons and their keys.

use super::{
    guide::{Detail, Guide},
    hand::Hold,
    menu::Menu,
    replay::Replay,
    session::{Phase, Request, SPEEDS, Session, Undos},
};
use crate::{
    play::{
        keys::{enabled_button, keyed_button, presses, was_pressed},
        stage::Stage,
        theme,
    },
    sound,
};
use angry_balls_pool::{Game, Kind, Recorder, Shot, TICK_HZ};
use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Color32, Key, RichText};
use bevy_physics_toy::prelude::*;

/// Degrees that an arrow key turns the stick, and with Shift.
const TURN: f32 = 0.5;
const FINE_TURN: f32 = 0.03;

/// Degrees that a button turns it.
const NUDGE: f32 = 0.15;

/// The factor by which an arrow key changes the speed.
const SPEED_STEP: f32 = 1.08;

/// How far a key moves the tip, and how far out it can go, in radii.
const TIP_STEP: f32 = 0.1;
const FURTHEST_TIP: f32 = 0.6;

/// In points.
const DIAL_RADIUS: f32 = 36.0;

/// Few shots last this many seconds, unless the inspector has changed the physics.
const LONG_SHOT: f64 = 9.0;

const SLOW_MOTION: f32 = 0.25;

const DETAILS: [(Detail, &str); 3] = [
    (Detail::GhostBall, "Guide: ghost ball"),
    (Detail::FullPaths, "Guide: full paths"),
    (Detail::Off, "Guide: off"),
];

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let session = world.resource::<Session>();
    let (mut shot, may_aim) = (
        session.shot,
        session.awaits_human()
            && !world.resource::<Replay>().is_playing()
            && !world.resource::<Menu>().open,
    );
    let is_phone = theme::is_phone_sized(ui.ctx());
    let lines = if ui.available_width() > 860.0 { 1.0 } else { 2.0 };
    let the_rest = |ui: &mut egui::Ui, world: &mut World| {
        ui.horizontal_wrapped(|ui| game_controls(ui, world));
        ui.vertical(|ui| {
            ui.set_min_height(16.0 * lines);
            ui.weak(hint(world, is_phone));
        });
    };
    ui.horizontal_top(|ui| {
        ui.add_enabled_ui(may_aim, |ui| dial(ui, &mut shot.tip));
        ui.vertical(|ui| {
            ui.horizontal_wrapped(|ui| {
                if world.resource::<Session>().game.standing.winner.is_some() {
                    return play_again(ui, world);
                }
                if !may_aim {
                    ui.disable();
                }
                shot_controls(ui, &mut shot, world);
            });
            if !is_phone {
                the_rest(ui, world);
            }
        });
    });
    if is_phone {
        the_rest(ui, world);
    }
    if may_aim {
        follow_keys(ui.ctx(), &mut shot);
        world.resource_mut::<Session>().shot = shot;
    }
}

fn dial(ui: &mut egui::Ui, tip: &mut Vec2) {
    let (rect, response) = ui.allocate_exact_size(
        egui::Vec2::splat(2.0 * DIAL_RADIUS),
        egui::Sense::CLICK | egui::Sense::DRAG,
    );
    let points_per_radius = vec2(1.0, -1.0) * DIAL_RADIUS;
    if let Some(offset) = response.interact_pointer_pos().map(|pointer| pointer - rect.center()) {
        let wanted = vec2(offset.x, offset.y) / points_per_radius;
        // It catches on the middle lines and on the limit of grip, which are hard to hit by hand.
        let wanted = Vec2::select(wanted.abs().cmplt(Vec2::splat(0.06)), Vec2::ZERO, wanted);
        *tip =
            wanted.clamp_length_max(if wanted.length() < 0.8 { Tip::GRIP } else { FURTHEST_TIP });
    }
    let (painter, line) = (ui.painter(), (1.0, Color32::from_gray(185)));
    painter.circle_filled(rect.center(), DIAL_RADIUS, Color32::from_rgb(246, 242, 228));
    painter.hline(rect.x_range(), rect.center().y, line);
    painter.vline(rect.center().x, rect.y_range(), line);
    painter.circle_stroke(rect.center(), Tip::GRIP * DIAL_RADIUS, (1.0, Color32::from_gray(130)));
    let (spot, miscues) = (*tip * points_per_radius, Tip::at(*tip).miscues());
    painter.circle_filled(
        rect.center() + egui::vec2(spot.x, spot.y),
        5.5,
        if miscues { theme::GO } else { Color32::from_rgb(40, 110, 200) },
    );
    response.on_hover_text("Where the tip hits: high to follow, low to draw, or to a side.\nW, A, S and D move it, and C centres it. Outside the ring it miscues.");
}

fn shot_controls(ui: &mut egui::Ui, shot: &mut Shot, world: &mut World) {
    let shoot = Button::new(RichText::new("Shoot").color(Color32::WHITE)).fill(theme::GO);
    if keyed_button(ui, shoot, Key::Space) {
        world.write_message(Request::Shoot);
    }
    for (arrow, sign) in [("⟲", 1.0), ("⟳", -1.0)] {
        if ui.button(arrow).on_hover_text("Turns the stick a little").clicked() {
            turn(shot, sign * NUDGE);
        }
    }
    if theme::is_phone_sized(ui.ctx()) {
        ui.end_row();
    }
    ui.spacing_mut().slider_width = (ui.available_width() - 90.0).clamp(60.0, 200.0);
    ui.add(
        egui::Slider::new(&mut shot.speed, SPEEDS)
            .logarithmic(true)
            .clamping(egui::SliderClamping::Edits)
            .fixed_decimals(1)
            .suffix(" m/s"),
    );

    let session = world.resource::<Session>();
    let (standing, is_mine) = (session.game.standing, session.awaits_human());
    if standing.may_push_out && is_mine {
        let explanation =
            "This shot need hit nothing. Then the other player chooses who shoots next";
        ui.checkbox(&mut shot.push_out, "Push out").on_hover_text(explanation);
    }
    if standing.may_pass && is_mine && ui.button("Hand it back").clicked() {
        world.write_message(Request::Pass);
    }
}

/// The loser breaks.
fn play_again(ui: &mut egui::Ui, world: &mut World) {
    if keyed_button(
        ui,
        Button::new(RichText::new("Play again").color(Color32::WHITE)).fill(theme::GO),
        Key::Enter,
    ) {
        let old = &world.resource::<Session>().game;
        let mut game = Game::new(old.kind, old.table, old.players, super::fresh_seed());
        game.standing.turn = old.standing.winner.map_or(0, |winner| 1 - winner);
        world.resource_mut::<Stage>().request(move |world| super::open(world, game));
    }
}

fn game_controls(ui: &mut egui::Ui, world: &mut World) {
    let session = world.resource::<Session>();
    let (is_practice, is_between_shots) =
        (session.game.kind == Kind::Practice, matches!(session.phase, Phase::Aiming));
    let mut menu = world.resource_mut::<Menu>();
    menu.open ^= keyed_button(ui, Button::new("New game, save…").selected(menu.open), Key::O);

    let mut guide = world.resource_mut::<Guide>();
    let index = DETAILS.iter().position(|it| it.0 == guide.detail).unwrap_or_default();
    if keyed_button(ui, Button::new(DETAILS[index].1).min_size([140.0, 0.0].into()), Key::V) {
        guide.detail = DETAILS[(index + 1) % DETAILS.len()].0;
    }
    let mut replay = world.resource_mut::<Replay>();
    for (name, speed, key) in [("Replay", 1.0, Key::R), ("Slowly", SLOW_MOTION, Key::T)] {
        let button = Button::new(name).selected(replay.speed() == Some(speed));
        if enabled_button(ui, is_between_shots && replay.is_ready(), button, key) {
            replay.toggle(speed);
        }
    }
    if is_practice
        && enabled_button(ui, !world.resource::<Undos>().0.is_empty(), Button::new("Undo"), Key::U)
    {
        world.write_message(Request::Undo);
    }
    #[cfg(target_family = "wasm")]
    crate::browser::link_button(ui, world);
    sound::mute_button(ui, world);

    let mut clock = world.resource_mut::<PhysicsClock>();
    let is_paused = clock.is_paused();
    clock.set_paused(is_paused ^ was_pressed(ui.ctx(), Key::P));
}

fn turn(shot: &mut Shot, degrees: f32) {
    shot.direction = (Rot2::degrees(degrees) * shot.direction).fast_renormalize();
}

fn follow_keys(context: &egui::Context, shot: &mut Shot) {
    for (key, sign) in [(Key::ArrowLeft, 1.0), (Key::ArrowRight, -1.0)] {
        for modifiers in presses(context, key) {
            turn(shot, sign * if modifiers.shift { FINE_TURN } else { TURN });
        }
    }
    for (key, factor) in [(Key::ArrowUp, SPEED_STEP), (Key::ArrowDown, 1.0 / SPEED_STEP)] {
        presses(context, key)
            .for_each(|_| shot.speed = (shot.speed * factor).clamp(*SPEEDS.start(), *SPEEDS.end()));
    }
    for (key, way) in
        [(Key::W, Vec2::Y), (Key::A, Vec2::NEG_X), (Key::S, Vec2::NEG_Y), (Key::D, Vec2::X)]
    {
        presses(context, key)
            .for_each(|_| shot.tip = (shot.tip + way * TIP_STEP).clamp_length_max(Tip::GRIP));
    }
    if was_pressed(context, Key::C) {
        shot.tip = Vec2::ZERO;
    }
}

fn hint(world: &World, is_phone: bool) -> String {
    let (session, behaviours) = (world.resource::<Session>(), world.resource::<Behaviours>());
    let left_out = world.resource::<Guide>().outlook.iter().flat_map(|it| &it.left_out).next();
    let hint = match world.resource::<Hold>() {
        _ if world.resource::<Replay>().is_playing() => {
            "This is a replay. Click the table to stop it."
        }
        _ if world.resource::<PhysicsClock>().is_paused() => "Paused. P resumes.",

        _ if !behaviours.is_enabled(CUE_SHOT) => {
            "Cue shot is switched off in the inspector, so shots wait."
        }
        _ if let Phase::Rolling(_, ticks) = session.phase
            && ticks as f64 > LONG_SHOT * TICK_HZ =>
        {
            return format!(
                "If the balls do not stop, the shot ends in {:.0} s.",
                Recorder::LONGEST - ticks as f64 / TICK_HZ
            );
        }
        _ if !session.awaits_human() => "",
        Hold::Stick { .. } => "Let go to shoot, or push the stick forward again to cancel.",
        Hold::Aim if is_phone => "For fine aim, tap the curved arrows.",
        Hold::Aim | Hold::FineAim { .. } => {
            "For fine aim, drag with Shift or the right button, or use the arrow keys."
        }
        _ if Tip::at(session.shot.tip).miscues() => "The tip is outside the ring, and will miscue.",
        _ if let Some(behaviour) = left_out => {
            return format!("The guide does not allow for {}.", behaviour.name());
        }
        _ if session.game.standing.hand.is_some() => {
            "Drag the cue ball to place it. Press on the cloth to aim; pull the stick back and let go."
        }
        _ if session.game.needs_call() => {
            "Press on the cloth to aim; pull the stick back and let go. Click a pocket to change the call."
        }
        _ => "Press on the cloth to aim; pull the stick back and let go.",
    };
    hint.to_owned()
}
