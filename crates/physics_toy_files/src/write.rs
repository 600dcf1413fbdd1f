//! Writes a file whole or not at all.

use std::{
    io::{self, Write},
    path::Path,
};

/// Replaces a file with what `write` writes. If that fails, or the program is stopped on the way,
/// the old file is as it was. A link to the file, and the file's permissions, are kept.
#[cfg(not(target_family = "wasm"))]
pub fn write_whole<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;

    let mut path = std::path::absolute(path)?;
    // Link by link, since the last one may lead to a file that does not exist yet.
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = path.with_file_name(target);
    }
    let obstacle = match path.symlink_metadata() {
        Ok(old) if old.is_dir() => Some("it is a folder"),
        Ok(old) if !old.is_file() => Some("it is not a plain file"),
        Ok(old) if old.permissions().readonly() => Some("it is read-only"),
        _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
            Some("that is a folder's name, not a file's")
        }
        _ if !path.parent().is_some_and(Path::is_dir) => Some("there is no such folder"),
        _ => None,
    };
    if let Some(obstacle) = obstacle {
        return Err(io::Error::other(obstacle));
    }
    let mut draft = io::BufWriter::new(atomic_write_file::AtomicWriteFile::open(path)?);
    let result = write(&mut draft)?;
    draft.into_inner()?.commit()?;
    Ok(result)
}

/// Fails, since a browser has no files.
#[cfg(target_family = "wasm")]
pub fn write_whole<T>(
    _path: &Path,
    _write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    Err(io::Error::other("a browser has no files"))
}

/// Makes a folder, and any above it that is missing. On Unix, only their owner may look into those.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
