//! What a link can carry, in the part after its `#`.
//!
//! That is `v=1&scene=NAME`, or `v=3&shot=CODE`. A code is RON, packed by zlib, whose checksum finds
//! damage, and written in URL-safe base64.

use super::{FormatError, LARGEST, LINKS, SharedShot};
use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use std::fmt;

/// Words that follow a link may run on from its code. zlib knows where the code ends.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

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
        let parts = Part::all_of(address.trim());
        let has_contents = |part: &&Part| CONTENTS.iter().any(|key| part.value(key).is_some());
        if let Some(part) = parts.iter().rfind(has_contents) {
            return part.link().map(Some);
        }
        let Some((_, fragment)) = address.split_once('#') else { return Ok(None) };
        match first_word(fragment) {
            _ if fragment.trim().is_empty() => Ok(None),
            // To a browser, this too means the top of the page.
            "top" => Ok(None),
            name if name.chars().all(is_in_code) && !["", "v", "scene", "shot"].contains(&name) => {
                Ok(Some(Self::Scene(name.into())))
            }
            _ => Part::new(fragment).link().map(Some),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut pairs = form_urlencoded::Serializer::new(String::new());
        match self {
            Self::Scene(name) => pairs.append_pair("v", "1").append_pair("scene", name),
            Self::Shot(shared) => {
                let (text, version) = super::write_shot(shared).map_err(|_| fmt::Error)?;
                pairs.append_pair("v", &version.to_string());
                pairs.append_pair("shot", &BASE64.encode(compress_to_vec_zlib(text.as_bytes(), 9)))
            }
        };
        out.write_str(&pairs.finish())
    }
}

/// The keys and values in an address's query, or in its fragment.
struct Part(Vec<(String, String)>);

impl Part {
    fn new(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    /// Some programs escape a link's own `#`, `&` and `=`, and so make it all one key.
    fn all_of(address: &str) -> Vec<Self> {
        let parts = |text: &str| text.split(['#', '?']).map(Self::new).collect::<Vec<_>>();
        let mut all = parts(address);
        let pairs = all.iter().flat_map(|part| &part.0);
        let escaped = pairs.filter(|(key, _)| key.contains(['#', '=']));
        let unescaped: Vec<_> =
            escaped.flat_map(|(key, value)| parts(&format!("{key}={value}"))).collect();
        all.extend(unescaped);
        all
    }

    /// A link that is copied from a page's source has `&amp;` for `&`.
    fn value(&self, wanted: &str) -> Option<&str> {
        let is_wanted = |key: &str| key.trim_start_matches("amp;").eq_ignore_ascii_case(wanted);
        let pair = self.0.iter().rfind(|(key, value)| is_wanted(key) && !value.is_empty());
        pair.map(|(_, value)| value.as_str())
    }

    fn link(&self) -> Result<Link, FormatError> {
        let number = self.value("v").map(|text| first_word(text).parse()).transpose();
        let number = number.map_err(|_| FormatError::damaged("its version is not a number"))?;
        let read = super::reader(&LINKS, number)?;
        if let Some(code) = self.value("shot") {
            let mut shared = read(&unpack(code)?)?;
            shared.game.fit_to_table();
            return Ok(Link::Shot(Box::new(shared)));
        }
        match self.value("scene").map(first_word) {
            Some(name) if !name.is_empty() => Ok(Link::Scene(name.into())),
            _ => Err(FormatError(
                "it names no scene and no shot, so part of it is missing or changed. \
                 A link to a scene ends like #scene=galton"
                    .into(),
            )),
        }
    }
}

/// Without the punctuation of the sentence that it is in.
fn first_word(text: &str) -> &str {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.trim_end_matches(|letter: char| !letter.is_alphanumeric())
}

fn is_in_code(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_".contains(letter)
}

fn unpack(code: &str) -> Result<String, FormatError> {
    // Mail breaks a long line.
    let letters = code.chars().filter(|letter| !letter.is_whitespace());
    let mut code: String = letters.take_while(|&letter| is_in_code(letter)).collect();
    // One letter alone is less than a byte.
    if code.len() % 4 == 1 {
        code.pop();
    }
    let packed = BASE64.decode(code).ok();
    let bytes = packed.and_then(|bytes| decompress_to_vec_zlib_with_limit(&bytes, LARGEST).ok());
    let bytes = bytes.ok_or_else(|| FormatError::damaged("part of it is missing or changed"))?;
    Ok(physics_toy_files::decode(&bytes))
}
