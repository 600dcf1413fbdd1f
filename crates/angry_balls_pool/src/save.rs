//! A game in a file.

use crate::{Game, stored::LARGEST};
use std::{
    error::Error,
    fs::{self, File},
    io::{Read, Write},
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

type Outcome<T> = Result<T, Box<dyn Error>>;

impl Game {
    /// Writes the game, and never leaves a file half written. It replaces only a sound saved game.
    pub fn save(&self, path: &Path) -> Result<(), SaveError> {
        self.write(path).map_err(|problem| SaveError {
            action: "save to",
            path: path.into(),
            problem: problem.to_string(),
        })
    }

    /// Reads a saved game.
    pub fn load(path: &Path) -> Result<Self, SaveError> {
        Self::read(path).map_err(|problem| SaveError {
            action: "resume",
            path: path.into(),
            problem: problem.to_string(),
        })
    }

    fn write(&self, path: &Path) -> Outcome<()> {
        let text = self.to_ron()?;
        if path.exists() {
            Self::read(path).map_err(|problem| {
                format!("{problem}. It is left as it is; choose another name")
            })?;
        }
        // Through a link, so that the link survives.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().ok_or("it is not a file's name")?;
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    }

    fn read(path: &Path) -> Outcome<Self> {
        let about = fs::metadata(path)?;
        if !about.is_file() || about.len() > LARGEST as u64 {
            return Err("it is not a saved game".into());
        }
        let mut text = String::new();
        File::open(path)?.take(LARGEST as u64).read_to_string(&mut text)?;
        Ok(Self::from_ron(&text)?)
    }
}
