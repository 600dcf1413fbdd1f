//! From a file or text to a checked scene.

use super::{
    PhysicsScene, SceneError, check,
    error::Source,
    format,
    shapes::{self, MAX_SHAPE_BYTES},
    skim,
};
use crate::unknown_name;
use bevy::prelude::*;
use ron::{error::SpannedError, extensions::Extensions};
use std::{
    fs::File,
    io::{self, Read},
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

    /// Reads a scene that has no folder. `name` is for errors.
    pub fn parse(&self, name: &str, text: &str) -> Result<PhysicsScene, SceneError> {
        self.finish(Draft::parse(name.to_owned(), text.into())?, |_| Ok(None))
    }

    /// Calls `note` with each shape file that it looks for.
    pub(super) fn read_noting(
        &self,
        path: &Path,
        mut note: impl FnMut(PathBuf),
    ) -> Result<PhysicsScene, SceneError> {
        let name = path.display().to_string();
        let bytes = read_at_most(path, PhysicsScene::MAX_BYTES)
            .map_err(|error| SceneError::of_file(&name, error))?;
        let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        self.finish(Draft::parse(name, bytes)?, |file| {
            note(folder.join(file));
            read_below(folder, file).map_err(|error| error.to_string())
        })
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
                asked.find(|(_, name)| !known.iter().any(|it| it.eq_ignore_ascii_case(name)))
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
            .map_err(|(field, problem)| source.error_at(&field, problem))?;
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
    pub fn parse(name: String, bytes: Vec<u8>) -> Result<Self, SceneError> {
        if bytes.len() as u64 > PhysicsScene::MAX_BYTES {
            return Err(SceneError::of_file(name, too_large(PhysicsScene::MAX_BYTES)));
        }
        let text = decode(bytes).map_err(|problem| SceneError::of_file(&name, problem))?;
        let source = Source { name, text };
        if source.text.trim().is_empty() {
            return Err(SceneError::of_file(source.name, "it is empty"));
        }
        // First, since a newer file is likely to have unknown fields too.
        if let Some(version) =
            skim::version(&source.text).filter(|&it| it != PhysicsScene::VERSION.into())
        {
            let problem = format!(
                "the scene has version {version}, but this release reads version {}",
                PhysicsScene::VERSION
            );
            return Err(source.error_at("version", problem));
        }
        if let Some(list) = skim::overlong_list(&source.text, check::list_limit) {
            return Err(source.error_at(list, check::too_many(list, check::list_limit(list))));
        }
        let content =
            ron_options().from_str(&source.text).map_err(|error| explain(error, &source))?;
        check::scene(&content).map_err(|(field, problem)| source.error_at(&field, problem))?;
        Ok(Self { content, source })
    }
}

pub(super) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// UTF-8 text, without its byte order mark, and with its last line ended.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, &'static str> {
    let mut text = String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text.push('\n');
    Ok(text)
}

fn explain(error: SpannedError, source: &Source) -> SceneError {
    use ron::Error::*;
    let (text, end) = (&source.text, error.span.end);
    let line_start: usize = text.split_inclusive('\n').take(end.line - 1).map(str::len).sum();
    let offset = line_start
        + text[line_start..].chars().take(end.col - 1).map(char::len_utf8).sum::<usize>();
    let mut field = skim::field_at(text, offset);
    let mut line = end.line;
    let problem = match error.code {
        NoSuchStructField { expected, found, .. } => {
            unknown_name("field", &found, expected.iter().copied())
        }
        NoSuchEnumVariant { expected, found, .. } => {
            unknown_name("choice", &found, expected.iter().copied())
        }
        MissingStructField { field: missing, .. } => {
            field = skim::holder_at(text, offset);
            line = skim::offset_of(text, &field).map_or(line, |start| skim::line_at(text, start));
            format!("the field `{missing}` is missing")
        }
        ExpectedNamedStructLike("Vec2" | "DVec2") => {
            "a point or a vector is written (x, y)".to_owned()
        }
        ExpectedNamedStructLike("DVec3") => "a spin is written (x, y, z)".to_owned(),
        ExpectedNamedStructLike("Scene")
        | ExpectedDifferentStructName { expected: "Scene", .. } => {
            "this is not a scene, which starts with `(`".to_owned()
        }
        ExpectedFloat => "a number is needed here".to_owned(),
        ExpectedIdentifier if text[offset..].starts_with('"') => {
            "a choice is written without quotes".to_owned()
        }
        ExpectedIdentifier if text[offset..].starts_with('#') => {
            "a comment starts with //".to_owned()
        }
        ExpectedString => "text is needed here, in straight double quotes".to_owned(),
        ExpectedComma => {
            "a comma is missing here, or a value has a unit or other text after it".to_owned()
        }
        Eof => "the file ends too soon: a `)` or a `]` is missing".to_owned(),
        code => format!("{:.200}", code.to_string()),
    };
    SceneError { file: source.name.clone(), line: Some(line), field, problem }
}

pub(super) fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20))
}

fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the read is limited too.
    if file.metadata()?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
    {
        return Err(too_large(limit));
    }
    Ok(bytes)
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
