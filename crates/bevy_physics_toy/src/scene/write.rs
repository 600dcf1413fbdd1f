//! From a scene to text or a file.

use super::{
    PhysicsScene, SceneError, format,
    read::{Draft, ron_options},
};
use physics_toy_files::{cause, write_whole};
use ron::ser::PrettyConfig;
use std::path::Path;

impl PhysicsScene {
    /// The scene as a file would hold it, with shapes written out. It fails if that text would not
    /// load, as when a ball's velocity is not finite.
    pub fn to_ron(&self) -> Result<String, SceneError> {
        // Each ball and wall gets one line.
        let layout = PrettyConfig::new().depth_limit(2).new_line("\n");
        Ok(self.to_text(|content| ron_options().to_string_pretty(content, layout))? + "\n")
    }

    pub(super) fn to_text(
        &self,
        write: impl FnOnce(&format::Scene) -> ron::Result<String>,
    ) -> Result<String, SceneError> {
        let content = format::Scene {
            seed: self.seed,
            version: Some(Self::VERSION),
            ..(*self.content).clone()
        };
        let text = write(&content).map_err(|error| SceneError::of_file("", error))?;
        Draft::parse(String::new(), text.as_bytes())
            .map_err(|error| SceneError { line: None, ..error })?;
        Ok(text)
    }

    /// Writes the scene to a file, which is never left half written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SceneError> {
        let path = path.as_ref();
        let cannot = format!("cannot save {}", path.display());
        let text = self.to_ron().map_err(|error| SceneError { file: cannot.clone(), ..error })?;
        write_whole(path, |file| file.write_all(text.as_bytes()))
            .map_err(|error| SceneError::of_file(cannot, cause(&error)))
    }
}
