//! An exact solver for 2D balls and walls, with no ECS.
//!
//! Fast pairs collide at their exact time of impact. Pairs that close slowly become soft resting
//! contacts, so piles settle without a flood of events. Every threshold comes from radii,
//! accelerations and the tick, so any length unit works. The same input gives the same bits.
//!
//! ```
//! use physics_toy_core::{Ball, DVec2, Id, Solver};
//!
//! let ball = |serial, x| Ball::new(Id { serial, owner: 0 }, DVec2::new(x, 0.0), 0.5);
//! let mut solver = Solver::default();
//! solver.add_ball(ball(0, 0.0).with_velocity(DVec2::new(1000.0, 0.0)))?;
//! solver.add_ball(ball(1, 2.0))?;
//! solver.step(1.0 / 60.0);
//!
//! assert_eq!(solver.report().impacts.len(), 1);
//! assert!((solver.ball(1).unwrap().velocity.x - 1000.0).abs() < 1e-9);
//! # Ok::<(), physics_toy_core::Fault>(())
//! ```

mod bodies;
mod broad_phase;
mod common;
mod contacts;
mod geometry;
mod impacts;
mod islands;
pub mod particles;
mod queries;
mod solver;
mod world;

pub use bodies::{
    Ball, CombineRule, Forces, Layers, Moved, Sphere, Surface, Wall, WallMotion, WallSet, rooms,
};
pub use common::{Fault, Fork, Id, LaneWidth};
pub use contacts::{Impact, Report, Touch};
pub use geometry::WallShape;
pub use glam::DVec2;
pub use islands::Rest;
pub use queries::{Spot, Survey, Thing};
pub use world::{Memory, Solver};
