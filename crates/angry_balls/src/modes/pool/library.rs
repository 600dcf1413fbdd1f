//! The games that a player has: those saved by name, and the recent ones, which keep themselves.

use crate::{common::Failure, platform::Store};
use angry_balls_pool::Game;
use bevy::prelude::*;
use std::{cmp::Reverse, collections::BTreeMap};

/// How many finished games and untouched racks stay among the recent ones. A game in play stays
/// until the player deletes it.
const IDLE_GAMES: usize = 5;

/// The most numbers that are tried after a name that is taken.
const MOST_NAMESAKES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Saved,
    /// Each is named by a number, and the highest is the newest.
    Recent,
    /// Recent games that their store refused. They last until the program ends.
    Unstored,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub shelf: Shelf,
    pub name: String,
    /// Or why it cannot be read.
    pub game: Result<Game, String>,
}

#[derive(Resource)]
pub struct Library {
    /// By [`Shelf`].
    stores: [Box<dyn Store>; 3],
    /// The game on the table as it was last kept, and the entries that its next state replaces.
    kept: Option<Game>,
    copies: Vec<Entry>,
}

/// One that writes nothing, and is forgotten when the program ends.
impl Default for Library {
    fn default() -> Self {
        Self::new([Memory::default(), Memory::default()])
    }
}

