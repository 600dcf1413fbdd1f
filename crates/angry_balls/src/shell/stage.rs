//! Which scene is showing, and opening another.

use super::set_ups::{self, SetUps};
use crate::common::scenes;
use bevy::{ecs::world::CommandQueue, prelude::*};
use bevy_physics_toy::{
    inspector::{Inspector, Lab, Tool},
    prelude::*,
    scene::{Notice, RunningScene, SceneFile, SceneOpened},
};

#[derive(Resource, Default)]
pub struct Stage {
    /// Which of the built-in scenes it is, unless it came from a file.
    pub built_in: Option<usize>,
    /// The part of the world to keep in sight.
    pub view: Rect,
    /// Whether the view is turned by a quarter, where that makes the scene larger.
    pub may_turn: bool,
    pub keeping: Keeping,
    /// Whether the scene is the last one, started again.
    pub has_restarted: bool,
    /// Whether the scene has paused itself, as it asked to.
    pub has_ended: bool,
    /// How many scenes have been opened.
    pub openings: u64,
    /// These wait for the start of a frame, so that no frame is drawn half changed.
    requests: CommandQueue,
}

/// What becomes of the player's changes to a scene when it is left.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Keeping {
    /// It starts from its beginning next time, and offers them.
    #[default]
    Offered,
    /// It comes back as it was left.
    Restored,
    /// Its mode keeps them.
    ByMode,
}

/// Triggered once the stage is set for a new scene, so that a mode can take that over.
#[derive(Event)]
pub struct StageSet;

impl Stage {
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
        .add_systems(
            PhysicsTick,
            pause_at_the_end.after(PhysicsSystems::Report).run_if(not(resource_exists::<Lab>)),
        )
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
    lab: Option<Res<Lab>>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            if lab.is_none() {
                commands.queue(set_ups::put_aside);
            }
            file.open(path_buf);
        }
    }
}

/// If it is the scene that is running, that carries on.
pub fn open_built_in(world: &mut World, index: usize) {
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
            let is_lesson = Lab::is_open(world);
            world.resource_mut::<PhysicsClock>().set_paused(is_lesson);
        }
        Err(error) => world.resource_mut::<SceneFile>().notice = Some(Notice::Failed(error)),
    }
}

fn set_stage(world: &mut World, restarted: bool) {
    if let Some(mut inspector) = world.get_resource_mut::<Inspector>().filter(|_| !restarted) {
        inspector.follows_clicks = true;
        inspector.tool = Tool::Grab;
    }
    let view = world.resource::<RunningScene>().scene().view();
    let mut stage = world.resource_mut::<Stage>();
    stage.view = view;
    stage.may_turn = false;
    stage.keeping = default();
    stage.has_restarted = restarted;
    stage.built_in = stage.built_in.filter(|_| restarted);
    stage.openings += 1;
    if std::mem::take(&mut stage.has_ended) && !Lab::is_open(world) {
        world.resource_mut::<PhysicsClock>().set_paused(false);
    }
    world.trigger(StageSet);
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
