//! Opens a scene from anywhere on disk, and again whenever it changes.

use super::{PhysicsScene, SceneError, SceneOpened, SceneReader};
use bevy::{
    platform::time::Instant,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

/// How often files are checked for changes.
const POLL: Duration = Duration::from_millis(250);

/// Reads scene files in the background and [opens](PhysicsScene::open) them. It does so again when
/// one changes, or a shape file that it names does. A wrong file leaves the old scene running.
///
/// Once a scene is opened in any other way, no file is watched.
#[derive(Resource, Default)]
pub struct SceneFile {
    /// The running scene's files, and those of one that was asked for but is wrong.
    running: Option<Watch>,
    wrong: Option<Watch>,
    asked: Option<PathBuf>,
    reading: Option<Task<(Watch, Result<PhysicsScene, SceneError>)>>,
    /// Whether that reading is of a file that changed, and so was not asked for.
    is_reloading: bool,
    /// What last happened, for the program to show and then take away.
    pub notice: Option<Notice>,
}

/// What became of opening or saving a scene.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// This file is now running.
    Opened(PathBuf),
    /// This file has been written.
    Saved(PathBuf),
    /// Nothing has changed.
    Failed(SceneError),
}

impl std::fmt::Display for Notice {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Opened(path) => write!(out, "Opened {}", path.display()),
            Self::Saved(path) => write!(out, "Saved {}", path.display()),
            Self::Failed(error) => error.fmt(out),
        }
    }
}

impl SceneFile {
    /// Starts to read a file, in place of any that is still being read.
    pub fn open(&mut self, path: impl Into<PathBuf>) {
        self.asked = Some(path.into());
        self.is_reloading = false;
    }

    /// Reads and opens a file at once, and then watches it.
    pub fn open_now(world: &mut World, path: impl Into<PathBuf>) -> Result<(), SceneError> {
        let reader = world.get_resource_or_init::<SceneReader>().clone();
        let (watch, scene) = Watch::read(path.into(), &reader);
        scene?.open(world)?;
        world.insert_resource(Self { running: Some(watch), ..default() });
        Ok(())
    }

    /// Stops reading and watching, and takes the notice away.
    pub fn close(&mut self) {
        *self = default();
    }

    /// The file that the running scene came from.
    pub fn path(&self) -> Option<&Path> {
        self.running.as_ref().map(|watch| watch.path.as_path())
    }

    /// Whether a file has been asked for, and is not yet open or refused.
    pub fn is_reading(&self) -> bool {
        self.asked.is_some() || self.reading.is_some()
    }

    /// Saves the world as it is now, and leaves a notice.
    pub fn save(world: &mut World, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let saved = PhysicsScene::capture(world).save(path);
        world.get_resource_or_init::<Self>().notice =
            Some(saved.map_or_else(Notice::Failed, |()| Notice::Saved(path.into())));
    }
}

/// A file's time and length, if it is a plain file.
type Stamp = Option<(Option<SystemTime>, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata()
        .ok()
        .filter(|about| about.is_file())
        .map(|about| (about.modified().ok(), about.len()))
}

struct Watch {
    path: PathBuf,
    /// Taken before each file was read, so that no change is missed.
    stamps: Vec<(PathBuf, Stamp)>,
}

impl Watch {
    fn read(path: PathBuf, reader: &SceneReader) -> (Self, Result<PhysicsScene, SceneError>) {
        let mut stamps = vec![(path.clone(), stamp(&path))];
        let scene = reader.read_noting(&path, |file| stamps.push((file.clone(), stamp(&file))));
        (Self { path, stamps }, scene)
    }

    fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(path, old)| stamp(path) != *old)
    }
}

pub(super) fn plugin(app: &mut App) {
    let is_in_use =
        |file: Res<SceneFile>| file.is_reading() || file.running.is_some() || file.wrong.is_some();
    app.init_resource::<SceneFile>()
        .add_observer(stop_watching)
        .add_systems(PreUpdate, (start_reading, finish_reading).chain().run_if(is_in_use));
}

/// If the new scene is from a file, the watch on that begins afterwards.
fn stop_watching(opened: On<SceneOpened>, mut file: ResMut<SceneFile>) {
    if opened.restarted {
        return;
    }
    file.running = None;
    file.wrong = None;
    if file.is_reloading {
        file.reading = None;
    }
}

fn start_reading(
    mut file: ResMut<SceneFile>,
    reader: Res<SceneReader>,
    mut polled: Local<Option<Instant>>,
) {
    if !file.is_reading() && polled.is_none_or(|polled| polled.elapsed() > POLL) {
        *polled = Some(Instant::now());
        let changed =
            [&file.wrong, &file.running].into_iter().flatten().find(|watch| watch.has_changed());
        file.asked = changed.map(|watch| watch.path.clone());
        file.is_reloading = true;
    }
    if let Some(path) = file.asked.take() {
        let reader = reader.clone();
        file.reading =
            Some(IoTaskPool::get_or_init(default).spawn(async move { Watch::read(path, &reader) }));
    }
}

fn finish_reading(world: &mut World) {
    let mut file = world.resource_mut::<SceneFile>();
    let Some((watch, scene)) = file.reading.as_mut().and_then(check_ready) else { return };
    file.reading = None;
    let opened = scene.and_then(|scene| scene.open(world));

    let mut file = world.resource_mut::<SceneFile>();
    file.notice =
        Some(opened.clone().map_or_else(Notice::Failed, |()| Notice::Opened(watch.path.clone())));
    if opened.is_ok() || file.path() == Some(&watch.path) {
        file.running = Some(watch);
        file.wrong = None;
    } else {
        file.wrong = Some(watch);
    }
}
