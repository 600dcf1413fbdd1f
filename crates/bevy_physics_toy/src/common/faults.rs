//! One warning for each entity that cannot be simulated.

use bevy::{
    ecs::{entity::EntityHashSet, system::SystemParam},
    prelude::*,
};
use std::fmt::Display;

/// Keeps a world from warning. A forecast has it, since the real run warns.
#[derive(Resource, Default)]
pub(crate) struct Quiet;

#[derive(SystemParam)]
pub(crate) struct Faults<'w, 's> {
    names: Query<'w, 's, &'static Name>,
    quiet: Option<Res<'w, Quiet>>,
    /// Those at fault in the last tick, and in this one.
    known: Local<'s, [EntityHashSet; 2]>,
}

impl Faults<'_, '_> {
    /// Call once a tick, before any report. An entity that was mended may then be warned of again.
    pub fn begin_tick(&mut self) {
        self.known.swap(0, 1);
        self.known[1].clear();
    }

    #[cold]
    pub fn report(&mut self, kind: &str, entity: Entity, fault: impl Display) {
        if self.quiet.is_none() && self.known[1].insert(entity) && !self.known[0].contains(&entity)
        {
            let name = self.names.get(entity).map(|name| format!(" ({name})")).unwrap_or_default();
            warn!("{kind} {entity}{name} is left out of the simulation: {fault}");
        }
    }
}
