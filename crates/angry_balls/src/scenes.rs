//! The built-in scenes, and finding a scene by name or path.

use crate::Failure;
use bevy_physics_toy::scene::PhysicsScene;
use std::path::Path;

pub struct BuiltIn {
    pub name: &'static str,
    pub title: &'static str,
    text: &'static str,
}

macro_rules! built_in {
    ($name:literal, $title:literal) => {
        BuiltIn {
            name: $name,
            title: $title,
            text: include_str!(concat!("../", env!("ASSETS_FOLDER"), "/scenes/", $name, ".ron")),
        }
    };
}

/// The first is the one that the game opens with.
pub const BUILT_IN: [BuiltIn; 3] = [
    built_in!("angry-balls", "Table"),
    built_in!("fireworks", "Fireworks"),
    built_in!("gravity", "Gravity"),
];

pub struct TitledScene {
    pub title: String,
    pub scene: PhysicsScene,
}

impl BuiltIn {
    pub fn load(&self) -> Result<TitledScene, Failure> {
        let scene = self.text.parse().map_err(|error| format!("{}: {error}", self.name))?;
        Ok(TitledScene { title: self.title.to_owned(), scene })
    }
}

pub fn built_in_index(name: &Path) -> Option<usize> {
    BUILT_IN.iter().position(|built_in| {
        [built_in.name, built_in.title].iter().any(|it| name.as_os_str().eq_ignore_ascii_case(it))
    })
}

pub fn find(name_or_path: &Path) -> Result<TitledScene, Failure> {
    if let Some(index) = built_in_index(name_or_path) {
        return BUILT_IN[index].load();
    }
    let shown = name_or_path.display();
    if matches!(name_or_path.try_exists(), Ok(false)) {
        let names = BUILT_IN.map(|built_in| built_in.name).join(", ");
        return Err(format!("`{shown}` is neither a file nor a built-in scene ({names})").into());
    }
    let scene = PhysicsScene::read(name_or_path).map_err(|error| format!("{shown}: {error}"))?;
    let title = name_or_path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(TitledScene { title, scene })
}

pub fn list() -> Result<String, Failure> {
    let line = |it: &BuiltIn| Ok(format!("{:<13} {}\n", it.name, it.load()?.scene.description()));
    BUILT_IN.iter().map(line).collect()
}
