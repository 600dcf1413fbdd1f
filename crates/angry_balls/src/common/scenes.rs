//! The built-in scenes and shapes.

use bevy_physics_toy::scene::{PhysicsScene, SceneError, SceneReader};
use std::path::Path;

/// Each name with the text of its file.
macro_rules! embedded {
    ($extension:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("../../", env!("ASSETS_FOLDER"), "/scenes/", $name, $extension)))),*]
    };
}

/// In the order of the gallery's pictures.
pub const BUILT_IN: [(&str, &str); 35] = embedded!(".ron":
    "angry-balls", "fireworks", "gravity", "upside-down", "seek", "liquid", "purple-rain",
    "bouncing-balls", "weights", "terrain", "fountain", "million-sparks", "shapes", "brownian", "formula", "tilt",
    "satellite", "projectile", "cradle", "pi", "galton", "pile",
    "double-pendulum", "springs", "rope-bridge", "dominoes", "afloat",
    "free-fall", "range", "collisions", "slope", "pendulum", "resonance", "terminal-speed", "gas-law"
);

/// The gallery's headings, each with its scenes.
pub const GROUPS: [(&str, &[&str]); 6] = [
    (
        "Lessons",
        &[
            "free-fall",
            "range",
            "collisions",
            "slope",
            "pendulum",
            "resonance",
            "terminal-speed",
            "gas-law",
        ],
    ),
    (
        "Motion and forces",
        &["gravity", "upside-down", "projectile", "liquid", "seek", "tilt", "satellite", "formula"],
    ),
    (
        "Collisions",
        &["angry-balls", "bouncing-balls", "weights", "cradle", "pi", "terrain", "shapes"],
    ),
    ("Blocks and joints", &["double-pendulum", "springs", "rope-bridge", "dominoes", "afloat"]),
    ("Crowds", &["brownian", "galton", "pile"]),
    ("Sparks", &["fireworks", "purple-rain", "fountain", "million-sparks"]),
];

/// Slingshot's, in the order of play.
pub const LEVELS: [(&str, &str); 12] = embedded!(".ron":
    "slingshot/1", "slingshot/2", "slingshot/3", "slingshot/4", "slingshot/5", "slingshot/6",
    "slingshot/7", "slingshot/8", "slingshot/9", "slingshot/10", "slingshot/11", "slingshot/12"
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

/// As a link or a command names a level.
pub fn level_name(level: usize) -> String {
    format!("slingshot-{}", level + 1)
}

pub fn level_index(name: &Path) -> Option<usize> {
    (0..LEVELS.len()).find(|&level| name.as_os_str().eq_ignore_ascii_case(level_name(level)))
}

pub fn load_level(level: usize) -> Result<PhysicsScene, SceneError> {
    reader().parse(&level_name(level), LEVELS[level].1)
}
