//! The players, whose turn it is, and what the last shot came to.

use super::{
    coach::drills::DrillScores,
    commentary::{self, pocket_name},
    guide::Guide,
    palette,
    session::Session,
};
use crate::{
    common::choices::{LEVELS, name_of},
    shell::{theme, view::View},
};
use angry_balls_pool::{Game, Kind, Player, Table};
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
        let offer = commentary::offer(&world.resource::<Session>().game);
        ui.label(RichText::new(headline(world) + offer).size(16.0).color(theme::ACCENT));
        let (news, color) = news(ui, world);
        ui.label(RichText::new(news).color(color));
    });
}

/// What is to be done, with the call.
pub fn headline(world: &World) -> String {
    let session = world.resource::<Session>();
    let headline = session.headline();
    match world.resource::<Guide>().call(session) {
        Some(call) if session.game.needs_nomination() => {
            format!("{headline} Nominated: {}.", session.game.table.ball_name(call.ball))
        }
        Some(call) => {
            let pocket = pocket_name(call.pocket, *world.resource::<View>());
            format!("{headline} Called: the {}, {pocket}.", call.ball)
        }
        None if session.names_ball() && session.awaits_human() => {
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

/// The points, and the games of a race, in few letters. At a friend's table, the player's own come first.
pub fn score(session: &Session) -> String {
    let game = &session.game;
    let seat = session.remote.as_ref().and_then(|remote| remote.seat);
    let first = seat.unwrap_or_default();
    let pair = |figures: [u16; 2]| format!("{}–{}", figures[first], figures[1 - first]);
    let points = game.kind.has_score().then(|| pair(game.standing.scores));
    let games = (game.race.to > 1).then(|| format!("({})", pair(game.wins().map(u16::from))));
    let figures: String = points.into_iter().chain(games).map(|figures| figures + "  ").collect();
    if seat.is_some() && !figures.is_empty() { format!("You {figures}") } else { figures }
}

/// Each player's name, score and balls, and how the game stands.
pub fn plates(ui: &mut egui::Ui, world: &mut World) {
    let drill = world.resource::<Session>().drill.as_ref();
    if let Some(best) = drill.map(|attempt| world.resource::<DrillScores>().best(attempt.index)) {
        ui.label(best.map_or("You have no score in this drill yet.".into(), |best| {
            format!("Your best score is {}.", best.score)
        }));
    }
    let mut session = world.resource_mut::<Session>();
    if session.game.kind == Kind::Practice {
        return;
    }
    (0..2).for_each(|player| plate(ui, &mut session, player));
    let game = &session.game;
    let notes = [
        (game.kind.is_snooker() && game.standing.run > 0)
            .then(|| format!("a break of {}", game.standing.run)),
        game.kind.is_snooker().then(|| format!("{} on the table", game.points_left())),
        (game.kind == Kind::ThreeCushion)
            .then(|| format!("run {}, first to {}", game.standing.run, game.options.points)),
        commentary::race(game),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten());
    if !notes.is_empty() {
        egui::Frame::new().inner_margin(5).show(ui, |ui| ui.weak(notes.join("  ·  ")));
    }
}

fn plate(ui: &mut egui::Ui, session: &mut Session, player: usize) {
    let game = &session.game;
    let standing = session.game.standing;
    let is_up = standing.winner.unwrap_or(standing.turn) == player;
    let mut name = session.name_of(player).first();
    if let Player::Computer(level) = game.players[player] {
        name += &format!(" ({})", name_of(level, &LEVELS));
    }
    let (table, balls) = (game.table, balls_of(game, player));
    let points = game.kind.has_score().then_some(standing.scores[player]);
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
                if let Some(points) = points {
                    ui.label(
                        RichText::new(format!("{points} "))
                            .size(18.0)
                            .strong()
                            .color(Color32::WHITE),
                    );
                }
                let may_call = is_up && session.awaits_human() && session.names_ball();
                for number in balls {
                    let response =
                        icon(ui, table, number, session.called.0 == Some(number) && may_call);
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

/// What a player has left to pot, or in three-cushion plays with.
fn balls_of(game: &Game, player: usize) -> Vec<u8> {
    let standing = game.standing;
    if game.kind == Kind::ThreeCushion {
        return vec![player as u8];
    }
    let is_known = standing.turn == player || standing.groups.is_some();
    let mut balls = game.targets_of(player);
    balls.retain(|_| is_known && !standing.is_break && standing.winner.is_none());
    // One red stands for them all.
    balls.dedup_by_key(|ball| game.table.ball_name(*ball));
    balls
}

fn icon(ui: &mut egui::Ui, table: Table, number: u8, is_called: bool) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(egui::Vec2::splat(2.0 * ICON), egui::Sense::CLICK);
    let [red, green, blue] = palette::ball(table, number).to_srgba().to_u8_array_no_alpha();
    let painter = ui.painter();
    let color = Color32::from_rgb(red, green, blue);
    let is_stripe = palette::is_numbered(table) && number > 8;
    painter.circle_filled(rect.center(), ICON, if is_stripe { Color32::WHITE } else { color });
    let stripe = painter.with_clip_rect(rect.shrink2(egui::vec2(0.0, 0.33 * ICON)));
    stripe.circle_filled(rect.center(), ICON, color);
    if palette::is_numbered(table) {
        let ink = if matches!(number, 1 | 9) { Color32::BLACK } else { Color32::WHITE };
        let font = egui::FontId::proportional(11.0);
        painter.text(rect.center(), egui::Align2::CENTER_CENTER, number, font, ink);
    }
    if is_called {
        painter.circle_stroke(rect.center(), ICON + 1.0, (2.0, theme::ACCENT));
    }
    response
}
