//! From a file or text to a checked scene.

use super::{
    PhysicsScene, SceneError, check,
    error::Source,
    format, joints,
    shapes::{self, MAX_SHAPE_BYTES},
    version,
};
use bevy::prelude::*;
use physics_toy_files::{Mistake, cause, decode, read_at_most, skim, too_large, unknown_name};
use ron::{error::SpannedError, extensions::Extensions};
use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

/// Reads scenes, and the shape files that they name. A shape file must be below the scene's own
/// folder, or be one of this reader's built-in ones.
///
/// The plugin reads with the one that is a resource, as it is when the app starts.
#[derive(Resource, Clone, Debug, Default)]
pub struct SceneReader {
    built_in: Vec<(&'static str, &'static str)>,
    panels: Option<Vec<&'static str>>,
}

impl SceneReader {
    /// Adds a shape file that any scene can name.
    pub fn with_shape(mut self, name: &'static str, text: &'static str) -> Self {
        self.built_in.push((name, text));
        self
    }

    /// Refuses a scene that asks to [show](super::Show) any panel but these.
    pub fn with_panels(mut self, names: impl IntoIterator<Item = &'static str>) -> Self {
        self.panels = Some(names.into_iter().collect());
        self
    }

    /// Reads a scene file.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<PhysicsScene, SceneError> {
        self.read_noting(path.as_ref(), |_| {})
    }

    /// Reads a scene that has no folder. `name` is for errors, and `text` may be a file's bytes.
    pub fn parse(&self, name: &str, text: impl AsRef<[u8]>) -> Result<PhysicsScene, SceneError> {
        self.finish(Draft::parse(name.to_owned(), text.as_ref())?, |_| Ok(None))
    }

    /// Calls `note` with each shape file, before it looks for any.
    pub(super) fn read_noting(
        &self,
        path: &Path,
        note: impl FnMut(PathBuf),
    ) -> Result<PhysicsScene, SceneError> {
        let name = path.display().to_string();
        let bytes = read_at_most(path, PhysicsScene::MAX_BYTES)
            .map_err(|error| SceneError::of_file(&name, cause(&error)))?;
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let mut draft = Draft::parse(name, &bytes)?;
        let named = draft.content.files();
        let names: BTreeSet<_> = named.filter_map(|file| shapes::confined(file).ok()).collect();
        let shape_files = names.iter().map(|file| folder.join(file));
        shape_files.clone().for_each(note);
        draft.source.files.push(path.to_owned());
        draft.source.files.extend(shape_files.filter(|file| file.is_file()));
        self.finish(draft, |file| read_below(folder, file).map_err(|error| cause(&error)))
    }

    /// Reads the draft's shape files, which `beside` gives if they are beside the scene.
    pub(super) fn finish(
        &self,
        Draft { mut content, source }: Draft,
        mut beside: impl FnMut(&str) -> Result<Option<Vec<u8>>, String>,
    ) -> Result<PhysicsScene, SceneError> {
        if let Some(known) = &self.panels {
            let mut asked = content.show.panels.iter().enumerate();
            if let Some((index, name)) =
                asked.find(|(_, name)| !known.iter().any(|panel| panel.eq_ignore_ascii_case(name)))
            {
                let problem = unknown_name("panel", name, known.iter().copied());
                return Err(source.error_at(&format!("show.panels[{index}]"), problem));
            }
        }
        let read = shapes::read_files(&mut content, |file| {
            let built_in = self.built_in.iter().find(|(name, _)| name.eq_ignore_ascii_case(file));
            beside(file)?.or(built_in.map(|(_, text)| text.as_bytes().to_vec())).ok_or_else(|| {
                let known = self.built_in.iter().map(|(name, _)| *name);
                format!(
                    "it is not in the scene's folder, and {}",
                    unknown_name("built-in shape", file, known)
                )
            })
        });
        read.and_then(|()| check::scene(&content))
            .and_then(|()| joints::check_together(&content))
            .map_err(|(field, problem)| source.error_at(&field, problem))?;
        warn_of_lost_letters(&source);
        Ok(PhysicsScene {
            seed: content.seed,
            content: Arc::new(content),
            source: Arc::new(source),
        })
    }
}

impl FromStr for PhysicsScene {
    type Err = SceneError;

    fn from_str(text: &str) -> Result<Self, SceneError> {
        SceneReader::default().parse("", text)
    }
}

/// A scene whose shape files have yet to be read.
pub(super) struct Draft {
    pub content: format::Scene,
    source: Source,
}

impl Draft {
    pub fn parse(name: String, bytes: &[u8]) -> Result<Self, SceneError> {
        if bytes.len() as u64 > PhysicsScene::MAX_BYTES {
            return Err(SceneError::of_file(name, too_large(PhysicsScene::MAX_BYTES)));
        }
        let source = Source { name, text: decode(bytes), files: Vec::new() };
        if source.text.trim().is_empty() {
            return Err(SceneError::of_file(source.name, "it is empty"));
        }
        // First, since a newer file is likely to have unknown fields too.
        version::check(skim::version(&source.text))
            .map_err(|problem| source.error_at("version", problem))?;
        if let Some(list) = skim::overlong_list(&source.text, check::list_limit) {
            return Err(source.error_at(list, check::too_many(list, check::list_limit(list))));
        }
        let mut content =
            ron_options().from_str(&source.text).map_err(|error| explain(error, &source))?;
        version::upgrade(&mut content);
        joints::tie_tethers(&mut content);
        check::scene(&content).map_err(|(field, problem)| source.error_at(&field, problem))?;
        Ok(Self { content, source })
    }
}

pub(super) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

fn explain(error: SpannedError, source: &Source) -> SceneError {
    let Mistake { line, field, problem } = Mistake::new(error, &source.text, "a scene");
    SceneError { file: source.name.clone(), line: Some(line), field, problem }
}

/// A letter in an old encoding does no harm in a comment, but shows in a title or a name.
fn warn_of_lost_letters(source: &Source) {
    let mut code = source.text.lines().map(|line| line.split("//").next().unwrap_or_default());
    if let Some(index) = code.position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        let problem =
            "a letter here is not in UTF-8, and shows as \u{fffd}: save the file as UTF-8";
        warn!("{}: line {}: {problem}", source.name, index + 1);
    }
}

fn read_below(folder: &Path, file: &str) -> io::Result<Option<Vec<u8>>> {
    let path = match folder.join(file).canonicalize() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        path => path?,
    };
    if !path.starts_with(folder.canonicalize()?) {
        return Err(io::Error::other("it links to somewhere outside the scene's folder"));
    }
    if !path.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    read_at_most(&path, MAX_SHAPE_BYTES).map(Some)
}
