//! When ticks run, and their stages.

mod clock;
pub(crate) mod stages;

pub use clock::PhysicsClock;
pub(crate) use stages::plugin;
pub use stages::{PhysicsSystems, PhysicsTick, RunPhysics};
