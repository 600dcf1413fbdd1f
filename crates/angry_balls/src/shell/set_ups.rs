//! Keeps what the player has made of a scene when it is left or reset, so that it can be put back.

use super::stage::{Keeping, Stage};
use bevy::{platform::collections::HashMap, prelude::*};
use bevy_physics_toy::{
    inspector::Lab,
    prelude::*,
    scene::{Notice, PhysicsScene, RunningScene, SceneFile, SceneOpened},
};

#[derive(Resource, Default)]
pub struct SetUps {
    /// By [`Stage::built_in`].
    aside: HashMap<Option<usize>, SetUp>,
    /// Whether the player has done anything to the running scene.
    pub is_touched: bool,
    /// What Reset goes back to, if the running scene is one that was put back.
    original: Option<PhysicsScene>,
    /// The running scene as it was at the last press that might replace it unannounced.
    spare: Option<SetUp>,
}

struct SetUp {
    built_in: Option<usize>,
    original: PhysicsScene,
    as_left: PhysicsScene,
    was_paused: bool,
    /// Whether it is opened in the place of the scene, and not just offered.
    comes_back: bool,
}

impl SetUps {
    pub fn holds(&self, built_in: Option<usize>) -> bool {
        self.aside.contains_key(&built_in)
    }

    pub fn comes_back(&self, built_in: usize) -> bool {
        self.aside.get(&Some(built_in)).is_some_and(|set_up| set_up.comes_back)
    }

    /// The title of the scene from a file that was last left.
    pub fn own_scene(&self) -> Option<&str> {
        self.aside.get(&None).map(|set_up| set_up.original.title())
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<SetUps>().add_observer(
        |opened: On<SceneOpened>, mut set_ups: ResMut<SetUps>| {
            if let Some(spare) = set_ups.spare.take() {
                set_ups.aside.insert(spare.built_in, spare);
            }
            set_ups.is_touched = false;
            set_ups.original.take_if(|_| !opened.restarted);
        },
    );
}

/// Call it before another scene opens. One from a file is kept even if it is untouched, since no
/// tab leads to it.
pub fn put_aside(world: &mut World) {
    // It keeps its own work, and would take over the scene that opens.
    if Lab::is_open(world) {
        return Lab::close(world);
    }
    let set_ups = world.resource::<SetUps>();
    if set_ups.is_touched || world.resource::<Stage>().built_in.is_none() {
        keep(world, world.resource::<Stage>().keeping == Keeping::Restored);
    }
}

/// Call it at a press that may be on the inspector's own Reset or Open, which give no notice.
pub fn keep_spare(world: &mut World) {
    if world.resource::<SetUps>().is_touched {
        world.resource_mut::<SetUps>().spare = capture(world, false);
    }
}

fn keep(world: &mut World, comes_back: bool) {
    let Some(set_up) = capture(world, comes_back) else { return };
    let mut set_ups = world.resource_mut::<SetUps>();
    set_ups.aside.insert(set_up.built_in, set_up);
    set_ups.spare = None;
}

fn capture(world: &World, comes_back: bool) -> Option<SetUp> {
    let is_ours = world.resource::<Stage>().keeping != Keeping::ByMode;
    let running = world.get_resource::<RunningScene>().filter(|_| is_ours)?;
    Some(SetUp {
        built_in: world.resource::<Stage>().built_in,
        original: world.resource::<SetUps>().original.as_ref().unwrap_or(running.scene()).clone(),
        as_left: PhysicsScene::capture(world),
        was_paused: world.resource::<PhysicsClock>().is_paused(),
        comes_back,
    })
}

/// Starts the running scene again from its beginning.
pub fn reset(world: &mut World) {
    if world.resource::<SetUps>().is_touched {
        keep(world, false);
    }
    match world.resource::<SetUps>().original.clone() {
        Some(original) => open(world, &original, world.resource::<Stage>().built_in),
        None => RunningScene::restart(world),
    }
}

/// Opens a scene as it was put aside. What was running is put aside in its turn.
pub fn put_back(world: &mut World, built_in: Option<usize>) {
    let Some(set_up) = world.resource_mut::<SetUps>().aside.remove(&built_in) else { return };
    put_aside(world);
    if world.resource::<Stage>().built_in != built_in {
        world.resource_mut::<SceneFile>().close();
    }
    open(world, &set_up.as_left, built_in);
    world.resource_mut::<PhysicsClock>().set_paused(set_up.was_paused);
    let mut set_ups = world.resource_mut::<SetUps>();
    set_ups.is_touched = true;
    set_ups.original = Some(set_up.original);
}

fn open(world: &mut World, scene: &PhysicsScene, built_in: Option<usize>) {
    match scene.open(world) {
        Ok(()) => world.resource_mut::<Stage>().built_in = built_in,
        Err(error) => world.resource_mut::<SceneFile>().notice = Some(Notice::Failed(error)),
    }
}
