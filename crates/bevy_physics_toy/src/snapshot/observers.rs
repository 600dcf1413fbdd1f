//! Keeps an entity's observers for as long as a snapshot could bring the entity back.
//!
//! An observer cannot be copied, and Bevy despawns it with the last entity that it watches. So it is
//! taken out of the world just before that, and is held by the snapshots that saw it.

use crate::state::Renaming;
use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled, observer::ObservedBy, query::Allow},
    prelude::*,
};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

enum Whereabouts {
    At(Entity),
    /// Taken out, after this many of the entities that it watched had gone.
    Held(Box<Observer>, usize),
}

type Shared = Mutex<Whereabouts>;

/// The observers that some snapshot has seen.
#[derive(Resource, Default)]
struct Seen(Mutex<EntityHashMap<Weak<Shared>>>);

/// A snapshot's observers, each with the entities that it watched.
#[derive(Clone, Default)]
pub(super) struct Observers(Vec<(Arc<Shared>, Vec<Entity>)>);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Seen>().add_observer(hold_on_despawn);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What an observer watches that still exists, and how many others it lists.
fn watched(world: &World, observer: Entity) -> Option<(Vec<Entity>, usize)> {
    let listed = world.get::<Observer>(observer)?.descriptor().entities();
    let exists = |&entity: &Entity| entity != observer && world.get_entity(entity).is_ok();
    let living: Vec<_> = listed.iter().copied().filter(exists).collect();
    let gone = listed.len() - living.len();
    Some((living, gone))
}

fn hold_on_despawn(
    despawn: On<Despawn, ObservedBy>,
    observed: Query<&ObservedBy, Allow<Disabled>>,
    seen: Res<Seen>,
    mut commands: Commands,
) {
    for &observer in observed.get(despawn.entity).map_or(&[][..], ObservedBy::get) {
        let Some(shared) = lock(&seen.0).get(&observer).and_then(Weak::upgrade) else { continue };
        // This is queued before Bevy's own command to despawn it.
        commands.queue(move |world: &mut World| {
            if let Some((living, gone)) = watched(world, observer)
                && living.is_empty()
                && let Some(held) = world.entity_mut(observer).take::<Observer>()
            {
                *lock(&shared) = Whereabouts::Held(Box::new(held), gone);
            }
        });
    }
}

impl Observers {
    /// Those that watch any entity.
    pub fn take(world: &World) -> Self {
        let (Some(seen), Some(mut observers)) =
            (world.get_resource::<Seen>(), world.try_query::<(Entity, &Observer)>())
        else {
            return Self::default();
        };
        let mut seen = lock(&seen.0);
        seen.retain(|_, shared| shared.strong_count() > 0);
        let share = |(entity, observer): (Entity, &Observer)| {
            let watched = observer.descriptor().entities();
            (!watched.is_empty()).then(|| {
                let known = seen.get(&entity).and_then(Weak::upgrade);
                let shared = known.unwrap_or_else(|| Arc::new(Mutex::new(Whereabouts::At(entity))));
                seen.insert(entity, Arc::downgrade(&shared));
                (shared, watched.to_vec())
            })
        };
        Self(observers.iter(world).filter_map(share).collect())
    }

    /// Has each watch the entities that have come back under new ids.
    pub fn restore(&self, world: &mut World, renaming: &Renaming) {
        for (shared, then) in &self.0 {
            let returned =
                then.iter().filter_map(|old| renaming.ids.get(old).filter(|&new| new != old));
            let mut returned: Vec<_> =
                returned.copied().filter(|&new| world.get_entity(new).is_ok()).collect();
            let current = match *lock(shared) {
                Whereabouts::At(entity) => watched(world, entity),
                Whereabouts::Held(_, gone) => Some((Vec::new(), gone)),
            };
            // With none, the game has despawned the observer itself.
            let Some((living, gone)) = current else { continue };
            returned.retain(|entity| !living.contains(entity));
            if returned.is_empty() {
                continue;
            }
            let home = world.spawn_empty().id();
            let whereabouts = std::mem::replace(&mut *lock(shared), Whereabouts::At(home));
            let observer = match whereabouts {
                Whereabouts::Held(observer, _) => Some(*observer),
                Whereabouts::At(entity) => {
                    let observer = world.entity_mut(entity).take::<Observer>();
                    world.despawn(entity);
                    observer
                }
            };
            // It still counts those that have gone, so it watches itself in the place of each.
            let entities =
                living.into_iter().chain(returned).chain(std::iter::repeat_n(home, gone));
            if let Some(observer) = observer {
                world.entity_mut(home).insert(observer.with_entities(entities));
            }
            lock(&world.resource::<Seen>().0).insert(home, Arc::downgrade(shared));
        }
        world.flush();
    }
}
