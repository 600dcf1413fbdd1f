//! A game in a file.

use super::LARGEST;
use crate::rules::Game;
use physics_toy_files::{cause, decode, read_at_most, write_whole};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Why a game could not be saved or resumed. The file is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot {action} {}: {problem}", path.display())]
pub struct SaveError {
    action: &'static str,
    path: PathBuf,
    problem: String,
}

impl Game {
    /// Writes the game, and never leaves a file half written. It replaces only a sound saved game.
    pub fn save(&self, path: &Path) -> Result<(), SaveError> {
        let error = |problem| SaveError { action: "save to", path: path.into(), problem };
        self.write(path).map_err(error)
    }

    /// Reads a saved game.
    pub fn load(path: &Path) -> Result<Self, SaveError> {
        let error = |problem| SaveError { action: "resume", path: path.into(), problem };
        Self::read(path).map_err(error)
    }

    fn write(&self, path: &Path) -> Result<(), String> {
        let text = self.to_ron().map_err(|error| error.to_string())?;
        if path.exists() {
            Self::read(path).map_err(|problem| {
                format!("{problem}. It is left as it is; choose another name")
            })?;
        }
        let folder = path.parent().ok_or("it is not a file's name")?;
        fs::create_dir_all(folder)
            .and_then(|()| write_whole(path, |file| file.write_all(text.as_bytes())))
            .map_err(|error| cause(&error))
    }

    fn read(path: &Path) -> Result<Self, String> {
        // To open a pipe would wait for ever.
        let about = fs::metadata(path).map_err(|error| cause(&error))?;
        if !about.is_file() || about.len() > LARGEST as u64 {
            return Err("it is not a saved game".into());
        }
        let bytes = read_at_most(path, LARGEST as u64).map_err(|error| cause(&error))?;
        Self::from_ron(&decode(&bytes)).map_err(|error| error.to_string())
    }
}
