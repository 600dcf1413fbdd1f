//! The list of what makes up the simulated state, from which snapshots and checksums are made.

pub(crate) mod members;
mod parts;
mod random;

use bevy::{
    ecs::{component::ComponentId, entity_disabling::Disabled},
    prelude::*,
    reflect::GetTypeRegistration,
};
pub(crate) use members::{Members, Renaming};
use parts::{Column, Single, Switches};
pub(crate) use parts::{Part, renamed};
pub use random::PhysicsRng;
use std::{any::TypeId, sync::Arc};
use xxhash_rust::xxh3::xxh3_64;

/// Adds a game's own types to the simulated state, so that a [`Snapshot`](crate::Snapshot) keeps them,
/// a [`Forecast`](crate::Forecast) has them, and [`checksum`](crate::checksum) covers them. It registers them for reflection too.
///
/// If an entity comes back under a new id, each `Entity` in a kept value follows it.
pub trait KeepState {
    /// Keeps `C`, and makes every entity that has one a part of the state, as a ball is.
    fn keep_component<C: Component + Clone + Reflect + GetTypeRegistration>(&mut self)
    -> &mut Self;

    /// Keeps `R`, or its absence.
    fn keep_resource<R: Resource + Clone + Reflect + GetTypeRegistration>(&mut self) -> &mut Self;
}

/// Copies one part of the state.
type Taker = fn(&World, &Members) -> Box<dyn Part>;

#[derive(Resource, Default)]
pub(crate) struct Kept {
    types: Vec<TypeId>,
    pub takers: Vec<Taker>,
    /// For each type that was given to [`KeepState`]: what does the same for another app.
    pub keepers: Vec<fn(&mut App)>,
    /// The components that make an entity a part of the state.
    enlisting: Vec<ComponentId>,
    /// Each comes with a hash of its type's path, which does not depend on the order of this list.
    pub hashed_components: Vec<(u64, for<'w> fn(EntityRef<'w>) -> Option<&'w dyn PartialReflect>)>,
    pub hashed_resources: Vec<(u64, fn(&World) -> Option<&dyn PartialReflect>)>,
}

impl Kept {
    pub fn has<T: 'static>(&self) -> bool {
        self.types.contains(&TypeId::of::<T>())
    }

    /// Returns the list, unless it had `T` already.
    fn add<T: GetTypeRegistration>(app: &mut App, take: Taker) -> Option<&mut Self> {
        let kept = app.register_type::<T>().world_mut().get_resource_or_init::<Self>().into_inner();
        (!kept.types.contains(&TypeId::of::<T>())).then(|| {
            kept.types.push(TypeId::of::<T>());
            kept.takers.push(take);
            kept
        })
    }
}

fn hash_of_type<T: GetTypeRegistration>() -> u64 {
    xxh3_64(T::get_type_registration().type_info().type_path().as_bytes())
}

impl KeepState for App {
    fn keep_component<C: Component + Clone + Reflect + GetTypeRegistration>(
        &mut self,
    ) -> &mut Self {
        let id = self.world_mut().register_component::<C>();
        if let Some(kept) = Kept::add::<C>(self, Column::<C>::take) {
            kept.enlisting.push(id);
            kept.keepers.push(|app| _ = app.keep_component::<C>());
            kept.hashed_components.push((hash_of_type::<C>(), |entity| Some(entity.get::<C>()?)));
        }
        self
    }

    fn keep_resource<R: Resource + Clone + Reflect + GetTypeRegistration>(&mut self) -> &mut Self {
        self.world_mut().register_component::<R>();
        if let Some(kept) = Kept::add::<R>(self, Single::<R>::take) {
            kept.keepers.push(|app| _ = app.keep_resource::<R>());
            kept.hashed_resources
                .push((hash_of_type::<R>(), |world| Some(world.get_resource::<R>()?)));
        }
        self
    }
}

/// Has snapshots keep a component that is left out of checksums. It makes no entity a part of the
/// state.
pub(crate) fn keep_looks<C: Component + Clone + Reflect + GetTypeRegistration>(app: &mut App) {
    Kept::add::<C>(app, Column::<C>::take);
}

/// Has snapshots keep something that is neither a component nor a resource.
pub(crate) fn keep_part(app: &mut App, take: Taker) {
    app.world_mut().get_resource_or_init::<Kept>().takers.push(take);
}

pub(crate) fn plugin(app: &mut App) {
    keep_looks::<Transform>(app);
    keep_looks::<Name>(app);
    keep_looks::<Disabled>(app);
    keep_part(app, Switches::take);
    app.init_resource::<Snapshots>().add_plugins(random::plugin);
}

/// Counts the snapshots that have been taken of this world, and not dropped.
#[derive(Resource, Default)]
pub(crate) struct Snapshots(Arc<()>);

impl Snapshots {
    /// What a snapshot holds, to be counted.
    pub fn token(&self) -> Arc<()> {
        self.0.clone()
    }

    pub fn are_any(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}
