//! The built-in scenes and shapes.

use crate::play::panels;
use bevy_physics_toy::scene::{PhysicsScene, SceneError, SceneReader};
use std::path::Path;

/// Each name with the text of its file.
macro_rules! embedded {
    ($extension:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("../", env!("ASSETS_FOLDER"), "/scenes/", $name, $extension)))),*]
    };
}

/// In the gallery's order.
pub const BUILT_IN: [(&str, &str); 22] = embedded!(".ron":
    "angry-balls", "fireworks", "gravity", "upside-down", "seek", "liquid", "purple-rain",
    "bouncing-balls", "weights", "terrain", "fountain", "million-sparks", "shapes", "brownian", "formula", "tilt",
    "satellite", "projectile", "cradle", "pi", "galton", "pile"
);

const SHAPES: [(&str, &str); 3] =
    embedded!("": "shapes/gear.svg", "shapes/heart.svg", "shapes/house.obj");

pub fn reader() -> SceneReader {
    let reader = SceneReader::default().with_panels(panels::names());
    SHAPES.into_iter().fold(reader, |reader, (name, text)| reader.with_shape(name, text))
}

pub fn load(index: usize) -> Result<PhysicsScene, SceneError> {
    let (name, text) = BUILT_IN[index];
    reader().parse(name, text)
}

pub fn built_in_index(name: &Path) -> Option<usize> {
    BUILT_IN.iter().position(|(known, _)| name.as_os_str().eq_ignore_ascii_case(known))
}
