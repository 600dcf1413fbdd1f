//! Saved games, in files.

use crate::Failure;
use angry_balls_pool::Game;
use std::path::{Path, PathBuf};

pub fn usual_place() -> String {
    let folder = dirs::data_dir().map_or_else(PathBuf::new, |folder| folder.join("angry-balls"));
    folder.join("game.ron").to_string_lossy().into_owned()
}

pub fn save(game: &Game, place: &str) -> Result<(), Failure> {
    Ok(game.save(path(place))?)
}

pub fn load(place: &str) -> Result<Game, Failure> {
    Ok(Game::load(path(place))?)
}

/// File managers copy a path with quotes round it.
fn path(place: &str) -> &Path {
    Path::new(place.trim().trim_matches('"'))
}
