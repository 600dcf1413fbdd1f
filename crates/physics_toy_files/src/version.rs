//! The versions of a stored format.

/// The place of a stored version in a list of a format's `count` versions, oldest first. Versions
/// are counted from 1, and data that names none has version 1.
pub fn version_index(version: Option<u64>, count: usize) -> Result<usize, String> {
    match version.unwrap_or(1) {
        0 => Err("has version 0, but versions start at 1".to_owned()),
        version if version <= count as u64 => Ok(version as usize - 1),
        version => Err(format!(
            "has version {version}, so a newer release made it. \
             This one reads up to version {count}: update it"
        )),
    }
}
