//! A stable order for things, which `Entity` and query order do not give.

use bevy::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering};

/// Rises with each thing spawned. Only the order of serials may affect a result, never their values,
/// because all worlds in a process draw on one counter.
#[derive(Component, Debug)]
pub(crate) struct Serial(u64);

impl Serial {
    /// The solver ids that one entity owns: a ball, a wall, and an arena's four sides.
    const PARTS: u64 = 6;

    /// Its place in the order, and the solver's id for its ball.
    pub fn id(&self) -> u64 {
        self.0
    }

    /// The solver's id for one of its five walls.
    pub fn wall_id(&self, wall: usize) -> u64 {
        self.0 + 1 + wall as u64
    }
}

impl Default for Serial {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(Self::PARTS, Ordering::Relaxed))
    }
}
