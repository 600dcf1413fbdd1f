//! The keys and codes in a link, as it comes out of a message.
//!
//! A code is text, packed by zlib, whose checksum finds damage, and written in URL-safe base64.

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};
use miniz_oxide::{
    deflate::compress_to_vec_zlib,
    inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit},
};

/// Words that follow a link may run on from its code. zlib knows where the code ends.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// The keys and values in an address's query, or in its fragment.
pub struct Part(Vec<(String, String)>);

impl Part {
    /// Reads `key=value&key=value`.
    pub fn new(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    /// The last part of an address that has any of these keys.
    pub fn with_any(address: &str, keys: &[&str]) -> Option<Self> {
        let parts = |text: &str| text.split(['#', '?']).map(Self::new).collect::<Vec<_>>();
        let mut all = parts(address.trim());
        // Some programs escape a link's own `#`, `&` and `=`, and so make it all one key.
        let pairs = all.iter().flat_map(|part| &part.0);
        let escaped = pairs.filter(|(key, _)| key.contains(['#', '=']));
        let unescaped: Vec<_> =
            escaped.flat_map(|(key, value)| parts(&format!("{key}={value}"))).collect();
        all.extend(unescaped);
        all.into_iter().rfind(|part| keys.iter().any(|key| part.value(key).is_some()))
    }

    /// The last value that a key is given, unless that is empty.
    pub fn value(&self, wanted: &str) -> Option<&str> {
        // A link that is copied from a page's source has `&amp;` for `&`.
        let is_wanted = |key: &str| key.trim_start_matches("amp;").eq_ignore_ascii_case(wanted);
        let pair = self.0.iter().rfind(|(key, value)| is_wanted(key) && !value.is_empty());
        pair.map(|(_, value)| value.as_str())
    }

    /// The value of `v`.
    pub fn version(&self) -> Result<Option<u64>, String> {
        let number = self.value("v").map(|text| first_word(text).parse()).transpose();
        number.map_err(|_| "it is damaged: its version is not a number".to_owned())
    }
}

/// Writes `key=value&key=value`.
pub fn write(pairs: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// The first word of a value, without the punctuation of the sentence that it is in.
pub fn first_word(text: &str) -> &str {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.trim_end_matches(|letter: char| !letter.is_alphanumeric())
}

/// Whether a code may have this letter.
pub fn is_in_code(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_".contains(letter)
}

/// From text to a code.
pub fn pack(text: &str) -> String {
    BASE64.encode(compress_to_vec_zlib(text.as_bytes(), 9))
}

/// From a code to its text, which may have at most `limit` bytes.
pub fn unpack(code: &str, limit: usize) -> Result<String, String> {
    const DAMAGED: &str = "it is damaged: part of it is missing or changed";
    // Mail breaks a long line.
    let letters = code.chars().filter(|letter| !letter.is_whitespace());
    let mut code: String = letters.take_while(|&letter| is_in_code(letter)).collect();
    // One letter alone is less than a byte.
    if code.len() % 4 == 1 {
        code.pop();
    }
    let packed = BASE64.decode(code).map_err(|_| DAMAGED)?;
    match decompress_to_vec_zlib_with_limit(&packed, limit) {
        Ok(bytes) => Ok(crate::decode(&bytes)),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            Err(format!("it unpacks to more than the limit of {limit} bytes"))
        }
        Err(_) => Err(DAMAGED.to_owned()),
    }
}
