//! The built-in scenes and shapes, and finding a scene by name or path.

use crate::{Failure, play::panels};
use bevy_physics_toy::{
    scene::{PhysicsScene, SceneError, SceneReader},
    unknown_name,
};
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

pub fn find(name_or_path: &Path) -> Result<PhysicsScene, Failure> {
    if let Some(index) = built_in_index(name_or_path) {
        return Ok(load(index)?);
    }
    if matches!(name_or_path.try_exists(), Ok(false)) {
        let shown = name_or_path.to_string_lossy();
        let advice = unknown_name("built-in scene", &shown, BUILT_IN.map(|(name, _)| name));
        return Err(format!("there is no file `{shown}`, and {advice}").into());
    }
    Ok(reader().read(name_or_path)?)
}

pub fn list() -> Result<String, Failure> {
    let line = |(index, (name, _))| Ok(format!("{name:<15} {}\n", load(index)?.description()));
    BUILT_IN.into_iter().enumerate().map(line).collect()
}
