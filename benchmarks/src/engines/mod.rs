//! The engines. All but Box2D run in the same headless app.

mod avian;
mod box2d;
mod floor;
mod rapier;
mod toy;

use crate::scenes::{Disc, End, Rod, Scene, TICK_HZ};
use bevy::{app::TaskPoolThreadAssignmentPolicy, prelude::*, time::TimeUpdateStrategy};
pub use box2d::Box2d;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::time::{Duration, Instant};

/// Ours is first.
pub static ENGINES: [Engine; 3] = [toy::ENGINE, avian::ENGINE, rapier::ENGINE];
pub static FLOOR: Engine = floor::ENGINE;

pub struct Engine {
    pub name: &'static str,
    add_plugins: fn(&mut App, Tuning),
    /// Sets up all but the balls.
    set_stage: fn(&mut World, &Scene),
    spawn_ball: fn(&mut World, &Scene, Disc) -> Entity,
    set_density: fn(EntityWorldMut, f32),
    /// To a ball or a fixed point, with this length.
    spawn_rod: fn(&mut World, Entity, Result<Entity, Vec2>, f32),
    /// Turns on continuous collision detection.
    sweep: fn(EntityWorldMut),
    /// A ball's position and velocity.
    state: fn(EntityRef) -> Option<(Vec2, Vec2)>,
}

/// A peer's settings. Ours has none.
#[derive(Clone, Copy)]
pub struct Tuning {
    pub name: &'static str,
    /// Whether the balls that start in motion have continuous collision detection.
    sweeps: bool,
    /// Lengths in a metre. A small one tightens all tolerances.
    length_unit: f32,
    /// Times the default count.
    substeps: u32,
}

impl Tuning {
    pub const DEFAULT: Self =
        Self { name: "default", sweeps: false, length_unit: 1.0, substeps: 1 };
    const TIGHT: Self = Self { name: "tight", length_unit: 0.01, ..Self::DEFAULT };

    pub const ALL: [Self; 6] = [
        Self::DEFAULT,
        Self { name: "CCD", sweeps: true, ..Self::DEFAULT },
        Self { name: "8× substeps", substeps: 8, ..Self::DEFAULT },
        Self::TIGHT,
        Self { name: "tight, CCD", sweeps: true, ..Self::TIGHT },
        Self { name: "tight, 8× substeps", substeps: 8, ..Self::TIGHT },
    ];
}

/// A scene in an app whose every update is one tick.
pub struct Run {
    pub app: App,
    pub scene: Scene,
    engine: &'static Engine,
    entities: Vec<Entity>,
    rng: Xoshiro256PlusPlus,
    has_run: bool,
}

impl Engine {
    pub fn start(&'static self, scene: &Scene, tuning: Tuning) -> Run {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins.set(all_cores_compute()), TransformPlugin))
            .insert_resource(Time::<Fixed>::from_hz(TICK_HZ))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        (self.add_plugins)(&mut app, tuning);
        app.finish();
        app.cleanup();
        // The first update runs start-up systems, and no tick.
        app.update();
        let world = app.world_mut();
        (self.set_stage)(world, scene);
        let spawn = |&ball: &Disc| {
            let entity = (self.spawn_ball)(world, scene, ball);
            if tuning.sweeps && ball.velocity != Vec2::ZERO {
                (self.sweep)(world.entity_mut(entity));
            }
            entity
        };
        let entities: Vec<_> = scene.balls.iter().map(spawn).collect();
        if let Some((&last, density)) = entities.last().zip(scene.load) {
            (self.set_density)(world.entity_mut(last), density);
        }
        for rod @ &Rod { ball, end } in &scene.rods {
            let end = match end {
                End::Ball(other) => Ok(entities[other]),
                End::Fixed(point) => Err(point),
            };
            (self.spawn_rod)(world, entities[ball], end, rod.span(&scene.balls));
        }
        let rng = Xoshiro256PlusPlus::seed_from_u64(2);
        Run { app, scene: scene.clone(), engine: self, entities, rng, has_run: false }
    }
}

/// A scene that is running on some engine.
pub trait Timed {
    /// Returns the time that they took, with any despawning and spawning.
    fn ticks(&mut self, count: u32) -> Duration;

    fn balls(&self) -> Vec<Disc>;
}

impl Timed for Run {
    fn ticks(&mut self, count: u32) -> Duration {
        let start = Instant::now();
        for _ in 0..count {
            self.replace_some();
            self.app.update();
            self.has_run = true;
        }
        start.elapsed()
    }

    fn balls(&self) -> Vec<Disc> {
        (0..self.entities.len()).map(|index| self.ball(index)).collect()
    }
}

impl Run {
    /// Each new ball takes the place and velocity of the old, so that none overlap.
    fn replace_some(&mut self) {
        if self.scene.replaced_each_tick == 0 || !self.has_run {
            return;
        }
        let stride = self.entities.len() / self.scene.replaced_each_tick;
        for first in (0..self.scene.replaced_each_tick).map(|part| part * stride) {
            let index = first + self.rng.random_range(0..stride);
            let ball = self.ball(index);
            let world = self.app.world_mut();
            world.despawn(self.entities[index]);
            self.entities[index] = (self.engine.spawn_ball)(world, &self.scene, ball);
        }
    }

    fn ball(&self, index: usize) -> Disc {
        let state = (self.engine.state)(self.app.world().entity(self.entities[index]));
        let (position, velocity) = state.expect("a ball keeps its components");
        Disc { position, velocity, ..self.scene.balls[index] }
    }
}

/// By default Bevy keeps cores back for I/O, which would hobble the peers on a small machine.
pub fn all_cores_compute() -> TaskPoolPlugin {
    compute_on(bevy::tasks::available_parallelism())
}

pub fn compute_on(threads: usize) -> TaskPoolPlugin {
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.compute = TaskPoolThreadAssignmentPolicy {
        min_threads: threads,
        max_threads: threads,
        ..task_pool_options.compute
    };
    TaskPoolPlugin { task_pool_options }
}

fn at(position: Vec2) -> Transform {
    Transform::from_translation(position.extend(0.0))
}
