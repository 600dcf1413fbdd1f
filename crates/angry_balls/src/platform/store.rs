//! A place for saved games.

use crate::common::Failure;
use angry_balls_pool::Game;

/// Games by name, in a folder or in a browser's storage.
pub trait Store: Send + Sync {
    /// It is empty if it cannot be read.
    fn names(&self) -> Vec<String>;
    /// Whether anything has this name, be it a sound game or not.
    fn holds(&self, name: &str) -> bool;
    fn load(&self, name: &str) -> Result<Game, Failure>;
    fn save(&mut self, name: &str, game: &Game) -> Result<(), Failure>;
    fn delete(&mut self, name: &str) -> Result<(), Failure>;
}
