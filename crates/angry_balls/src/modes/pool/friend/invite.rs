//! The page with the link to send.

use super::{Visit, chat, hosting, venue::Venue};
use crate::{platform, shell::theme};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText};
use qrcodegen::{QrCode, QrCodeEcc};

/// The most that the QR code measures, in points, and the blank modules that it needs round it.
const QR_SIZE: f32 = 250.0;
const QUIET_ZONE: i32 = 4;

/// How long the button says that it has copied, in seconds.
const COPIED: f64 = 3.0;

/// Returns whether it stays open.
pub fn show(context: &egui::Context, world: &mut World) -> bool {
    let Some(Visit { venue, .. }) = world.get_resource() else { return false };
    let (link, is_room) = (venue.link(), venue.client().is_some());
    let (words, caution) = (instructions(venue), caution(venue));
    let has_friend = !venue.awaits_friend();
    let has_seat = venue.seat().is_some();
    theme::sheet(context, if is_room { "Invite" } else { "Send the link" }, |ui| {
        if is_room && has_friend {
            chat::status(ui, world);
        }
        ui.label(words);
        if let Some(caution) = caution {
            ui.colored_label(ui.visuals().warn_fg_color, caution);
        }
        ui.vertical_centered(|ui| {
            copy_button(ui, &link);
            let text = egui::Label::new(RichText::new(&link).monospace().size(11.0));
            // A turn's link is too long to read, or for a camera to.
            ui.add(if is_room {
                text.selectable(true).wrap()
            } else {
                text.truncate().show_tooltip_when_elided(false)
            });
            if is_room {
                qr_code(ui, &link);
            }
        });
        if has_seat {
            hosting::name_row(ui, world);
        }
    })
}

fn instructions(venue: &Venue) -> &'static str {
    match venue {
        Venue::Room(_) if venue.awaits_friend() => {
            "Send this link to your friend, or let them scan it. The game starts when they open it, \
             and anyone who opens it after them watches."
        }
        Venue::Room(_) => "Both seats are taken, so whoever opens this link watches.",
        Venue::Links(_) => {
            "Send this link to your friend. They will see your shots, take their turn, and send you \
             a link back. Open that to go on."
        }
    }
}

fn caution(venue: &Venue) -> Option<&'static str> {
    let site = match venue {
        Venue::Room(client) => Some(&client.invitation().site),
        Venue::Links(links) => links.site.as_ref(),
    };
    match venue {
        _ if site.is_some_and(|site| !site.is_loopback()) => None,
        Venue::Room(_) => Some(
            "This link works only on this machine. For a friend elsewhere, have the server listen on \
             0.0.0.0, and reach it by this machine's address on your network.",
        ),
        Venue::Links(_) => {
            Some("This link will not open by itself. Your friend must paste it into Play a friend.")
        }
    }
}

fn copy_button(ui: &mut egui::Ui, link: &str) {
    let id = egui::Id::new(link);
    let now = ui.input(|input| input.time);
    let is_copied = ui.data(|data| data.get_temp(id)).is_some_and(|then: f64| now - then < COPIED);
    let label =
        RichText::new(if is_copied { "Copied" } else { "Copy the link" }).color(Color32::WHITE);
    if ui.add(egui::Button::new(label).fill(theme::GO).min_size(egui::vec2(160.0, 0.0))).clicked() {
        platform::copy_link(ui.ctx(), link);
        ui.data_mut(|data| data.insert_temp(id, now));
    }
}

/// Each module is a whole number of pixels, so that none is blurred.
fn qr_code(ui: &mut egui::Ui, link: &str) {
    let Ok(code) = QrCode::encode_text(link, QrCodeEcc::Medium) else { return };
    let modules = (code.size() + 2 * QUIET_ZONE) as f32;
    let scale = ui.pixels_per_point();
    let most = QR_SIZE.min(ui.available_width()).min(0.5 * ui.ctx().viewport_rect().height());
    let module = (most * scale / modules).floor().max(1.0) / scale;
    let (rect, _) =
        ui.allocate_exact_size(egui::Vec2::splat(modules * module), egui::Sense::hover());
    let corner = (rect.min * scale).round() / scale;
    let mut mesh = egui::Mesh::default();
    mesh.add_colored_rect(egui::Rect::from_min_size(corner, rect.size()), Color32::WHITE);
    let places = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    for (x, y) in places.filter(|&(x, y)| code.get_module(x, y)) {
        let offset = egui::vec2((x + QUIET_ZONE) as f32, (y + QUIET_ZONE) as f32) * module;
        let square = egui::Rect::from_min_size(corner + offset, egui::Vec2::splat(module));
        mesh.add_colored_rect(square, Color32::BLACK);
    }
    ui.painter().add(mesh);
}
