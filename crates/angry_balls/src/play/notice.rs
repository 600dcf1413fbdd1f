//! Says what became of opening or saving a scene file.

use super::view::View;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText};
use bevy_physics_toy::scene::{Notice, SceneFile};

/// Good news goes away after this many seconds. An error stays until it is mended or closed.
const SECONDS: f64 = 4.0;

const ERROR: Color32 = Color32::from_rgb(105, 28, 28);
const NEWS: Color32 = Color32::from_rgb(26, 78, 58);

pub fn show(context: &egui::Context, world: &mut World) {
    let space = world.resource::<View>().space;
    let mut file = world.resource_mut::<SceneFile>();
    let id = egui::Id::new("notice");
    let Some(notice) = &file.notice else {
        return context.data_mut(|data| data.remove::<(String, f64)>(id));
    };
    let (text, is_error) = (notice.to_string(), matches!(notice, Notice::Failed(_)));
    let now = context.input(|input| input.time);
    let since =
        context.data(|data| data.get_temp::<(String, f64)>(id)).filter(|(shown, _)| *shown == text);
    let since = since.map_or(now, |(_, since)| since);
    context.data_mut(|data| data.insert_temp(id, (text.clone(), since)));

    let corner = (space.min / context.zoom_factor() + 10.0).to_array();
    let shown = egui::Area::new(id).fixed_pos(corner).fade_in(false).show(context, |ui| {
        let frame = egui::Frame::new()
            .fill(if is_error { ERROR } else { NEWS })
            .corner_radius(5.0)
            .inner_margin(8.0);
        let shown = frame.show(ui, |ui| {
            ui.set_max_width((space.width() / context.zoom_factor() - 36.0).max(100.0));
            ui.add(egui::Label::new(RichText::new(text).color(Color32::WHITE)).wrap());
            is_error && ui.button("Close").clicked()
        });
        shown.inner
    });
    if shown.inner || (!is_error && now - since > SECONDS) {
        file.notice = None;
    }
}
