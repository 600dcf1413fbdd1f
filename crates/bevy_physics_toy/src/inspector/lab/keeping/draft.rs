//! Puts the work on the shelf, a moment after each edit.

use super::Shelf;
use crate::{
    inspector::lab::{
        Lab,
        document::{self, Document},
        tell,
    },
    pipeline::PhysicsStats,
    scene::PhysicsScene,
};
use bevy::{prelude::*, tasks::IoTaskPool};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use xxhash_rust::xxh3::xxh3_64;

/// Real seconds without an edit, after which the work is written.
const LULL: f64 = 0.3;

/// A scene of more bodies than this is written in the background.
const MOST_BODIES_AT_ONCE: usize = 500;

#[derive(Resource, Default)]
pub struct Draft {
    /// Whether anything but a slider has been changed.
    is_work: bool,
    /// When the last change was made, unless that has been written.
    changed: Option<f64>,
    writes: u64,
    /// The link that was last made or opened. It outlasts a slider's move while the shelf has nothing in its place.
    pub link: Option<String>,
    pub is_link_stale: bool,
    written: Arc<Mutex<Written>>,
}

#[derive(Default)]
struct Written {
    id: Option<u64>,
    /// Which of the draft's writes it was, and a hash of its text.
    write: u64,
    hash: u64,
    failure: Option<String>,
}

fn lock(written: &Mutex<Written>) -> MutexGuard<'_, Written> {
    written.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn note_change(world: &mut World, is_work: bool) {
    let now = world.resource::<Time<Real>>().elapsed_secs_f64();
    let mut draft = world.resource_mut::<Draft>();
    draft.is_work |= is_work;
    draft.changed = draft.is_work.then_some(now);
    draft.is_link_stale = true;
    if draft.is_work {
        draft.link = None;
    }
}

pub fn id(world: &World) -> Option<u64> {
    lock(&world.get_resource::<Draft>().filter(|_| Lab::is_open(world))?.written).id
}

/// Says that what is in the lab came from the shelf.
pub fn resume(world: &mut World, id: u64, text: &str) {
    let written = Written { id: Some(id), hash: xxh3_64(text.as_bytes()), ..default() };
    world.insert_resource(Draft {
        is_work: true,
        written: Arc::new(Mutex::new(written)),
        ..default()
    });
}

pub fn keep(world: &mut World) {
    let Some(draft) = world.get_resource::<Draft>() else { return };
    let now = world.resource::<Time<Real>>().elapsed_secs_f64();
    let is_due = draft.changed.is_some_and(|changed| now - changed >= LULL)
        && !world.resource::<Lab>().is_dragging;
    let failure = draft.written.try_lock().ok().and_then(|mut written| written.failure.take());
    if let Some(failure) = failure {
        tell(world, Err(failure));
    }
    if world.get_resource::<Messages<AppExit>>().is_some_and(|exits| !exits.is_empty()) {
        keep_now(world);
    } else if is_due && let Some(write) = prepare(world) {
        let stats = world.resource::<PhysicsStats>();
        let bodies = (stats.balls + stats.blocks).max(world.entities().len() as usize / 4);
        if bodies > MOST_BODIES_AT_ONCE {
            IoTaskPool::get_or_init(default).spawn(async { write() }).detach()
        } else {
            write()
        }
    }
}

/// Writes whatever has not been, before the lab moves on.
pub fn keep_now(world: &mut World) {
    let is_behind =
        |draft: &Draft| draft.changed.is_some() || lock(&draft.written).write < draft.writes;
    if world.contains_resource::<Document>()
        && world.get_resource().is_some_and(is_behind)
        && let Some(write) = prepare(world)
    {
        write();
    }
}

fn prepare(world: &mut World) -> Option<impl FnOnce() + use<>> {
    world.resource_mut::<Draft>().changed = None;
    let shelf = world.get_resource::<Shelf>()?.clone();
    let scene = document::scene(world);
    let mut draft = world.resource_mut::<Draft>();
    draft.writes += 1;
    let count = draft.writes;
    let written = draft.written.clone();
    Some(move || {
        let text = scene.to_ron();
        let mut written = lock(&written);
        if written.write < count {
            written.write = count;
            let outcome = text
                .map_err(|error| error.to_string())
                .and_then(|text| write(&shelf, &mut written, &text));
            let place = shelf.describe();
            written.failure = outcome
                .err()
                .map(|problem| format!("Your work cannot be kept in {place}: {problem}."));
        }
    })
}

fn write(shelf: &Shelf, written: &mut Written, text: &str) -> Result<(), String> {
    // Another window may have changed it, and then each keeps its own.
    let is_ours = |&id: &u64| {
        shelf
            .read(id)
            .is_ok_and(|old| old.is_none_or(|old| xxh3_64(old.as_bytes()) == written.hash))
    };
    let id = written.id.filter(is_ours).unwrap_or_else(|| shelf.fresh_id());
    shelf.write(id, text)?;
    written.id = Some(id);
    written.hash = xxh3_64(text.as_bytes());
    Ok(())
}

/// The scene that Save writes: the lab's set-up, or with no lab, the world as it is.
pub fn scene_to_save(world: &mut World) -> PhysicsScene {
    Lab::scene(world).unwrap_or_else(|| PhysicsScene::capture(world))
}
