//! Exact, fast 2D physics for Bevy games of balls, blocks and sparks.
//!
//! Add [`PhysicsToyPlugin`] and spawn a [`Ball`]. Each of the [`behaviours`] is one system with its
//! own switch in [`Behaviours`], and a game adds its own with [`AddBehaviour`].
//!
//! There is no length unit to configure: metres and pixels both work. Times are in seconds, and y
//! is up.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `draw` | drawing of whatever has a [`Paint`] or a [`WallPaint`], and of [`particles`] |
//! | `inspector` | the `inspector` module: an egui panel, and the lab. It includes `scene` |
//! | `serialize` | serde's traits on every component and setting |
//! | `scene` | the `scene` module: scene files |

pub mod behaviours;
mod common;
mod components;
#[cfg(feature = "draw")]
mod draw;
mod forecast;
#[cfg(feature = "inspector")]
pub mod inspector;
pub mod particles;
mod pipeline;
mod queries;
mod registry;
#[cfg(feature = "scene")]
pub mod scene;
mod schedule;
mod snapshot;
mod state;

pub use components::{
    Angle, AtRest, Ball, Block, BlockPart, BodyState, Broken, Bulk, BulkItem, Cling, CombineRule,
    ContactEnded, ContactHook, ContactStarted, Crushed, Forces, Hit, Hop, Joint, JointAnchor,
    JointBroke, JointEnd, JointKind, JointLoad, Layers, LockRotation, Mass, Motor, Paint,
    PaintStyle, Parked, PendingContact, PhysicsMaterial, PhysicsMaterials, Roll, SensorEntered,
    SensorExited, ShowSpin, Spin, Steering, SteeringItem, Stiffness, Surface, Trail, Velocity,
    WallPaint,
};
pub use forecast::{BallMut, Forecast, SolverCopy};
/// The solver beneath the plugin, for a [`SolverCopy`].
pub use physics_toy_core as solver;
pub use physics_toy_core::{BallState, LaneWidth};
pub use pipeline::PhysicsStats;
pub use queries::{Among, Found, PhysicsQuery, Totals};
pub use registry::{
    AddBehaviour, Behaviour, BehaviourId, Behaviours, Number, Parameter, UnknownBehaviour,
};
pub use schedule::{PhysicsClock, PhysicsSystems, PhysicsTick, RunPhysics};
pub use snapshot::{Snapshot, checksum};
pub use state::{KeepState, PhysicsRng};

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use pipeline::step::Simulation;
use std::sync::Arc;

/// Everything that a game usually names.
pub mod prelude {
    #[cfg(feature = "inspector")]
    pub use crate::inspector::PhysicsInspectorPlugin;
    pub use crate::{
        AddBehaviour, Among, Angle, AtRest, Ball, Behaviour, BehaviourId, Behaviours, Block,
        BlockPart, BodyState, Broken, Bulk, Cling, CombineRule, ContactEnded, ContactHook,
        ContactStarted, Crushed, Forces, Forecast, Hit, Hop, Joint, JointAnchor, JointBroke,
        JointEnd, JointKind, JointLoad, KeepState, Layers, LockRotation, Mass, Motor, Paint,
        PaintStyle, Parameter, Parked, PendingContact, PhysicsClock, PhysicsMaterial,
        PhysicsMaterials, PhysicsQuery, PhysicsRng, PhysicsStats, PhysicsSystems, PhysicsTick,
        PhysicsToyPlugin, Roll, RunPhysics, SensorEntered, SensorExited, ShowSpin, Snapshot, Spin,
        Steering, Stiffness, Surface, Totals, Trail, Velocity, WallPaint, behaviours::*,
        particles::*,
    };
}

/// Simulates every [`Ball`], [`Block`] and [`Joint`], with all the built-in [`behaviours`] switched on.
///
/// It runs [`PhysicsTick`] from `FixedPostUpdate`, in the stages of [`PhysicsSystems`], and then
/// interpolates each ball's `Transform` for drawing. It spawns no camera, window or wall, reads no
/// input, and leaves the tick rate (`Time<Fixed>`) to the app.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PhysicsToyPlugin {
    seed: u64,
    lane_width: LaneWidth,
    schedule: Option<InternedScheduleLabel>,
}

impl PhysicsToyPlugin {
    /// Seeds [`PhysicsRng`]. The default seed is 0.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Chooses the vector instructions. It changes no result, and is for showing that.
    pub fn with_lane_width(mut self, width: LaneWidth) -> Self {
        self.lane_width = width;
        self
    }

    /// Runs the ticks from another schedule than `FixedPostUpdate`, in the set [`RunPhysics`]. Each
    /// is as long as `Res<Time>` says there. Only in a fixed schedule is drawing interpolated.
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = Some(schedule.intern());
        self
    }
}

impl Plugin for PhysicsToyPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(PhysicsRng::seeded(self.seed)).add_plugins((
            schedule::plugin,
            state::plugin,
            components::plugin,
            pipeline::plugin,
            behaviours::plugin,
            queries::plugin,
            snapshot::plugin,
        ));
        app.world_mut().resource_mut::<Simulation>().set_lane_width(self.lane_width);
        pipeline::run_from(app, self.schedule.unwrap_or(FixedPostUpdate.intern()));
        let copy = Self { schedule: None, ..self.clone() };
        app.insert_resource(forecast::Builder(Arc::new(move |app| {
            _ = app.add_plugins(copy.clone())
        })));
        #[cfg(feature = "scene")]
        app.add_plugins(scene::plugin);
    }

    // Only now is it known whether the app has assets and a renderer, and has added lyon itself.
    #[cfg(any(feature = "draw", feature = "scene"))]
    fn finish(&self, app: &mut App) {
        #[cfg(feature = "scene")]
        scene::add_loader(app);
        #[cfg(feature = "draw")]
        draw::add_if_rendering(app);
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/plugin.md")]
struct PluginGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/particles.md")]
struct ParticlesPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/behaviours.md")]
struct BehavioursPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/blocks.md")]
struct BlocksPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/lab.md")]
struct LabPage;
