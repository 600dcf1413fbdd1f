//! From a file or text to a checked scene.

use super::{PhysicsScene, check, format};
use ron::extensions::Extensions;
use serde::Deserialize;
use std::{fs::File, io::Read, path::Path, str::FromStr};

const MAX_MEBIBYTES: u64 = 256;

/// Why a scene could not be read. The caller knows the file's name, and should add it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The file could not be read, or is not UTF-8 text.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is over the size limit.
    #[error("a scene file can be at most {MAX_MEBIBYTES} MiB")]
    TooLarge,
    /// The text is not RON, or has a field that is unknown, missing or of the wrong type.
    #[error("line {line}, column {column}: {problem}")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// Counted from 1.
        column: usize,
        /// What is wrong there.
        problem: String,
    },
    /// The scene is in a version of the format that this release does not know.
    #[error("the scene has version {0}, but this release reads version {known}", known = PhysicsScene::VERSION)]
    Version(u32),
    /// A value is out of range.
    #[error("{field} {problem}")]
    Value {
        /// Such as `balls[2].radius`.
        field: String,
        /// What is wrong with it.
        problem: String,
    },
}

impl PhysicsScene {
    /// Reads and checks a scene file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let limit = MAX_MEBIBYTES << 20;
        let mut bytes = Vec::new();
        if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(SceneError::TooLarge);
        }
        let not_text = |_| std::io::Error::other("a scene file must be UTF-8 text");
        String::from_utf8(bytes).map_err(not_text)?.parse()
    }
}

impl FromStr for PhysicsScene {
    type Err = SceneError;

    fn from_str(text: &str) -> Result<Self, SceneError> {
        #[derive(Deserialize)]
        #[serde(rename = "Scene")]
        struct Header {
            version: u32,
        }

        let text = text.trim_start_matches('\u{feff}');
        let ron = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let parsed = ron.from_str::<format::Scene>(text);
        // A newer file is likely to have unknown fields, but its version is the real cause.
        let version = match &parsed {
            Ok(scene) => scene.version,
            Err(_) => ron.from_str::<Header>(text).map_or(Self::VERSION, |header| header.version),
        };
        if version != Self::VERSION {
            return Err(SceneError::Version(version));
        }
        let scene = parsed.map_err(|error| SceneError::Syntax {
            line: error.span.end.line,
            column: error.span.end.col,
            problem: match error.code {
                ron::Error::ExpectedStructLike => {
                    "Expected `(`: a point or a vector is written (x, y)".to_owned()
                }
                code => code.to_string(),
            },
        })?;
        check::scene(&scene)?;
        Ok(Self(scene))
    }
}
