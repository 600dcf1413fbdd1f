//! Saved games, in the browser's storage.

use super::page;
use crate::Failure;
use angry_balls_pool::Game;

const REFUSED: &str = "the browser's storage is full or switched off";

pub fn usual_place() -> String {
    "My game".to_owned()
}

pub fn save(game: &Game, place: &str) -> Result<(), Failure> {
    let write = || -> Result<(), Failure> {
        if let Some(Err(problem)) = stored(place)?.map(|old| Game::from_ron(&old)) {
            return Err(format!("{problem}. It is left as it is; choose another name").into());
        }
        Ok(page::store(&key(place), &game.to_ron()?).map_err(|_| REFUSED)?)
    };
    write().map_err(|problem| format!("cannot save `{place:.60}`: {problem}").into())
}

pub fn load(place: &str) -> Result<Game, Failure> {
    let read = || -> Result<Game, Failure> {
        Ok(Game::from_ron(&stored(place)?.ok_or("no game has been saved by that name")?)?)
    };
    read().map_err(|problem| format!("cannot resume `{place:.60}`: {problem}").into())
}

fn stored(place: &str) -> Result<Option<String>, &'static str> {
    page::stored(&key(place)).map_err(|_| REFUSED)
}

fn key(place: &str) -> String {
    format!("angry-balls/{}", place.trim())
}
