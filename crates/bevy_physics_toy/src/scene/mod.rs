//! Scene files: a world's balls, walls and settings, written in RON.
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_physics_toy::{prelude::*, scene::PhysicsScene};
//! let scene: PhysicsScene = "(gravity: (0, -9.81), balls: [(position: (0, 5), radius: 0.5)])".parse()?;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, PhysicsToyPlugin::default()));
//! let spawned = scene.spawn(app.world_mut());
//! assert_eq!(spawned.balls.len(), 1);
//! # Ok::<(), bevy_physics_toy::scene::SceneError>(())
//! ```

mod check;
mod format;
mod read;
mod spawn;

use bevy::prelude::*;
pub use read::SceneError;
pub use spawn::{SpawnedScene, despawn_all};

/// A scene that has been read and checked. Get one from [`Self::read`] or `str::parse`.
#[derive(Clone, Debug)]
pub struct PhysicsScene(format::Scene);

impl PhysicsScene {
    /// The newest version of the format that this release reads.
    pub const VERSION: u32 = 1;

    /// One line on what the scene shows. It may be empty.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    /// Ticks a second.
    pub fn tick_hz(&self) -> f64 {
        self.0.tick_hz
    }

    /// Replaces the scene's own seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.0.seed = seed;
    }

    /// What a camera should show: the scene's `view`, else its arena, else all that is in it.
    pub fn view(&self) -> Rect {
        let scene = &self.0;
        if let Some(view) = &scene.view {
            return Rect::from_corners(view.min.into(), view.max.into());
        }
        if let Some(arena) = &scene.arena {
            return Rect::from_corners(arena.min.into(), arena.max.into());
        }
        let around = |point: Vec2, radius: f32| {
            Rect::from_center_half_size(point, Vec2::splat(4.0 * radius))
        };
        let balls = scene.balls.iter().map(|ball| around(ball.position().as_vec2(), ball.radius));
        let walls =
            scene.walls.iter().map(|wall| Rect::from_corners(wall.from.into(), wall.to.into()));
        let launchers =
            scene.launchers.iter().map(|it| around(it.position.into(), 50.0 * it.radius));
        let all = balls.chain(walls).chain(launchers).reduce(|a, b| a.union(b)).unwrap_or_default();
        let margin = 0.25 * all.size().max_element();
        all.inflate(if margin > 0.0 { margin } else { 1.0 })
    }
}
