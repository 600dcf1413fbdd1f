//! Exact, fast 2D physics for Bevy games of balls, walls and sparks.
//!
//! Add [`PhysicsToyPlugin`] and spawn a [`Ball`]. Each of the [`behaviours`] is one system with its
//! own switch in [`Behaviours`], and a game adds its own with [`AddBehaviour`].
//!
//! There is no length unit to configure: metres and pixels both work. Times are in seconds, and y
//! is up.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `draw` | drawing of whatever has a [`Paint`] or an [`Outline`] |
//! | `inspector` | the `inspector` module: an egui panel |
//! | `scene` | the `scene` module: scene files |

pub mod behaviours;
mod body;
mod checksum;
mod clock;
#[cfg(feature = "draw")]
mod draw;
mod faults;
#[cfg(feature = "inspector")]
pub mod inspector;
mod messages;
mod paint;
mod placement;
mod random;
mod registry;
#[cfg(feature = "scene")]
pub mod scene;
mod schedule;
mod serial;
mod stats;
mod step;

pub use body::{Ball, BodyState, Forces, Mass, Spin, Surface, Velocity};
pub use checksum::checksum;
pub use clock::PhysicsClock;
pub use messages::{ContactEnded, ContactStarted, Hit};
pub use paint::{Outline, Paint};
pub use random::PhysicsRng;
pub use registry::{
    AddBehaviour, Behaviour, BehaviourId, Behaviours, Number, Parameter, UnknownBehaviour,
};
pub use schedule::{PhysicsSystems, PhysicsTick};
pub use stats::PhysicsStats;

use bevy::prelude::*;

/// Everything that a game usually names.
pub mod prelude {
    #[cfg(feature = "inspector")]
    pub use crate::inspector::PhysicsInspectorPlugin;
    pub use crate::{
        AddBehaviour, Ball, Behaviour, BehaviourId, Behaviours, BodyState, ContactEnded,
        ContactStarted, Forces, Hit, Mass, Outline, Paint, Parameter, PhysicsClock, PhysicsRng,
        PhysicsStats, PhysicsSystems, PhysicsTick, PhysicsToyPlugin, Spin, Surface, Velocity,
        behaviours::*,
    };
}

/// Simulates every [`Ball`], with all the built-in [`behaviours`] switched on.
///
/// It runs [`PhysicsTick`] from `FixedPostUpdate`, in the stages of [`PhysicsSystems`], and then
/// interpolates each ball's `Transform` for drawing. It spawns no camera, window or wall, reads no
/// input, and leaves the tick rate (`Time<Fixed>`) to the app.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PhysicsToyPlugin {
    seed: u64,
}

impl PhysicsToyPlugin {
    /// Seeds [`PhysicsRng`]. The default seed is 0.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }
}

impl Plugin for PhysicsToyPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(PhysicsRng::seeded(self.seed)).add_plugins((
            schedule::plugin,
            clock::plugin,
            placement::plugin,
            step::plugin,
            messages::plugin,
            stats::plugin,
            behaviours::plugin,
        ));
    }

    // Only now is it known whether the app has a renderer, and has added lyon itself.
    #[cfg(feature = "draw")]
    fn finish(&self, app: &mut App) {
        draw::add_if_rendering(app);
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/plugin.md")]
struct PluginGuide;
