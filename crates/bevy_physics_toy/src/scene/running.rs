//! One scene as the whole of the simulation.

use super::{PhysicsScene, SceneError, SpawnedScene};
use crate::{
    common::serial::{Serial, in_order},
    pipeline::{PhysicsStats, step::Simulation},
    registry::Behaviours,
    schedule::PhysicsClock,
};
use bevy::prelude::*;

/// The scene that was last [opened](PhysicsScene::open).
#[derive(Resource, Clone, Debug)]
pub struct RunningScene {
    scene: PhysicsScene,
    spawned: SpawnedScene,
}

/// Triggered when there is a new [`RunningScene`].
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SceneOpened {
    /// Whether it is the same one, starting again.
    pub restarted: bool,
}

/// Triggered just before the running scene is despawned for another.
#[derive(Event)]
pub(crate) struct SceneClosing;

impl PhysicsScene {
    /// Despawns every ball, wall and source of them, and [spawns](Self::spawn) this scene instead.
    /// The counts start from zero, and every behaviour that the scene does not list is switched on.
    ///
    /// On an error, the old scene carries on.
    pub fn open(&self, world: &mut World) -> Result<(), SceneError> {
        self.replace(world, false)
    }

    fn replace(&self, world: &mut World, restarted: bool) -> Result<(), SceneError> {
        let materials = self.check_names(world)?;
        world.trigger(SceneClosing);
        world.flush();
        for entity in Vec::from_iter(in_order::<Serial>(world).iter().map(EntityRef::id)) {
            // It may have gone already, with its parent.
            let _ = world.try_despawn(entity);
        }
        let mut simulation = world.resource_mut::<Simulation>();
        // The contacts stay for a tick, so that the game hears them end.
        let mut memory = simulation.memory();
        memory.rests.clear();
        simulation.remember(memory);
        world.insert_resource(PhysicsStats::default());
        world.get_resource_or_init::<PhysicsClock>().reset_ticks();

        let switches = world.resource::<Behaviours>().switches();
        world.resource_mut::<Behaviours>().set_switches(std::iter::repeat(true));
        let spawned = self.spawn_checked(world, materials);
        if restarted {
            world.resource_mut::<Behaviours>().set_switches(switches);
        }
        world.insert_resource(RunningScene { scene: self.clone(), spawned });
        world.trigger(SceneOpened { restarted });
        world.flush();
        Ok(())
    }
}

impl RunningScene {
    /// The scene as it was opened.
    pub fn scene(&self) -> &PhysicsScene {
        &self.scene
    }

    /// The entities that it became.
    pub fn spawned(&self) -> &SpawnedScene {
        &self.spawned
    }

    /// Sets the seed for the next [restart](Self::restart).
    pub fn set_seed(&mut self, seed: u64) {
        self.scene.set_seed(seed);
    }

    /// Starts the running scene again, if there is one. The switches stay as they are.
    pub fn restart(world: &mut World) {
        let scene = world.get_resource::<Self>().map(|running| running.scene.clone());
        if let Some(Err(error)) = scene.map(|scene| scene.replace(world, true)) {
            error!("{error}");
        }
    }
}
