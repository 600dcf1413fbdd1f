//! On a desktop, a shelf is a folder, and what is exported goes into another.

use crate::scene::PhysicsScene;
use physics_toy_files::{cause, decode, read_at_most, write_whole};
use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}

/// The place of a program that has named none.
pub fn own_place() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    Path::new("bevy_physics_toy").join(program.file_stem().unwrap_or_default())
}

/// A desktop has none of its own.
pub fn site() -> Option<String> {
    None
}

fn folder(place: &Path) -> PathBuf {
    dirs::data_dir().unwrap_or_default().join(place)
}

pub fn describe(place: &Path) -> String {
    folder(place).display().to_string()
}

pub fn keys(place: &Path) -> Vec<String> {
    let files = fs::read_dir(folder(place)).into_iter().flatten().flatten();
    files.filter_map(|file| file.file_name().into_string().ok()).collect()
}

pub fn read(place: &Path, key: &str) -> Result<Option<String>, String> {
    match read_at_most(&folder(place).join(key), PhysicsScene::MAX_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(decode(&bytes.map_err(|error| cause(&error))?))),
    }
}

pub fn write(place: &Path, key: &str, text: &str) -> Result<(), String> {
    let folder = folder(place);
    let written = fs::create_dir_all(&folder)
        .and_then(|()| write_whole(&folder.join(key), |file| file.write_all(text.as_bytes())));
    written.map_err(|error| cause(&error))
}

pub fn remove(place: &Path, key: &str) -> Result<(), String> {
    fs::remove_file(folder(place).join(key)).map_err(|error| cause(&error))
}

/// Writes a new file, as a browser would, and says where.
pub fn download(
    folder: Option<&Path>,
    stem: &str,
    extension: &str,
    bytes: &[u8],
) -> Result<String, String> {
    let usual = || dirs::download_dir().or_else(dirs::home_dir).unwrap_or_default();
    let folder = folder.map_or_else(usual, Path::to_owned);
    let numbers = [String::new()].into_iter().chain((2..).map(|number| format!(" ({number})")));
    let mut paths = numbers.map(|number| folder.join(format!("{stem}{number}.{extension}")));
    let path = paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    match write_whole(&path, |file| file.write_all(bytes)) {
        Ok(()) => Ok(format!("Saved {}", path.display())),
        Err(error) => Err(format!("Cannot save {}: {}", path.display(), cause(&error))),
    }
}
