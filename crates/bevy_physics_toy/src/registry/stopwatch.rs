//! Times a behaviour's system.

use bevy::{
    ecs::system::{Adapt, RunSystemError},
    platform::time::Instant,
    prelude::*,
};
use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

/// Nanoseconds, shared between a system and its entry in the list.
#[derive(Clone, Default)]
pub(super) struct Stopwatch(Arc<AtomicU64>);

impl Stopwatch {
    pub fn read(&self) -> Duration {
        Duration::from_nanos(self.0.load(Ordering::Relaxed))
    }
}

impl<S: System<In = (), Out = ()>> Adapt<S> for Stopwatch {
    type In = ();
    type Out = ();

    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(()) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        let start = Instant::now();
        let outcome = run(());
        self.0.store(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        outcome
    }
}
