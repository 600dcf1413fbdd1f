//! Saved games and progress, in files.

use crate::{
    common::Failure,
    platform::{Note, Store},
};
use angry_balls_pool::Game;
use bevy_physics_toy::inspector::Shelf;
use physics_toy_files::{cause, decode, make_private_folder, read_at_most, write_whole};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

const EXTENSION: &str = ".ron";

/// Some system refuses each of these in a file's name.
const RESERVED: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

const MAX_NOTE_BYTES: u64 = 1 << 20;

fn data_folder() -> PathBuf {
    dirs::data_dir().unwrap_or_default().join("angry-balls")
}

/// Slingshot's. It has a folder of its own, or it would be taken for a saved game.
pub fn progress() -> impl Note {
    data_folder().join("slingshot").join("progress.ron")
}

pub fn drill_scores() -> impl Note {
    data_folder().join("drills").join("scores.ron")
}

pub fn friends() -> impl Note {
    Private(data_folder().join("friends").join("tables.ron"))
}

/// A file of secrets, in a folder that only its owner may look into.
struct Private(PathBuf);

impl Note for Private {
    fn read(&self) -> Result<Option<String>, Failure> {
        Note::read(&self.0)
    }

    fn write(&mut self, text: &str) -> Result<(), Failure> {
        self.0.parent().map_or(Ok(()), make_private_folder).map_err(|error| cause(&error))?;
        self.0.write(text)
    }

    fn place(&self) -> String {
        self.0.place()
    }
}

/// The lab's.
pub fn shelf() -> Shelf {
    Shelf::new(data_folder().join("lab"))
}

impl Note for PathBuf {
    fn read(&self) -> Result<Option<String>, Failure> {
        match read_at_most(self, MAX_NOTE_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => Ok(Some(decode(&bytes.map_err(|error| cause(&error))?))),
        }
    }

    fn write(&mut self, text: &str) -> Result<(), Failure> {
        let folder = self.parent().map_or(Ok(()), fs::create_dir_all);
        let written =
            folder.and_then(|()| write_whole(self, |file| file.write_all(text.as_bytes())));
        Ok(written.map_err(|error| cause(&error))?)
    }

    fn place(&self) -> String {
        self.display().to_string()
    }
}

/// The player's saved games and recent games, in the data folder.
pub fn stores() -> [impl Store; 2] {
    stores_in(&data_folder())
}

pub fn stores_in(folder: &Path) -> [impl Store + use<>; 2] {
    [Folder(folder.into()), Folder(folder.join("recent"))]
}

/// A name stands for a file in the folder, and a path for any file.
struct Folder(PathBuf);

impl Folder {
    fn path(&self, name: &str) -> PathBuf {
        let inside = self.0.join(format!("{name}{EXTENSION}"));
        if is_path(name) && !self.names().iter().any(|known| known == name) {
            physics_toy_files::expand_home(name.as_ref())
        } else {
            inside
        }
    }
}

fn is_path(name: &str) -> bool {
    let starts = ["~/", "./", "../"];
    name.ends_with(EXTENSION)
        || Path::new(name).has_root()
        || starts.iter().any(|start| name.replace('\\', "/").starts_with(start))
}

impl Store for Folder {
    fn names(&self) -> Vec<String> {
        let files = fs::read_dir(&self.0).into_iter().flatten().flatten();
        files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(EXTENSION)?.to_owned()))
            .collect()
    }

    fn holds(&self, name: &str) -> bool {
        self.path(name).is_file()
    }

    fn load(&self, name: &str) -> Result<Game, Failure> {
        Ok(Game::load(&self.path(name))?)
    }

    fn save(&mut self, name: &str, game: &Game) -> Result<(), Failure> {
        if let Some(sign) = name.matches(RESERVED).next().filter(|_| !is_path(name)) {
            let advice = format!("a name cannot hold `{sign}`, and a path must end in {EXTENSION}");
            return Err(format!("cannot save `{name:.60}`: {advice}").into());
        }
        Ok(game.save(&self.path(name))?)
    }

    fn delete(&mut self, name: &str) -> Result<(), Failure> {
        let path = self.0.join(format!("{name}{EXTENSION}"));
        fs::remove_file(&path)
            .map_err(|error| format!("cannot delete {}: {error}", path.display()).into())
    }
}
