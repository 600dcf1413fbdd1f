//! The built-in scenes and shapes.

use bevy_physics_toy::scene::{PhysicsScene, SceneError, SceneReader};
use std::path::Path;

/// Each name with the text of its file.
macro_rules! embedded {
    ($extension:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("../../", env!("ASSETS_FOLDER"), "/scenes/", $name, $extension)))),*]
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

/// A panel that a scene can ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Panel {
    Totals,
    Speeds,
    TerminalSpeeds,
    CollisionRule,
    Approach,
    Impacts,
    Shapes,
    Tilt,
}

pub const PANELS: [(&str, Panel); 8] = [
    ("totals", Panel::Totals),
    ("speeds", Panel::Speeds),
    ("terminal-speeds", Panel::TerminalSpeeds),
    ("collision-rule", Panel::CollisionRule),
    ("approach", Panel::Approach),
    ("impacts", Panel::Impacts),
    ("shapes", Panel::Shapes),
    ("tilt", Panel::Tilt),
];

pub fn reader() -> SceneReader {
    let reader = SceneReader::default().with_panels(PANELS.map(|(name, _)| name));
    SHAPES.into_iter().fold(reader, |reader, (name, text)| reader.with_shape(name, text))
}

pub fn load(index: usize) -> Result<PhysicsScene, SceneError> {
    let (name, text) = BUILT_IN[index];
    reader().parse(name, text)
}

pub fn built_in_index(name: &Path) -> Option<usize> {
    BUILT_IN.iter().position(|(known, _)| name.as_os_str().eq_ignore_ascii_case(known))
}
