//! The players, whose turn it is, and what the last shot came to.

use super::{commentary::pocket_name, faces::color_of, guide::Guide, session::Session};
use crate::{
    common::choices::{LEVELS, name_of},
    shell::{theme, view::View},
};
use angry_balls_pool::{Game, Group, Kind, Player};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText};

/// A ball's radius, in points.
const ICON: f32 = 10.0;

/// Below this width, in points, each player and each sentence gets more lines.
const WIDE: f32 = 700.0;

const BAD: Color32 = Color32::from_rgb(255, 130, 115);

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let is_wide = ui.available_width() >= WIDE;
    if is_wide {
        ui.horizontal_top(|ui| plates(ui, world));
    } else {
        ui.vertical(|ui| plates(ui, world));
    }
    // The room is fixed, so that the table does not jump when the words change.
    ui.vertical(|ui| {
        ui.set_min_height(if is_wide { 40.0 } else { 74.0 });
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(RichText::new(headline(world)).size(16.0).color(theme::ACCENT));
        let (news, color) = news(ui, world);
        ui.label(RichText::new(news).color(color));
    });
}

/// What is to be done, with the call.
pub fn headline(world: &World) -> String {
    let session = world.resource::<Session>();
    let headline = session.headline();
    match world.resource::<Guide>().call(session) {
        Some(call) => {
            let pocket = pocket_name(call.pocket, *world.resource::<View>());
            format!("{headline} Called: the {}, {pocket}.", call.ball)
        }
        None if session.game.needs_call() && session.awaits_human() => {
            format!("{headline} Nothing is called.")
        }
        None => headline,
    }
}

/// What the last shot came to, and its colour.
pub fn news<'a>(ui: &egui::Ui, world: &'a World) -> (&'a str, Color32) {
    let (news, is_bad) = &world.resource::<Session>().news;
    (news, if *is_bad { BAD } else { ui.visuals().text_color() })
}

/// Each player's name and balls.
pub fn plates(ui: &mut egui::Ui, world: &mut World) {
    let mut session = world.resource_mut::<Session>();
    if session.game.kind != Kind::Practice {
        (0..2).for_each(|player| plate(ui, &mut session, player));
    }
}

fn plate(ui: &mut egui::Ui, session: &mut Session, player: usize) {
    let game = &session.game;
    let standing = session.game.standing;
    let is_up = standing.winner.unwrap_or(standing.turn) == player;
    let mut name = session.name_of(player);
    if let Player::Computer(level) = game.players[player] {
        name += &format!(" ({})", name_of(level, &LEVELS));
    }
    let balls = balls_of(game, player);
    let fill = if is_up { ui.visuals().selection.bg_fill } else { ui.visuals().faint_bg_color };
    egui::Frame::new()
        .fill(fill)
        .corner_radius(5.0)
        .inner_margin(egui::Margin::symmetric(8, 3))
        .show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 2.0 * ICON + 2.0;
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.label(RichText::new(name + "  ").color(if is_up {
                    Color32::WHITE
                } else {
                    Color32::GRAY
                }));
                let may_call = is_up && session.awaits_human() && session.game.needs_call();
                for number in balls {
                    let response = icon(ui, number, session.called.0 == Some(number) && may_call);
                    if may_call && response.on_hover_text("Calls this ball").clicked() {
                        session.called.0 =
                            Some(number).filter(|_| session.called.0 != Some(number));
                    }
                }
                if standing.fouls[player] > 0 {
                    ui.colored_label(theme::ACCENT, format!(" fouls: {}", standing.fouls[player]));
                }
            });
        });
}

/// What a player has left to pot.
fn balls_of(game: &Game, player: usize) -> Vec<u8> {
    let mut standing = game.standing;
    let is_up = std::mem::replace(&mut standing.turn, player) == player;
    let own: Option<Group> = standing.groups.map(|groups| groups[player]);
    let is_shown = !standing.is_break && standing.winner.is_none() && (is_up || own.is_some());
    if is_shown { standing.targets(game.kind, &game.layout) } else { Vec::new() }
}

fn icon(ui: &mut egui::Ui, number: u8, is_called: bool) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(egui::Vec2::splat(2.0 * ICON), egui::Sense::CLICK);
    let [red, green, blue] = color_of(number).to_srgba().to_u8_array_no_alpha();
    let painter = ui.painter();
    let color = Color32::from_rgb(red, green, blue);
    painter.circle_filled(rect.center(), ICON, if number > 8 { Color32::WHITE } else { color });
    painter.with_clip_rect(rect.shrink2(egui::vec2(0.0, 0.33 * ICON))).circle_filled(
        rect.center(),
        ICON,
        color,
    );
    let ink = if matches!(number, 1 | 9) { Color32::BLACK } else { Color32::WHITE };
    painter.text(
        rect.center(),
        egui::Align2::CENTER_CENTER,
        number,
        egui::FontId::proportional(11.0),
        ink,
    );
    if is_called {
        painter.circle_stroke(rect.center(), ICON + 1.0, (2.0, theme::ACCENT));
    }
    response
}
