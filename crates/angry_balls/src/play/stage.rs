//! Which scene is showing, and opening another.

use super::{
    gallery,
    set_ups::{self, SetUps},
};
use crate::{scenes, table::Table};
use bevy::{ecs::world::CommandQueue, prelude::*};
use bevy_physics_toy::{
    inspector::{Inspector, Tool},
    prelude::*,
    scene::{Notice, RunningScene, SceneFile, SceneOpened},
};

#[derive(Resource, Default)]
pub struct Stage {
    /// Which of the built-in scenes it is, unless it came from a file.
    pub built_in: Option<usize>,
    /// The part of the world to keep in sight.
    pub view: Rect,
    /// Whether the scene has paused itself, as it asked to.
    pub has_ended: bool,
    /// These wait for the start of a frame, so that no frame is drawn half changed.
    requests: CommandQueue,
}

/// Belongs to the scene that is showing, and goes with it.
#[derive(Component)]
pub struct Scenery;

impl Stage {
    pub fn open(&mut self, index: usize) {
        self.requests.push(move |world: &mut World| open_built_in(world, index));
    }

    pub fn request(&mut self, change: impl FnOnce(&mut World) + Send + 'static) {
        self.requests.push(change);
    }

    /// Whether anything has been asked for in this frame.
    pub fn is_changing(&self) -> bool {
        !self.requests.is_empty()
    }

    pub fn reset(&mut self) {
        self.requests.push(set_ups::reset);
    }

    /// Starts the scene again, with a change.
    pub fn reset_with(&mut self, change: impl FnOnce(&mut World) + Send + 'static) {
        self.reset();
        self.requests.push(change);
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Stage>()
        .add_plugins(set_ups::plugin)
        .insert_resource(scenes::reader())
        .add_message::<FileDragAndDrop>()
        .add_systems(PreUpdate, (carry_out_requests, open_dropped_files))
        .add_systems(PhysicsTick, pause_at_the_end.after(PhysicsSystems::Report))
        .add_observer(|opened: On<SceneOpened>, mut commands: Commands| {
            let restarted = opened.restarted;
            commands.queue(move |world: &mut World| set_stage(world, restarted));
        });
}

fn carry_out_requests(world: &mut World) {
    std::mem::take(&mut world.resource_mut::<Stage>().requests).apply(world);
}

fn open_dropped_files(
    mut commands: Commands,
    mut drops: MessageReader<FileDragAndDrop>,
    mut file: ResMut<SceneFile>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            commands.queue(set_ups::put_aside);
            file.open(path_buf);
        }
    }
}

/// If it is the scene that is running, that carries on.
pub fn open_built_in(world: &mut World, index: usize) {
    gallery::set_open(world, false);
    if world.resource::<Stage>().built_in == Some(index) {
        return;
    }
    if world.resource::<SetUps>().comes_back(index) {
        return set_ups::put_back(world, Some(index));
    }
    set_ups::put_aside(world);
    world.resource_mut::<SceneFile>().close();
    match scenes::load(index).and_then(|scene| scene.open(world)) {
        Ok(()) => {
            world.resource_mut::<Stage>().built_in = Some(index);
            world.resource_mut::<PhysicsClock>().set_paused(false);
        }
        Err(error) => world.resource_mut::<SceneFile>().notice = Some(Notice::Failed(error)),
    }
}

fn set_stage(world: &mut World, restarted: bool) {
    let mut scenery = world.query_filtered::<Entity, With<Scenery>>();
    for entity in scenery.iter(world).collect::<Vec<_>>() {
        world.despawn(entity);
    }
    let running = world.resource::<RunningScene>().clone();
    let table = Table::set_up(world, running.spawned());
    if let Some(mut inspector) = world.get_resource_mut::<Inspector>().filter(|_| !restarted) {
        inspector.follows_clicks = true;
        inspector.tool = if table.is_some() { Tool::Play } else { Tool::Grab };
    }

    let mut stage = world.resource_mut::<Stage>();
    stage.view = table.as_ref().map_or(running.scene().view(), Table::view);
    stage.built_in = stage.built_in.filter(|_| restarted);
    if std::mem::take(&mut stage.has_ended) {
        world.resource_mut::<PhysicsClock>().set_paused(false);
    }
    world.remove_resource::<Table>();
    if let Some(table) = table {
        world.insert_resource(table);
    }
}

fn pause_at_the_end(
    mut stage: ResMut<Stage>,
    mut clock: ResMut<PhysicsClock>,
    running: Res<RunningScene>,
    time: Res<Time>,
) {
    let half_tick = 0.5 * time.delta_secs_f64();
    let is_now = |end: f64| (-half_tick..half_tick).contains(&(clock.seconds() - end));
    stage.has_ended = running.scene().show().pause_after.is_some_and(is_now);
    if stage.has_ended {
        clock.set_paused(true);
    }
}
