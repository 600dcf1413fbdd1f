//! Paths as people type and paste them.

use std::path::{Path, PathBuf};

/// The path that is meant by what was typed in a text field. File managers copy a path with quotes
/// round it, and `~` is the home folder.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let unquoted = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
    expand_home(Path::new(unquoted('"').or(unquoted('\'')).unwrap_or(text)))
}

/// Replaces a leading `~` with the home folder.
pub fn expand_home(path: &Path) -> PathBuf {
    #[cfg(not(target_family = "wasm"))]
    if let Some(text) = path.to_str() {
        return shellexpand::tilde(text).into_owned().into();
    }
    path.to_owned()
}
