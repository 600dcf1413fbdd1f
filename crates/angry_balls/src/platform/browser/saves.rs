//! Saved games and progress, in the browser's storage.

use super::page;
use crate::{
    common::Failure,
    platform::{Note, Store},
};
use angry_balls_pool::Game;
use bevy_physics_toy::inspector::Shelf;

const REFUSED: &str = "the browser's storage is full or switched off";

/// The player's saved games and recent games.
pub fn stores() -> [impl Store; 2] {
    [Keys("angry-balls/"), Keys("angry-balls-recent/")]
}

/// Slingshot's.
pub fn progress() -> impl Note {
    Key("angry-balls-slingshot")
}

pub fn drill_scores() -> impl Note {
    Key("angry-balls-drills")
}

pub fn friends() -> impl Note {
    Key("angry-balls-friends")
}

/// The lab's.
pub fn shelf() -> Shelf {
    Shelf::new("angry-balls")
}

struct Key(&'static str);

impl Note for Key {
    fn read(&self) -> Result<Option<String>, Failure> {
        Ok(page::stored(self.0).map_err(|_| REFUSED)?)
    }

    fn write(&mut self, text: &str) -> Result<(), Failure> {
        Ok(page::store(self.0, text).map_err(|_| REFUSED)?)
    }

    fn place(&self) -> String {
        "this browser".to_owned()
    }
}

/// The keys that start with this.
struct Keys(&'static str);

impl Keys {
    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.0)
    }
}

impl Store for Keys {
    fn names(&self) -> Vec<String> {
        let keys = page::stored_keys().unwrap_or_default();
        keys.iter().filter_map(|key| key.strip_prefix(self.0)).map(str::to_owned).collect()
    }

    fn holds(&self, name: &str) -> bool {
        matches!(page::stored(&self.key(name)), Ok(Some(_)))
    }

    fn load(&self, name: &str) -> Result<Game, Failure> {
        let read = || -> Result<Game, Failure> {
            let text = page::stored(&self.key(name)).map_err(|_| REFUSED)?;
            Ok(Game::from_ron(&text.ok_or("no game has that name")?)?)
        };
        read().map_err(|problem| format!("cannot resume `{name:.60}`: {problem}").into())
    }

    fn save(&mut self, name: &str, game: &Game) -> Result<(), Failure> {
        let write = || -> Result<(), Failure> {
            Ok(page::store(&self.key(name), &game.to_ron()?).map_err(|_| REFUSED)?)
        };
        write().map_err(|problem| format!("cannot save the game: {problem}").into())
    }

    fn delete(&mut self, name: &str) -> Result<(), Failure> {
        page::unstore(&self.key(name))
            .map_err(|_| format!("cannot delete `{name:.60}`: {REFUSED}").into())
    }
}
