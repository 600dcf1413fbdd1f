//! From a file to text.

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
    path::Path,
};

/// The likely cause when text that has a zero byte cannot be parsed.
pub const NOT_TEXT: &str =
    "it is not text, or not in an encoding that can be read: save it as UTF-8";

/// A file's bytes, unless there are more than `limit`.
pub fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the read is limited too.
    if file.metadata()?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
    {
        return Err(io::Error::other(too_large(limit)));
    }
    Ok(bytes)
}

/// Says that a file has more than `limit` bytes.
pub fn too_large(limit: u64) -> String {
    match limit >> 20 {
        0 => format!("it is larger than the limit of {} KiB", limit >> 10),
        mebibytes => format!("it is larger than the limit of {mebibytes} MiB"),
    }
}

/// Text in which every line ends with `\n`, the last one too.
///
/// The bytes are UTF-8, or UTF-16 after a byte order mark. Any other byte becomes U+FFFD, so a
/// file in an older encoding loses only its accented letters.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// Why a file could not be read or written, without the system's number for it.
pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        ErrorKind::PermissionDenied => "you do not have permission".to_owned(),
        ErrorKind::IsADirectory => "it is a folder".to_owned(),
        ErrorKind::NotADirectory => "a file is named where a folder should be".to_owned(),
        ErrorKind::StorageFull => "the disk is full".to_owned(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_owned(),
    }
}
