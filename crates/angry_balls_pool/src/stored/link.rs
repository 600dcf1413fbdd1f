//! What a link can carry, in the part after its `#`.
//!
//! That is `v=1&scene=NAME`, or `v=3&shot=CODE`, where the code is packed RON.

use super::{FormatError, LARGEST, LINKS, SharedShot};
use physics_toy_files::link::{self, Part, first_word, is_in_code};
use std::fmt;

/// The keys that say what a link opens.
const CONTENTS: [&str; 2] = ["shot", "scene"];

/// What a link opens. `Display` writes the part after the `#`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Link {
    /// A built-in scene or kind of game, by name.
    Scene(String),
    /// A game, and the shot to play in it.
    Shot(Box<SharedShot>),
}

impl Link {
    /// The most bytes in a link. A shot takes under 2,000.
    pub const MAX_BYTES: usize = 4096;

    /// Reads a whole address, or the part after its `#` or `?`, as it comes out of a message: with
    /// punctuation after it, escaped, or with other sites' keys. `#NAME` is short for a scene.
    ///
    /// It gives nothing for the plain address of a page. Anything else after a `#` is a link, or
    /// an error that says why not.
    pub fn parse(address: &str) -> Result<Option<Self>, FormatError> {
        if address.len() > Self::MAX_BYTES {
            let most = Self::MAX_BYTES;
            return Err(FormatError(format!("it is longer than the limit of {most} bytes")));
        }
        if let Some(part) = Part::with_any(address, &CONTENTS) {
            return Self::of(&part).map(Some);
        }
        let Some((_, fragment)) = address.split_once('#') else { return Ok(None) };
        match first_word(fragment) {
            _ if fragment.trim().is_empty() => Ok(None),
            // To a browser, this too means the top of the page.
            "top" => Ok(None),
            name if name.chars().all(is_in_code) && !["", "v", "scene", "shot"].contains(&name) => {
                Ok(Some(Self::Scene(name.into())))
            }
            _ => Self::of(&Part::new(fragment)).map(Some),
        }
    }

    fn of(part: &Part) -> Result<Self, FormatError> {
        let read = super::reader(&LINKS, part.version().map_err(FormatError)?)?;
        if let Some(code) = part.value("shot") {
            let mut shared = read(&link::unpack(code, LARGEST).map_err(FormatError)?)?;
            shared.game.fit_to_table();
            return Ok(Self::Shot(Box::new(shared)));
        }
        match part.value("scene").map(first_word) {
            Some(name) if !name.is_empty() => Ok(Self::Scene(name.into())),
            _ => Err(FormatError(
                "it names no scene and no shot, so part of it is missing or changed. \
                 A link to a scene ends like #scene=galton"
                    .into(),
            )),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::Scene(name) => link::write(&[("v", "1"), ("scene", name)]),
            Self::Shot(shared) => {
                let (text, version) = super::write_shot(shared).map_err(|_| fmt::Error)?;
                link::write(&[("v", &version.to_string()), ("shot", &link::pack(&text))])
            }
        })
    }
}
