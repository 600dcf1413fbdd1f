//! An exact solver for 2D balls, blocks, joints and walls, with no ECS.
//!
//! Fast pairs collide at their exact time of impact. Pairs that close slowly become soft resting
//! contacts, so piles settle without a flood of events. Every threshold comes from radii,
//! accelerations and the tick, so any length unit works. The same input gives the same bits.
//!
//! Add balls and walls to a [`World`], and step it. It keeps them until they are removed.
//!
//! ```
//! use physics_toy_core::{Ball, DVec2, Surface, Wall, WallShape, World};
//!
//! let mut world = World::default();
//! world.set_gravity(DVec2::new(0.0, -9.81))?;
//! world.add_wall(Wall::new(WallShape::Segment([DVec2::NEG_X, DVec2::X])))?;
//! let ball = Ball::new(DVec2::new(0.0, 2.0), 0.1).with_surface(Surface::new(0.5, 0.3));
//! let ball = world.add_ball(ball)?;
//!
//! let mut bounces = 0;
//! for _ in 0..180 {
//!     world.step(1.0 / 60.0);
//!     bounces += world.report().impacts.len();
//! }
//! let height = world.state(ball).unwrap().position.y;
//! assert!(bounces > 3 && (height - 0.1).abs() < 1e-3);
//! # Ok::<(), physics_toy_core::Fault>(())
//! ```

mod bodies;
mod broad_phase;
mod common;
mod contacts;
mod equations;
mod geometry;
mod impacts;
mod islands;
mod joints;
pub mod particles;
mod queries;
mod slate;
mod solver;
mod world;

pub use bodies::{
    Ball, BallHandle, BallState, Cloth, CombineRule, Cushioning, Forces, Layers, Sphere, Surface,
    Torque, Wall, WallMotion, WallSet, rooms,
};
pub use common::{Fault, Id, LaneWidth, Spawn, Threads};
pub use contacts::{
    Bearing, Breakage, Contact, Hook, Impact, Mooring, Peak, PendingContact, Report,
    RestingManifold,
};
pub use geometry::{BlockShape, Convex, WallShape};
pub use glam::DVec2;
pub use islands::Rest;
pub use joints::{Freedom, Joint, JointHandle, JointKind, JointLoad, JointMemory, Motor};
pub use queries::{Spot, Survey, Thing};
pub use slate::{Hole, Hop, Rails, Slate};
pub use world::{Memory, Stride, Support, World};
