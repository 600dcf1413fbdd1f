//! The set-up and the sheet, and every earlier state of them.

use super::{Lab, keeping::draft, run, selection, set_up::things, sweep};
use crate::{
    inspector::{Inspector, keyframes::MOST_BYTES},
    scene::{PhysicsScene, sheet::Sheet},
    schedule::PhysicsClock,
    snapshot::Snapshot,
};
use bevy::prelude::*;
use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
    time::Duration,
};

/// However large the scene, this many edits can be undone. Of a smaller one, as many as there is room for.
const LEAST_UNDOS: usize = 8;

/// The world at tick 0.
struct SetUp {
    snapshot: Option<Snapshot>,
    tick: Duration,
    /// It is slow to make for a large world, so no edit waits for it.
    scene: OnceLock<PhysicsScene>,
}

#[derive(Clone)]
struct Version {
    set_up: Arc<SetUp>,
    title: String,
    sheet: Sheet,
    build: u64,
}

#[derive(Resource)]
pub(super) struct Document {
    /// These two, and the world at tick 0, may be ahead of `present`.
    pub title: String,
    pub sheet: Sheet,
    present: Version,
    past: VecDeque<Version>,
    undone: Vec<Version>,
    is_world_ahead: bool,
    /// Whether the run was playing when the edit began, and so plays again after it.
    was_playing: bool,
    /// Set-ups that differ only by their sliders have the same one.
    pub build: u64,
    builds: u64,
}

impl SetUp {
    fn of(world: &World) -> Self {
        let snapshot = Snapshot::take(world).map(Snapshot::uncounted);
        Self { snapshot, tick: world.resource::<Time<Fixed>>().timestep(), scene: default() }
    }

    fn size(&self) -> usize {
        self.snapshot.as_ref().map_or(0, Snapshot::size)
    }
}

impl Document {
    /// If the world `is_as_opened`, the scene stands for it, and a crowd stays one line.
    pub fn new(world: &World, scene: &PhysicsScene, is_as_opened: bool) -> Self {
        let set_up = SetUp::of(world);
        if is_as_opened {
            set_up.scene.get_or_init(|| scene.clone());
        }
        let title = if scene.title().is_empty() { "My experiment" } else { scene.title() };
        let present = Version {
            set_up: Arc::new(set_up),
            title: title.into(),
            sheet: scene.sheet(),
            build: 0,
        };
        Self {
            title: present.title.clone(),
            sheet: present.sheet.clone(),
            present,
            past: VecDeque::new(),
            undone: Vec::new(),
            is_world_ahead: false,
            was_playing: false,
            build: 0,
            builds: 0,
        }
    }

    pub fn is_world_ahead(&self) -> bool {
        self.is_world_ahead
    }

    fn is_ahead(&self) -> bool {
        self.is_world_ahead || self.title != self.present.title || self.sheet != self.present.sheet
    }

    pub fn can_undo(&self) -> bool {
        self.is_ahead() || !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.is_ahead() && !self.undone.is_empty()
    }

    fn remember(&mut self, version: Version) {
        self.past.push_back(version);
        let room = (MOST_BYTES / self.present.set_up.size().max(1)).max(LEAST_UNDOS);
        self.past.drain(..self.past.len().saturating_sub(room));
    }
}

/// Goes back to the set-up, and changes it. All that one drag does is one step to undo.
pub(in crate::inspector) fn edit<R>(world: &mut World, change: impl FnOnce(&mut World) -> R) -> R {
    if !world.contains_resource::<Document>() {
        return change(world);
    }
    let result = slide(world, change);
    note_edit(world);
    result
}

/// As [`edit`], for a slider. That alone is no work to keep, and leaves each run's point where it is.
pub(super) fn slide<R>(world: &mut World, change: impl FnOnce(&mut World) -> R) -> R {
    sweep::stop(world);
    let was_playing = !world.resource::<PhysicsClock>().is_paused();
    run::rewind(world);
    let mut document = world.resource_mut::<Document>();
    document.was_playing |= was_playing;
    document.is_world_ahead = true;
    draft::note_change(world, false);
    change(world)
}

/// Says that the world has been changed at tick 0, if the lab is open.
pub(in crate::inspector) fn note_edit(world: &mut World) {
    if let Some(mut document) = world.get_resource_mut::<Document>() {
        document.is_world_ahead = true;
        document.builds += 1;
        document.build = document.builds;
        draft::note_change(world, true);
    }
}

/// Changes the sheet. The run stays where it is.
pub(super) fn edit_sheet(world: &mut World, change: impl FnOnce(&mut Sheet)) {
    change(&mut world.resource_mut::<Document>().sheet);
    draft::note_change(world, true);
}

/// Commits an edit once it is finished.
pub(super) fn settle(world: &mut World) {
    let &Lab { is_dragging, is_typing, .. } = world.resource();
    let Some(document) = world.get_resource::<Document>() else { return };
    if !is_dragging && (document.is_world_ahead || !is_typing) {
        commit(world);
    }
}

