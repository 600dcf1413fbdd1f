//! Says what became of opening or saving a file, or of a link.

use super::view::View;
use crate::common::Failure;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText};
use bevy_physics_toy::scene::{Notice, SceneFile, SceneOpened};

/// Good news goes away after this many seconds. An error stays until it is mended or closed.
const SECONDS: f64 = 4.0;

const ERROR: Color32 = Color32::from_rgb(105, 28, 28);
const NEWS: Color32 = Color32::from_rgb(26, 78, 58);

/// It goes when another scene is opened.
#[derive(Resource)]
struct Shown {
    text: String,
    is_error: bool,
    /// When it was first drawn, in egui's seconds.
    since: Option<f64>,
}

pub fn plugin(app: &mut App) {
    app.add_observer(|_: On<SceneOpened>, mut commands: Commands| {
        commands.remove_resource::<Shown>()
    });
}

pub fn post(world: &mut World, outcome: Result<String, Failure>) {
    let is_error = outcome.is_err();
    let text = outcome.unwrap_or_else(|failure| sentence(&failure));
    world.insert_resource(Shown { text, is_error, since: None });
}

/// Errors are worded for a terminal, to follow "error: ".
pub fn sentence(failure: &Failure) -> String {
    let text = failure.to_string();
    text.strip_prefix("cannot").map(|rest| format!("Cannot{rest}")).unwrap_or(text)
}

/// The words that are showing.
#[cfg(any(test, target_family = "wasm"))]
pub fn text(world: &World) -> &str {
    world.get_resource::<Shown>().map_or("", |shown| &shown.text)
}

pub fn show(context: &egui::Context, world: &mut World, last_of_file: &mut Option<Notice>) {
    let of_file = world.resource::<SceneFile>().notice.clone();
    if of_file != *last_of_file {
        match &of_file {
            Some(Notice::Failed(error)) => post(world, Err(error.clone().into())),
            Some(news) => post(world, Ok(news.to_string())),
            None => {}
        }
        *last_of_file = of_file;
    }
    let space = world.resource::<View>().space;
    let Some(mut shown) = world.get_resource_mut::<Shown>() else { return };
    let now = context.input(|input| input.time);
    let since = *shown.since.get_or_insert(now);
    let id = egui::Id::new("notice");
    let text = &shown.text;
    let is_error = shown.is_error;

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
        world.remove_resource::<Shown>();
        world.resource_mut::<SceneFile>().notice = None;
        *last_of_file = None;
    }
}
