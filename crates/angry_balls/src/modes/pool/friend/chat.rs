//! Who is there and what they say: over the table, and on a page of its own.

use super::{Visit, hosting, venue::Venue, words};
use crate::{
    modes::pool::{form, hand::Hold, session::Session},
    platform::fresh_seed,
    shell::theme,
};
use angry_balls_online::{
    Client,
    protocol::{LONGEST_LINE, Line},
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, TextFormat, text::LayoutJob};

/// How many lines stay over the table, and for how many seconds.
const BUBBLES: usize = 3;
const BUBBLE_SECONDS: f32 = 9.0;

/// In points.
const BUBBLE_WIDTH: f32 = 420.0;

/// The clock turns red at this many seconds.
const HURRY: u16 = 10;

const WELL: Color32 = Color32::from_rgb(140, 225, 170);
const URGENT: Color32 = Color32::from_rgb(255, 130, 115);

/// The latest lines, with their ages in seconds.
#[derive(Default)]
pub struct Bubbles(Vec<(Line, f32)>);

impl Bubbles {
    pub fn add(&mut self, line: Line) {
        self.0.push((line, 0.0));
        self.0.drain(..self.0.len().saturating_sub(BUBBLES));
    }

    pub fn age(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|(_, age)| *age += seconds);
        self.0.retain(|(_, age)| *age < BUBBLE_SECONDS);
    }
}

/// The line that is being typed.
#[derive(Resource, Default)]
pub struct Draft {
    text: String,
    /// The last frame in which the page was shown.
    shown: u64,
}

fn lay_out(ui: &egui::Ui, parts: &[(&str, Color32)]) -> LayoutJob {
    let font = FontId::proportional(if theme::is_phone_sized(ui.ctx()) { 13.0 } else { 14.0 });
    let mut job = LayoutJob::default();
    for &(text, color) in parts {
        job.append(text, 0.0, TextFormat::simple(font.clone(), color));
    }
    job
}

fn spoken(ui: &egui::Ui, line: &Line, session: &Session) -> LayoutJob {
    let name = session.name_of(line.seat.min(1)).first() + ": ";
    lay_out(ui, &[(&name, theme::ACCENT), (&line.text, Color32::WHITE)])
}

/// Who is there, and the clock.
fn company(ui: &egui::Ui, world: &World) -> Option<LayoutJob> {
    let client = world.get_resource::<Visit>()?.venue.client();
    let company = &world.resource::<Session>().remote.as_ref()?.company;
    let seconds = client.and_then(words::clock);
    let clock = seconds.map(|seconds| format!("⏱ {seconds} s  ")).unwrap_or_default();
    let parts = [
        (clock.as_str(), if seconds <= Some(HURRY) { URGENT } else { Color32::WHITE }),
        (company, if client.is_none_or(words::is_all_well) { WELL } else { URGENT }),
    ];
    Some(lay_out(ui, &parts)).filter(|job| !job.text.is_empty())
}

/// Whose turn it is and who is there, for a page that hides the table.
pub fn status(ui: &mut egui::Ui, world: &World) {
    ui.colored_label(theme::ACCENT, world.resource::<Session>().headline());
    company(ui, world).map(|company| ui.label(company));
}

/// They take no presses, and chat gives way to a player who has a hand on the table.
pub fn show_over_table(ui: &egui::Ui, world: &World) {
    let Some(Visit { bubbles, .. }) = world.get_resource() else { return };
    let mut room = ui.available_rect_before_wrap().shrink2(egui::vec2(8.0, 4.0));
    let most = match world.resource::<Hold>() {
        Hold::Nothing if theme::is_phone_sized(ui.ctx()) => 1,
        Hold::Nothing => BUBBLES,
        _ => 0,
    };
    let lines =
        bubbles.0.iter().rev().take(most).map(|(line, _)| spoken(ui, line, world.resource()));
    for mut job in company(ui, world).into_iter().chain(lines) {
        job.wrap.max_width = room.width().min(BUBBLE_WIDTH);
        job.wrap.max_rows = 2;
        let text = ui.painter().layout_job(job);
        let rect = Align2::RIGHT_TOP.align_size_within_rect(text.size(), room);
        ui.painter().rect_filled(
            rect.expand2(egui::vec2(6.0, 2.0)),
            6.0,
            Color32::from_black_alpha(190),
        );
        ui.painter().galley(rect.min, text, Color32::WHITE);
        room.min.y = rect.max.y + 7.0;
    }
}

/// Returns whether the page stays open.
pub fn show(context: &egui::Context, world: &mut World) -> bool {
    let client = world.get_resource::<Visit>().and_then(|visit| visit.venue.client());
    let Some(room) = client.and_then(|client| client.room()) else { return false };
    let (lines, has_seat) = (room.chat.clone(), room.seat.is_some());
    let unsent =
        Vec::from_iter(client.into_iter().flat_map(Client::unsent_lines).map(str::to_owned));
    theme::sheet(context, "Chat", |ui| {
        // The fields are at the top, clear of a phone's keyboard, and so is the newest line.
        if has_seat {
            hosting::name_row(ui, world);
            draft(ui, world);
        } else {
            ui.weak("Only the two players can write here.");
        }
        status(ui, world);
        ui.separator();
        for text in unsent.iter().rev() {
            ui.weak(format!("Sending: {text}"));
        }
        for line in lines.iter().rev() {
            ui.label(spoken(ui, line, world.resource()));
        }
    })
}

fn draft(ui: &mut egui::Ui, world: &mut World) {
    let mut draft = world.resource_mut::<Draft>();
    let frame = ui.ctx().cumulative_frame_nr();
    let has_just_opened = std::mem::replace(&mut draft.shown, frame) + 1 < frame;
    let field = egui::TextEdit::singleline(&mut draft.text)
        .char_limit(LONGEST_LINE)
        .hint_text("Say something");
    let (is_sent, response) = form::field_and_button(ui, field, "Send");
    if (is_sent || has_just_opened) && !theme::is_for_fingers(ui.ctx()) {
        response.request_focus();
    }
    if is_sent {
        let text = std::mem::take(&mut draft.text);
        if let Venue::Room(client) = &mut world.resource_mut::<Visit>().venue {
            client.say(&text, fresh_seed());
        }
    }
}
