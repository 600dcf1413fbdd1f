//! Places for saved games and for progress.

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

/// One small text, in a file or in a browser's storage.
pub trait Note: Send + Sync {
    /// Nothing, if it has never been written.
    fn read(&self) -> Result<Option<String>, Failure>;
    fn write(&mut self, text: &str) -> Result<(), Failure>;
    /// Where it is, in the player's terms.
    fn place(&self) -> String;
}
