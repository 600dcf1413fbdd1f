//! One of a behaviour's systems, in a form that can be added to another world too.

use super::{Behaviour, BehaviourId, register, stopwatch::Stopwatch};
use crate::schedule::PhysicsSystems;
use bevy::{
    ecs::{
        schedule::ScheduleConfigs,
        system::{IntoAdapterSystem, ScheduleSystem},
    },
    prelude::*,
};
use std::{any::TypeId, sync::Arc};

/// Names a part alike in every world, and is the system set that holds it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PartId {
    pub behaviour: BehaviourId,
    stage: PhysicsSystems,
    system: TypeId,
    /// Among those that are otherwise alike.
    count: usize,
}

#[derive(Clone)]
pub(crate) struct Part {
    pub id: PartId,
    make: Arc<dyn Fn(Stopwatch) -> ScheduleSystem + Send + Sync>,
}

impl Part {
    pub(super) fn new<M, S>(behaviour: &Behaviour, system: S, known: &[Self]) -> Self
    where
        S: IntoSystem<(), (), M> + Clone + Send + Sync + 'static,
    {
        let first = PartId {
            behaviour: behaviour.id,
            stage: behaviour.stage,
            system: TypeId::of::<S>(),
            count: 0,
        };
        let count = known.iter().filter(|part| PartId { count: 0, ..part.id } == first).count();
        let make = move |stopwatch| -> ScheduleSystem {
            Box::new(IntoSystem::into_system(IntoAdapterSystem::new(stopwatch, system.clone())))
        };
        Self { id: PartId { count, ..first }, make: Arc::new(make) }
    }

    pub fn copy(&self) -> ScheduleSystem {
        (self.make)(Stopwatch::default())
    }

    pub(super) fn timed_copy(&self, stopwatch: Stopwatch) -> ScheduleConfigs<ScheduleSystem> {
        (self.make)(stopwatch).into_configs()
    }

    pub fn add_copy_to(&self, app: &mut App) {
        register(app, Behaviour::new(self.id.behaviour, self.id.stage, ""), self.clone());
    }
}
