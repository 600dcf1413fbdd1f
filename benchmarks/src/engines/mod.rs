//! The engines, each in the same headless app.

mod avian;
mod rapier;
mod toy;

use crate::scenes::{Scene, State, TICK_HZ};
use bevy::{app::TaskPoolThreadAssignmentPolicy, prelude::*, time::TimeUpdateStrategy};

/// Ours is first.
pub const ENGINES: [Engine; 3] = [toy::ENGINE, avian::ENGINE, rapier::ENGINE];

pub struct Engine {
    pub name: &'static str,
    add_plugins: fn(&mut App),
    /// Returns the balls.
    spawn: fn(&mut World, &Scene) -> Vec<Entity>,
    state: fn(EntityRef) -> Option<State>,
}

impl Engine {
    /// An app whose every update is one tick, and its balls.
    pub fn start(&self, scene: &Scene) -> (App, Vec<Entity>) {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins.set(all_cores_compute()), TransformPlugin))
            .insert_resource(Time::<Fixed>::from_hz(TICK_HZ))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        (self.add_plugins)(&mut app);
        app.finish();
        app.cleanup();
        // The first update runs start-up systems, and no tick.
        app.update();
        let balls = (self.spawn)(app.world_mut(), scene);
        (app, balls)
    }

    pub fn read(&self, world: &World, balls: &[Entity]) -> Vec<State> {
        let state = |&ball| (self.state)(world.entity(ball)).expect("a ball keeps its components");
        balls.iter().map(state).collect()
    }
}

/// By default Bevy keeps cores back for I/O, which would hobble the peers on a small machine.
fn all_cores_compute() -> TaskPoolPlugin {
    let mut task_pool_options = TaskPoolOptions::default();
    let min_threads = bevy::tasks::available_parallelism();
    task_pool_options.compute =
        TaskPoolThreadAssignmentPolicy { min_threads, ..task_pool_options.compute };
    TaskPoolPlugin { task_pool_options }
}

fn at(position: Vec2) -> Transform {
    Transform::from_translation(position.extend(0.0))
}
