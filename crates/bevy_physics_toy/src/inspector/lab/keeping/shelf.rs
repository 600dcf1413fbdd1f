//! The place where experiments are kept.

use super::{draft, platform};
use crate::{
    inspector::lab::Lab,
    scene::{SceneError, SceneReader},
};
use bevy::prelude::*;
use std::path::{Path, PathBuf};

const EXTENSION: &str = ".ron";

/// The keys of the experiment that was last worked on, and of the site that a desktop's links lead to.
const LATEST: &str = "latest";
const SITE: &str = "site";

/// Where the [`Lab`] keeps every experiment that has been edited, as a scene, a moment after each edit.
/// Each has a number for an id.
///
/// An app with a window gets one that is named after its program, unless it inserts its own. With
/// none, nothing is kept.
#[derive(Resource, Clone, Debug)]
pub struct Shelf {
    place: PathBuf,
    exports: Option<PathBuf>,
}

impl Default for Shelf {
    fn default() -> Self {
        Self::new(platform::own_place())
    }
}

impl Shelf {
    /// One in this folder, which is relative to the user's data folder. In a browser it is a name in the storage.
    pub fn new(place: impl Into<PathBuf>) -> Self {
        Self { place: place.into(), exports: None }
    }

    /// Has a desktop export into this folder, and not into the user's downloads.
    pub fn with_exports(self, folder: impl Into<PathBuf>) -> Self {
        Self { exports: Some(folder.into()), ..self }
    }

    /// Each experiment's id and title, with the newest first.
    pub fn list(&self) -> Vec<(u64, String)> {
        let keys = platform::keys(&self.place).into_iter();
        let mut ids =
            Vec::from_iter(keys.filter_map(|key| key.strip_suffix(EXTENSION)?.parse::<u64>().ok()));
        ids.sort_unstable_by(|one, other| other.cmp(one));
        let title = |id| {
            let text = self.read(id).ok()??;
            let line = text.lines().take(4).find_map(|line| line.trim().strip_prefix("title:"))?;
            ron::from_str(line.trim_end_matches(',')).ok()
        };
        ids.into_iter().map(|id| (id, title(id).unwrap_or_else(|| "No title".to_owned()))).collect()
    }

    /// The one that was last worked on, if it is still there.
    pub fn latest(&self) -> Option<u64> {
        let id = platform::read(&self.place, LATEST).ok()??.trim().parse().ok()?;
        self.holds(id).then_some(id)
    }

    /// Whether it has this one.
    pub fn holds(&self, id: u64) -> bool {
        platform::keys(&self.place).contains(&key(id))
    }

    /// Opens one in the lab, which goes on keeping it under the same id.
    pub fn open(world: &mut World, id: u64) -> Result<(), SceneError> {
        draft::keep_now(world);
        let name = "cannot open your experiment";
        let text = world.get_resource::<Self>().map_or(Ok(None), |shelf| shelf.read(id));
        let text = text.and_then(|text| text.ok_or_else(|| "it is no longer kept".to_owned()));
        let text = text.map_err(|problem| SceneError::of_file(name, problem))?;
        let scene = world.get_resource_or_init::<SceneReader>().parse(name, &text)?;
        Lab::open(world, &scene)?;
        draft::resume(world, id, &text);
        Ok(())
    }

    /// The id of the one that is in the lab, once it has been edited.
    pub fn id_in_lab(world: &World) -> Option<u64> {
        draft::id(world)
    }

    pub(super) fn exports(&self) -> Option<&Path> {
        self.exports.as_deref()
    }

    pub(in crate::inspector) fn describe(&self) -> String {
        platform::describe(&self.place)
    }

    pub(super) fn read(&self, id: u64) -> Result<Option<String>, String> {
        platform::read(&self.place, &key(id))
    }

    pub(super) fn write(&self, id: u64, text: &str) -> Result<(), String> {
        platform::write(&self.place, &key(id), text)?;
        platform::write(&self.place, LATEST, &id.to_string())
    }

    pub(super) fn fresh_id(&self) -> u64 {
        (platform::now()..).find(|&id| !self.holds(id)).unwrap_or_default()
    }

    pub(in crate::inspector) fn remove(&self, id: u64) -> Result<(), String> {
        platform::remove(&self.place, &key(id))
    }

    /// The address that a link starts with.
    pub(in crate::inspector) fn site(&self) -> String {
        platform::site().or_else(|| platform::read(&self.place, SITE).ok()?).unwrap_or_default()
    }

    #[cfg(not(target_family = "wasm"))]
    pub(in crate::inspector) fn set_site(&self, site: &str) -> Result<(), String> {
        platform::write(&self.place, SITE, site)
    }
}

fn key(id: u64) -> String {
    format!("{id}{EXTENSION}")
}
