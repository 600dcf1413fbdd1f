//! From a scene to text or a file.

use super::{
    PhysicsScene, SceneError, format,
    read::{Draft, ron_options},
};
use ron::ser::PrettyConfig;
use std::{
    fs,
    io::{self, Write},
    path::Path,
};

impl PhysicsScene {
    /// The scene as a file would hold it, with shapes written out. It fails if that text would not
    /// load, as when a ball's velocity is not finite.
    pub fn to_ron(&self) -> Result<String, SceneError> {
        let content = format::Scene {
            seed: self.seed,
            version: Some(Self::VERSION),
            ..(*self.content).clone()
        };
        // Each ball and wall gets one line.
        let layout = PrettyConfig::new().depth_limit(2).new_line("\n");
        let text = ron_options()
            .to_string_pretty(&content, layout)
            .map_err(|error| SceneError::of_file("", error))?;
        Draft::parse(String::new(), text.as_bytes().to_vec())
            .map_err(|error| SceneError { line: None, ..error })?;
        Ok(text + "\n")
    }

    /// Writes the scene to a file, which is never left half written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SceneError> {
        let path = path.as_ref();
        let cannot = format!("cannot save {}", path.display());
        let text = self.to_ron().map_err(|error| SceneError { file: cannot.clone(), ..error })?;
        replace_file(path, &text).map_err(|error| SceneError::of_file(cannot, error))
    }
}

fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    // Through a link, so that the link survives.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| io::Error::other("there is no such folder"))?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only, or not a plain file"));
    }
    // Made as any file is, since a temporary one would be private.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}
