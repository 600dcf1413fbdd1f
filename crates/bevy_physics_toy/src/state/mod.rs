//! The list of what makes up the simulated state, from which snapshots and checksums are made.

mod checksum;
mod snapshot;

use bevy::{prelude::*, reflect::GetTypeRegistration};
pub use checksum::checksum;
pub use snapshot::Snapshot;
use snapshot::{Column, Part, Single};
use std::any::TypeId;

/// Adds a game's own types to the simulated state, so that a [`Snapshot`] keeps them and
/// [`checksum`](checksum()) covers them. It registers them for reflection too.
pub trait KeepState {
    /// Keeps `C` wherever it is on a ball, a wall or another of the plugin's entities.
    fn keep_component<C: Component + Clone + Reflect + GetTypeRegistration>(&mut self)
    -> &mut Self;

    /// Keeps `R`, or its absence.
    fn keep_resource<R: Resource + Clone + Reflect + GetTypeRegistration>(&mut self) -> &mut Self;
}

#[derive(Resource, Default)]
struct Kept {
    takers: Vec<(TypeId, fn(&World) -> Box<dyn Part>)>,
    hashed_components: Vec<for<'w> fn(EntityRef<'w>) -> Option<&'w dyn PartialReflect>>,
    hashed_resources: Vec<fn(&World) -> Option<&dyn PartialReflect>>,
}

impl Kept {
    /// Returns the list, unless it had `T` already.
    fn add<T: GetTypeRegistration>(
        app: &mut App,
        take: fn(&World) -> Box<dyn Part>,
    ) -> Option<&mut Self> {
        let kept = app.register_type::<T>().world_mut().get_resource_or_init::<Self>().into_inner();
        let is_new = kept.takers.iter().all(|(known, _)| *known != TypeId::of::<T>());
        is_new.then(|| {
            kept.takers.push((TypeId::of::<T>(), take));
            kept
        })
    }
}

impl KeepState for App {
    fn keep_component<C: Component + Clone + Reflect + GetTypeRegistration>(
        &mut self,
    ) -> &mut Self {
        if let Some(kept) = Kept::add::<C>(self, Column::<C>::take) {
            kept.hashed_components.push(|entity| Some(entity.get::<C>()?));
        }
        self
    }

    fn keep_resource<R: Resource + Clone + Reflect + GetTypeRegistration>(&mut self) -> &mut Self {
        if let Some(kept) = Kept::add::<R>(self, Single::<R>::take) {
            kept.hashed_resources.push(|world| Some(world.get_resource::<R>()?));
        }
        self
    }
}

/// Has snapshots keep a component that affects no result, and so is left out of checksums.
pub(crate) fn keep_looks<C: Component + Clone + GetTypeRegistration>(app: &mut App) {
    Kept::add::<C>(app, Column::<C>::take);
}

pub(crate) fn plugin(app: &mut App) {
    keep_looks::<Transform>(app);
    keep_looks::<Name>(app);
    keep_looks::<crate::Paint>(app);
    keep_looks::<crate::WallPaint>(app);
}