pub(super) fn commit(world: &mut World) {
    let document = world.resource::<Document>();
    if !document.is_ahead() {
        return;
    }
    let is_world_ahead = document.is_world_ahead;
    let set_up =
        if is_world_ahead { Arc::new(SetUp::of(world)) } else { document.present.set_up.clone() };
    let document = world.resource_mut::<Document>().into_inner();
    let version = Version {
        set_up,
        title: document.title.clone(),
        sheet: document.sheet.clone(),
        build: document.build,
    };
    let before = std::mem::replace(&mut document.present, version);
    document.remember(before);
    document.undone.clear();
    document.is_world_ahead = false;
    let was_playing = std::mem::take(&mut document.was_playing);
    if is_world_ahead {
        run::restart(world);
    }
    if was_playing {
        world.resource_mut::<PhysicsClock>().set_paused(false);
    }
}

/// Calls off a drag.
pub(super) fn abandon_edit(world: &mut World) {
    let document = world.resource_mut::<Document>().into_inner();
    if std::mem::take(&mut document.is_world_ahead) {
        document.build = document.present.build;
        restore_set_up(world);
    }
}

pub(super) fn undo(world: &mut World) {
    sweep::stop(world);
    commit(world);
    let mut document = world.resource_mut::<Document>();
    let Some(earlier) = document.past.pop_back() else { return };
    let later = document.present.clone();
    document.undone.push(later);
    go_to(world, earlier);
}

pub(super) fn redo(world: &mut World) {
    sweep::stop(world);
    commit(world);
    let mut document = world.resource_mut::<Document>();
    let Some(later) = document.undone.pop() else { return };
    let earlier = document.present.clone();
    document.remember(earlier);
    go_to(world, later);
}

fn go_to(world: &mut World, version: Version) {
    let mut document = world.resource_mut::<Document>();
    let is_same_set_up = Arc::ptr_eq(&document.present.set_up, &version.set_up);
    document.title.clone_from(&version.title);
    document.sheet.clone_from(&version.sheet);
    document.build = version.build;
    document.present = version;
    world.resource_mut::<Lab>().selected_instrument = None;
    if !is_same_set_up {
        restore_set_up(world);
        run::restart(world);
    }
    draft::note_change(world, true);
}

/// Puts the world back as the set-up was last committed, and pauses.
pub(super) fn restore_set_up(world: &mut World) {
    let set_up = world.resource::<Document>().present.set_up.clone();
    world.resource_mut::<Time<Fixed>>().set_timestep(set_up.tick);
    world.resource_mut::<PhysicsClock>().set_paused(true);
    if let Some(snapshot) = &set_up.snapshot {
        run::restore(world, snapshot);
    }
}

/// Call it at tick 0, with nothing left to commit, and before the run leaves that.
pub(super) fn capture_set_up(world: &World) -> &PhysicsScene {
    world.resource::<Document>().present.set_up.scene.get_or_init(|| PhysicsScene::capture(world))
}

pub(super) fn scene(world: &mut World) -> PhysicsScene {
    if world.resource::<Document>().is_world_ahead {
        commit(world);
    }
    let document = world.resource::<Document>();
    let overlays = world.resource::<Inspector>().overlays.shown();
    let sheet = Sheet { overlays, ..document.sheet.clone() };
    let view = super::stage::view::to_share(world);
    capture_set_up(world).with_sheet(&document.title, view, sheet)
}

/// The name by which the sheet can refer to a thing. One that lacks a name of its own is given one.
pub(super) fn name_for_sheet(world: &mut World, thing: Entity) -> Result<String, String> {
    if let Some(name) = things::own_name(world, thing) {
        return Ok(name);
    }
    let serial = things::serial(world, thing);
    let now = world.resource::<PhysicsClock>().ticks();
    let name = edit(world, |world| {
        let thing = Some(thing).filter(|&thing| things::serial(world, thing) == serial);
        things::christen(world, thing?)
    });
    commit(world);
    if now > 0 {
        run::seek(world, now);
    }
    name.ok_or_else(|| "That is not a part of the set-up that can have a name.".to_owned())
}

/// Those of the selected things, each once. Things that all share a name, as a crowd's do, keep that.
pub(super) fn names_of_selection(world: &mut World) -> Result<Vec<String>, String> {
    let chosen = selection(world);
    let mut names = Vec::new();
    for &thing in &chosen {
        let shared = world.get::<Name>(thing).map(Name::to_string);
        if shared.as_ref().is_some_and(|name| names.contains(name)) {
            continue;
        } else if names.len() == Sheet::MOST_NAMES {
            return Err(format!("Choose at most {} things.", Sheet::MOST_NAMES));
        }
        let is_all_chosen =
            |name: &String| things::named(world, name).iter().all(|other| chosen.contains(other));
        names.push(shared.filter(is_all_chosen).map_or_else(|| name_for_sheet(world, thing), Ok)?);
    }
    Ok(names)
}
