//! Hands the user a table, a picture, a scene file or a link.

use super::{
    Shelf,
    draft::{self, Draft},
    platform,
};
use crate::inspector::lab::{
    Lab,
    document::{self, Document},
    tell,
};
use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    window::PrimaryWindow,
};
use std::io::Cursor;

/// With no title, or none that a file could be named after.
const PLAIN_NAME: &str = "scene";

fn download(world: &World, extension: &str, bytes: &[u8]) -> Result<String, String> {
    let title = world.get_resource::<Document>().map_or("", |document| &document.title);
    let words = title
        .trim_end_matches(".ron")
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let stem = format!("{:.60}", Vec::from_iter(words).join("-").to_lowercase());
    let folder = world.get_resource::<Shelf>().and_then(Shelf::exports);
    platform::download(folder, if stem.is_empty() { PLAIN_NAME } else { &stem }, extension, bytes)
}

pub fn data(world: &mut World) {
    let outcome = match Lab::csv(world) {
        table if table.is_empty() => {
            Err("There is no data yet. Add a plot or a gate, and press Play.".to_owned())
        }
        // Without the mark, Excel would misread ° and ².
        table => download(world, "csv", format!("\u{feff}{table}").as_bytes()),
    };
    tell(world, outcome);
}

pub(in crate::inspector) fn scene_file(world: &mut World) -> Result<String, String> {
    let text =
        draft::scene_to_save(world).to_ron().map_err(|error| format!("Cannot save it: {error}"))?;
    download(world, "ron", text.as_bytes())
}

/// `part` of the window is in logical pixels.
pub fn picture(world: &mut World, part: Rect) {
    let scale = world
        .query_filtered::<&Window, With<PrimaryWindow>>()
        .iter(world)
        .next()
        .map(Window::scale_factor);
    let Some(scale) = scale else {
        return tell(world, Err("There is no window to take a picture of.".to_owned()));
    };
    let part = Rect { min: part.min * scale, max: part.max * scale }.as_urect();
    world.resource_mut::<Lab>().notice = None;
    world.spawn(Screenshot::primary_window()).observe(
        move |captured: On<ScreenshotCaptured>, mut commands: Commands| {
            let png = encode(&captured.image, part)
                .ok_or_else(|| "The picture could not be made.".to_owned());
            commands.queue(move |world: &mut World| {
                tell(world, png.and_then(|png| download(world, "png", &png)))
            });
        },
    );
}

fn encode(image: &Image, part: URect) -> Option<Vec<u8>> {
    let whole = image.clone().try_into_dynamic().ok()?;
    let pixels = whole.crop_imm(part.min.x, part.min.y, part.width(), part.height()).to_rgb8();
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, ImageFormat::Png.as_image_crate_format()?).ok()?;
    Some(png.into_inner())
}

/// The whole link, with the site's address if that is known.
pub fn link(world: &mut World) -> Result<String, String> {
    let fragment = document::scene(world).to_link().map_err(|error| error.to_string())?;
    let mut draft = world.resource_mut::<Draft>();
    draft.link = Some(fragment.clone());
    draft.is_link_stale = false;
    let site = world
        .get_resource::<Shelf>()
        .map_or_else(|| platform::site().unwrap_or_default(), Shelf::site);
    Ok(site + &fragment)
}
