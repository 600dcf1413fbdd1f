//! What is wrong with a scene, and where.

use physics_toy_files::skim;
use std::{fmt, path::PathBuf};

/// Why a scene could not be read, spawned or saved. Its text gives the file, the line and the field,
/// as far as they are known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneError {
    /// It is empty for a scene that came from no file.
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    /// Such as `balls[2].radius`, or empty.
    pub field: String,
    /// What is wrong there.
    pub problem: String,
}

impl SceneError {
    pub(crate) fn of_file(file: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self {
            file: file.to_string(),
            line: None,
            field: String::new(),
            problem: problem.to_string(),
        }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}")).unwrap_or_default();
        for place in [&self.file, &line, &self.field].into_iter().filter(|place| !place.is_empty())
        {
            write!(out, "{}: ", shortened(place))?;
        }
        out.write_str(&shortened(&self.problem))
    }
}

/// Any part of an error may quote the file at any length. Its two ends say the most.
fn shortened(text: &str) -> String {
    const END: usize = 300;
    if text.len() <= 2 * END {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(END);
    let tail = text.ceil_char_boundary(text.len() - END);
    format!("{}…{}", &text[..head], &text[tail..])
}

impl std::error::Error for SceneError {}

/// A field, and what is wrong with it.
pub(super) type Fault = (String, String);

/// The text that a scene was read from.
#[derive(Debug, Default)]
pub(super) struct Source {
    pub name: String,
    pub text: String,
    /// Its own file and its shape files, if they are on disk.
    pub files: Vec<PathBuf>,
}

impl Source {
    pub fn error_at(&self, field: &str, problem: String) -> SceneError {
        let line =
            skim::offset_of(&self.text, field).map(|offset| skim::line_at(&self.text, offset));
        SceneError { file: self.name.clone(), line, field: field.to_owned(), problem }
    }
}
