//! Scene files: a world's balls, walls and settings, written in RON. `docs/scenes.md` has the format.
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_physics_toy::{prelude::*, scene::PhysicsScene};
//! let scene: PhysicsScene = "(gravity: (0, -9.81), balls: [(position: (0, 5), radius: 0.5)])".parse()?;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, PhysicsToyPlugin::default()));
//! let spawned = scene.spawn(app.world_mut())?;
//! assert_eq!(spawned.balls.len(), 1);
//! # Ok::<(), bevy_physics_toy::scene::SceneError>(())
//! ```
//!
//! A scene is also a Bevy asset: see [`FollowScene`].

mod asset;
mod blocks;
mod capture;
mod check;
mod contacts;
mod effects;
mod error;
pub(crate) mod expression;
mod file;
mod format;
mod generate;
mod items;
mod joints;
mod link;
mod obj;
mod read;
mod rules;
mod running;
mod seats;
mod shapes;
pub(crate) mod sheet;
mod silhouette;
mod spawn;
mod spawner;
mod svg;
mod version;
mod write;

use crate::common::angles::turn;
pub use asset::FollowScene;
pub(crate) use asset::add_loader;
use bevy::prelude::*;
pub use error::SceneError;
pub use file::{Notice, SceneFile};
pub use format::{SceneLabel, Show};
pub use read::SceneReader;
#[cfg(feature = "inspector")]
pub(crate) use running::SceneClosing;
pub use running::{RunningScene, SceneOpened};
pub use spawn::SpawnedScene;
use std::sync::Arc;
#[cfg(feature = "inspector")]
pub(crate) use {
    blocks::BLOCK_Z,
    joints::PLAIN_JOINT,
    spawner::{LIQUID_Z, WATER},
};

/// A scene that has been read and checked, and is cheap to clone. Get one from a [`SceneReader`],
/// from `str::parse`, from the asset server, or from [`Self::capture`].
#[derive(Asset, TypePath, Clone, Debug)]
pub struct PhysicsScene {
    content: Arc<format::Scene>,
    /// Kept to say where a name is that the world turns out not to know.
    source: Arc<error::Source>,
    seed: u64,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<SceneReader>().add_plugins((asset::plugin, file::plugin));
}

impl PhysicsScene {
    /// The newest version of the format that this release reads.
    pub const VERSION: u32 = 2;

    /// The most that a scene file may hold, in bytes.
    pub const MAX_BYTES: u64 = 512 << 20;

    /// The most balls in a scene. It may have as many blocks, and as many joints.
    pub const MAX_BALLS: usize = 1_000_000;

    /// The most walls in a scene, counting each side of each shape.
    pub const MAX_WALLS: usize = 1_000_000;

    /// Its own title, or else the name of its file.
    pub fn title(&self) -> &str {
        let file = self.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        if self.content.title.is_empty() { file } else { &self.content.title }
    }

    /// The files on disk that it was [read](SceneReader::read) from: its own, then its shape files.
    pub fn files(&self) -> &[std::path::PathBuf] {
        &self.source.files
    }

    /// One line on what the scene shows. It may be empty.
    pub fn description(&self) -> &str {
        &self.content.description
    }

    /// How it asks to be presented.
    pub fn show(&self) -> &Show {
        &self.content.show
    }

    /// Whether it has instructions, sliders, plots or instruments, and so is best opened in the lab.
    pub fn is_experiment(&self) -> bool {
        self.content.lab.is_some()
    }

    /// Ticks a second.
    pub fn tick_hz(&self) -> f64 {
        self.content.tick_hz.unwrap_or(64.0)
    }

    /// What its crowds, its terrain and [`PhysicsRng`](crate::PhysicsRng) start from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Replaces the scene's own seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// An error that names this scene's file, and the line of a field such as `show.panels[1]`.
    fn error_at(&self, field: &str, problem: impl Into<String>) -> SceneError {
        self.source.error_at(field, problem.into())
    }

    /// What a camera should show: the scene's `view`, else its arenas, else all that is in it.
    pub fn view(&self) -> Rect {
        let scene = &self.content;
        let corners = scene.all_arenas().flat_map(|arena| {
            let min = arena.min;
            let max = arena.max;
            [min, max, min.with_x(max.x), max.with_x(min.x)]
                .map(|corner| (arena.position + turn(arena.angle) * corner.as_dvec2()).as_vec2())
        });
        let arena =
            corners.map(|corner| Rect::from_corners(corner, corner)).reduce(|a, b| a.union(b));
        if let Some(view) = scene.view.map(Rect::from).or(arena) {
            return view;
        }
        let around = |point: Vec2, reach: Vec2| Rect::from_center_half_size(point, reach);
        let balls = scene.balls.iter().map(|ball| {
            let crowd = ball.crowd.as_ref().map_or(Vec2::ZERO, |crowd| crowd.size);
            around(ball.position.as_vec2(), 4.0 * ball.radius + 0.5 * crowd)
        });
        let walls = scene.walls.iter().flat_map(|wall| {
            [wall.from, wall.to].map(|end| around(wall.position.as_vec2() + end, Vec2::ZERO))
        });
        let shapes =
            scene.shapes.iter().map(|shape| around(shape.position.as_vec2(), shape.reach()));
        let sources = scene.launchers.iter().map(|launcher| (launcher.position, launcher.radius));
        let sources =
            sources.chain(scene.emitters.iter().map(|emitter| (emitter.position, emitter.radius)));
        let sources =
            sources.chain(scene.effects.iter().map(|effect| (effect.position, effect.radius)));
        let sources =
            sources.map(|(position, radius)| around(position, Vec2::splat(50.0 * radius)));
        let blocks = scene
            .blocks
            .iter()
            .map(|block| around(block.position.as_vec2(), Vec2::splat(block.reach())));
        let fixed = scene.joints.iter().flat_map(|joint| joint.to.iter().chain(&joint.wheels));
        let all = balls
            .chain(blocks)
            .chain(fixed.map(|&point| around(point, Vec2::ZERO)))
            .chain(walls)
            .chain(shapes)
            .chain(sources)
            .reduce(|a, b| a.union(b));
        let all = all.unwrap_or_default();
        let margin = 0.25 * all.size().max_element();
        all.inflate(if margin > 0.0 { margin } else { 1.0 })
    }
}

/// What the lab edits beside the things themselves.
#[cfg(feature = "inspector")]
impl PhysicsScene {
    pub(crate) fn sheet(&self) -> sheet::Sheet {
        self.content.lab.as_deref().cloned().unwrap_or_default()
    }

    /// Whether it would open in this world.
    pub(crate) fn check_in(&self, world: &World) -> Result<(), SceneError> {
        self.check_names(world).map(drop)
    }

    pub(crate) fn with_sheet(&self, title: &str, view: Rect, sheet: sheet::Sheet) -> Self {
        let content = format::Scene {
            title: title.to_owned(),
            view: Some(view.into()),
            lab: (sheet != default()).then(|| Box::new(sheet)),
            ..(*self.content).clone()
        };
        Self { content: Arc::new(content), ..self.clone() }
    }
}