impl Library {
    pub fn new([saved, recent]: [impl Store + 'static; 2]) -> Self {
        let unstored = Memory::default();
        Self {
            stores: [Box::new(saved), Box::new(recent), Box::new(unstored)],
            kept: None,
            copies: Vec::new(),
        }
    }

    /// In the order of their names.
    pub fn saved(&self) -> Vec<Entry> {
        let mut entries = self.entries(Shelf::Saved);
        entries.sort_by_key(|entry| entry.name.to_lowercase());
        entries
    }

    /// The newest first.
    pub fn recent(&self) -> Vec<Entry> {
        let mut entries =
            [Shelf::Unstored, Shelf::Recent].map(|shelf| self.entries(shelf)).concat();
        entries.sort_by_key(|entry| (entry.shelf == Shelf::Recent, Reverse(number(&entry.name))));
        entries
    }

    /// The recent games that are worth going back to, without the one on the table.
    pub fn earlier(&self) -> Vec<Entry> {
        let mut entries = self.recent();
        entries.retain(|entry| !self.copies.contains(entry));
        entries.retain(|entry| !entry.game.as_ref().is_ok_and(is_untouched));
        entries
    }

    /// Whether the player has ever taken a shot.
    pub fn has_shots(&self) -> bool {
        let mut entries = self.recent().into_iter().chain(self.saved());
        entries.any(|entry| entry.game.is_ok_and(|game| game.shots > 0))
    }

    pub fn load(&self, name: &str) -> Result<Game, Failure> {
        self.store(Shelf::Saved).load(tidy(name)?)
    }

    /// Returns the name that the game got. A save never replaces another: a name that is taken gets
    /// a number.
    pub fn save(&mut self, name: &str, game: &Game) -> Result<String, Failure> {
        let name = tidy(name)?;
        let store = self.store_mut(Shelf::Saved);
        let namesakes = (2..=MOST_NAMESAKES).map(|count| numbered(name, count));
        for name in std::iter::once(name.to_owned()).chain(namesakes) {
            if !store.holds(&name) {
                return store.save(&name, game).map(|()| name);
            }
            if store.load(&name).is_ok_and(|old| old == *game) {
                return Ok(name);
            }
        }
        Err(format!("cannot save `{name:.60}`: too many games have that name").into())
    }

    pub fn delete(&mut self, entry: &Entry) -> Result<(), Failure> {
        self.store_mut(entry.shelf).delete(&entry.name)
    }

    /// Undoes [`Self::delete`].
    pub fn put_back(&mut self, entry: &Entry) -> Result<(), Failure> {
        let game = entry.game.clone()?;
        match entry.shelf {
            Shelf::Saved => self.save(&entry.name, &game).map(drop),
            shelf if self.store(shelf).holds(&entry.name) => self.add(shelf, &game).map(drop),
            shelf => self.store_mut(shelf).save(&entry.name, &game),
        }
    }

    /// Another game is on the table. The last one stays among the recent games.
    pub fn begin(&mut self, game: &Game) {
        let mut entries = self.recent();
        self.kept = None;
        self.copies = entries.extract_if(.., |entry| entry.game.as_ref() == Ok(game)).collect();
        let games = Vec::from_iter(entries.iter().filter_map(|entry| entry.game.clone().ok()));
        // A finished game is the only record of its race until the next has begun.
        let is_followed = |old: &Game| {
            let next = old.next(0);
            let follows = |new: &Game| (new.kind, &new.race) == (next.kind, &next.race);
            old.race_winner().is_some() || games.iter().chain([game]).any(follows)
        };
        let is_idle =
            |game: &Game| game.standing.winner.is_some() && is_followed(game) || is_untouched(game);
        entries.retain(|entry| entry.game.as_ref().is_ok_and(is_idle));
        for entry in entries.iter().skip(IDLE_GAMES) {
            self.drop_if_unchanged(entry);
        }
    }

    /// Keeps the game on the table as the newest. Its earlier state goes only once that is done, and
    /// no entry is ever written over, so two windows cannot spoil each other's games.
    pub fn keep(&mut self, game: &Game) -> Result<(), Failure> {
        if self.kept.as_ref() == Some(game) {
            return Ok(());
        }
        self.kept = Some(game.clone());
        let (entry, outcome) = match self.add(Shelf::Recent, game) {
            Ok(entry) => (entry, Ok(())),
            Err(failure) => (self.add(Shelf::Unstored, game)?, Err(failure)),
        };
        for old in std::mem::take(&mut self.copies) {
            // The inspector's Back can reach into the game before.
            if !old.game.as_ref().is_ok_and(|old| old.seed == game.seed) {
                continue;
            }
            if outcome.is_ok() || old.shelf == Shelf::Unstored {
                self.drop_if_unchanged(&old);
            } else {
                self.copies.push(old);
            }
        }
        self.copies.push(entry);
        outcome
    }

    /// Whether the game on the table will outlast the program.
    pub fn is_safe(&self) -> bool {
        self.copies.last().is_some_and(|entry| entry.shelf == Shelf::Recent)
    }

    fn add(&mut self, shelf: Shelf, game: &Game) -> Result<Entry, Failure> {
        let store = self.store_mut(shelf);
        let newest = store.names().iter().map(|name| number(name)).max().unwrap_or_default();
        let name = (u64::from(newest) + 1).to_string();
        store.save(&name, game)?;
        Ok(Entry { shelf, name, game: Ok(game.clone()) })
    }

    fn drop_if_unchanged(&mut self, entry: &Entry) {
        if self.entry(entry.shelf, entry.name.clone()) == *entry {
            // At worst, the list has one game too many.
            let _ = self.delete(entry);
        }
    }

    fn entries(&self, shelf: Shelf) -> Vec<Entry> {
        self.store(shelf).names().into_iter().map(|name| self.entry(shelf, name)).collect()
    }

    fn entry(&self, shelf: Shelf, name: String) -> Entry {
        let game = self.store(shelf).load(&name).map_err(|failure| failure.to_string());
        Entry { shelf, name, game }
    }

    fn store(&self, shelf: Shelf) -> &dyn Store {
        &*self.stores[shelf as usize]
    }

    fn store_mut(&mut self, shelf: Shelf) -> &mut dyn Store {
        &mut *self.stores[shelf as usize]
    }
}

/// Such a game is not worth keeping.
pub fn is_untouched(game: &Game) -> bool {
    let mut fresh = game.clone();
    fresh.rack(game.standing.turn);
    game.shots == 0 && game.layout == fresh.layout && game.race.wins == [0; 2]
}

fn number(name: &str) -> u32 {
    name.parse().unwrap_or_default()
}

/// File managers copy a path with quotes round it.
fn tidy(name: &str) -> Result<&str, Failure> {
    let name = name.trim();
    let unquoted = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(name);
    if unquoted.is_empty() { Err("Type a name first.".into()) } else { Ok(unquoted) }
}

fn numbered(name: &str, count: usize) -> String {
    match name.strip_suffix(".ron") {
        Some(stem) => format!("{stem} {count}.ron"),
        None => format!("{name} {count}"),
    }
}

#[derive(Default)]
pub struct Memory(BTreeMap<String, Game>);

impl Store for Memory {
    fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn holds(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn load(&self, name: &str) -> Result<Game, Failure> {
        let missing = || format!("cannot resume `{name:.60}`: no game has that name").into();
        self.0.get(name).cloned().ok_or_else(missing)
    }

    fn save(&mut self, name: &str, game: &Game) -> Result<(), Failure> {
        self.0.insert(name.to_owned(), game.clone());
        Ok(())
    }

    fn delete(&mut self, name: &str) -> Result<(), Failure> {
        self.0.remove(name);
        Ok(())
    }
}
