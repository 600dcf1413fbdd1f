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

mod allowance;
mod ball;
mod body;
mod bounds;
mod broad_phase;
mod coasting;
mod drift;
mod forces;
mod grid;
mod lanes;
mod layers;
mod motion;
mod overlap;
mod pair;
pub mod particles;
mod paths;
mod proximity;
mod report;
mod resting;
pub mod rooms;
mod roster;
mod sensors;
mod setters;
mod shape;
mod sleep;
mod solver;
mod spare;
mod sphere;
mod stepper;
mod stiffness;
mod surface;
mod survey;
mod sweep;
mod threads;
mod timing;
mod touches;
mod wall;
mod wall_set;
mod watch_list;

pub use ball::{Ball, Fault, Id, Moved};
pub use forces::Forces;
pub use glam::DVec2;
pub use lanes::LaneWidth;
pub use layers::Layers;
pub use report::{Impact, Report};
pub use shape::WallShape;
pub use sleep::Rest;
pub use solver::{Memory, Solver};
pub use sphere::Sphere;
pub use surface::{CombineRule, Surface};
pub use survey::{Spot, Survey, Thing};
pub use threads::Fork;
pub use touches::Touch;
pub use wall::{Wall, WallMotion};
pub use wall_set::WallSet;
