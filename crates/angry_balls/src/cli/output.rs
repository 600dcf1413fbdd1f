//! Where an option such as `--csv` writes to.

use crate::common::Failure;
use physics_toy_files::{cause, write_whole};
use same_file::{Handle, is_same_file};
use std::{
    fs::File,
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

pub enum Output {
    Standard,
    /// A pipe or a device, which has nothing to keep and cannot be replaced.
    Stream(PathBuf),
    /// It is written whole, or left as it was.
    File(PathBuf),
}

impl Output {
    /// `-` is standard output. `inputs` are the scene's own file and then its shape files: it fails
    /// for any name or link that leads to one of them.
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self, Failure> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::Standard);
        }
        let Ok(old) = path.metadata() else { return Ok(Self::File(path.into())) };
        if !old.is_file() && !old.is_dir() {
            return Ok(Self::Stream(path.into()));
        }
        // To compare two files opens them, and to open a pipe may wait for ever.
        let is_it = |input: &PathBuf| input.is_file() && is_same_file(input, path).unwrap_or(false);
        match inputs.iter().position(is_it) {
            Some(0) => Err(failure(path, "it is the scene's own file")),
            Some(_) => Err(failure(path, "it is one of the scene's shape files")),
            None if is_standard_output(path) => Ok(Self::Standard),
            None => Ok(Self::File(path.into())),
        }
    }

    /// Gives what `contents` gives, or nothing if the reader stopped early, as `head` does.
    pub fn write<T>(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<Option<T>, Failure> {
        let (path, written) = match self {
            Self::Standard => (Path::new("the output"), stream(io::stdout(), contents)),
            Self::Stream(path) => {
                let opened = File::options().write(true).open(path);
                (path.as_path(), opened.and_then(|file| stream(file, contents)))
            }
            Self::File(path) => (path.as_path(), write_whole(path, contents)),
        };
        match written {
            Ok(result) => Ok(Some(result)),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(None),
            Err(error) => Err(failure(path, &cause(&error))),
        }
    }
}

/// Whether the shell has sent standard output to this file, which must then not be replaced.
fn is_standard_output(path: &Path) -> bool {
    Handle::stdout().is_ok_and(|output| Handle::from_path(path).is_ok_and(|file| file == output))
}

fn stream<T>(
    sink: impl Write,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let mut sink = BufWriter::new(sink);
    let result = contents(&mut sink)?;
    sink.flush()?;
    Ok(result)
}

fn failure(path: &Path, problem: &str) -> Failure {
    format!("cannot write {}: {problem}", path.display()).into()
}
