//! The pictures that are built in.

use bevy::{
    image::{CompressedImageFormats, ImageSampler, ImageType},
    prelude::*,
};

/// Each built-in scene, in rows of [`GALLERY_COLUMNS`]. `docs/make-pictures` makes it.
pub const GALLERY: &[u8] = include_bytes!(concat!("../../", env!("ASSETS_FOLDER"), "/gallery.png"));
pub const GALLERY_COLUMNS: usize = 7;

/// The numbers from 0 to 15 in a row, set in DejaVu Sans Bold.
pub const NUMBERS: &[u8] = include_bytes!(concat!("../../", env!("ASSETS_FOLDER"), "/numbers.png"));

pub fn decode(png: &[u8]) -> Option<Image> {
    Image::from_buffer(
        png,
        ImageType::Extension("png"),
        CompressedImageFormats::NONE,
        true,
        ImageSampler::Default,
        default(),
    )
    .ok()
}
