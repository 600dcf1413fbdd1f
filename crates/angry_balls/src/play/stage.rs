//! Which scene is showing, and opening another.

use crate::{
    Failure,
    scenes::{self, BuiltIn, TitledScene},
    table::Table,
};
use bevy::prelude::*;
use bevy_physics_toy::{PhysicsClock, PhysicsStats, scene::despawn_all};
use std::path::Path;

#[derive(Resource)]
pub struct Stage {
    /// The built-in scenes, then the file that was asked for, if any.
    pub scenes: Vec<TitledScene>,
    pub current: usize,
    /// The part of the world to keep in sight.
    pub view: Rect,
    needs_opening: bool,
}

/// Belongs to the scene that is showing, and goes with it.
#[derive(Component)]
pub struct Scenery;

impl Stage {
    pub fn showing(name_or_path: &Path) -> Result<Self, Failure> {
        let mut all = scenes::BUILT_IN.iter().map(BuiltIn::load).collect::<Result<Vec<_>, _>>()?;
        let current = scenes::built_in_index(name_or_path).unwrap_or(all.len());
        if current == all.len() {
            all.push(scenes::find(name_or_path)?);
        }
        Ok(Self { view: all[current].scene.view(), scenes: all, current, needs_opening: true })
    }

    /// Opens a scene afresh at the start of the next frame.
    pub fn open(&mut self, index: usize) {
        self.current = index;
        self.needs_opening = true;
    }

    pub fn reset(&mut self) {
        self.open(self.current);
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, open_scene.run_if(|stage: Res<Stage>| stage.needs_opening));
}

fn open_scene(world: &mut World, scenery: &mut QueryState<Entity, With<Scenery>>) {
    despawn_all(world);
    world.insert_resource(PhysicsStats::default());
    world.resource_mut::<PhysicsClock>().reset_ticks();
    for entity in scenery.iter(world).collect::<Vec<_>>() {
        world.despawn(entity);
    }
    world.resource_scope(|world, mut stage: Mut<Stage>| {
        let scene = &stage.scenes[stage.current].scene;
        let spawned = scene.spawn(world);
        let table = Table::set_up(world, &spawned);
        stage.view = table.as_ref().map_or(scene.view(), Table::view);
        stage.needs_opening = false;
        world.remove_resource::<Table>();
        if let Some(table) = table {
            world.insert_resource(table);
        }
    });
}
