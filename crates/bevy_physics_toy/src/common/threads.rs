//! Work over many balls, on Bevy's compute pool.

use bevy::{
    ecs::query::{IterQueryData, QueryFilter, QueryItem},
    prelude::*,
    tasks::ComputeTaskPool,
};
use physics_toy_core::{Spawn, Threads};
use std::sync::{LazyLock, OnceLock};

/// A pass over fewer entities than this does not repay waking a thread.
const MANY: usize = 20_000;

/// The calling thread and helpers from the pool, as many in all as that has.
pub(crate) fn compute_pool() -> &'static Threads {
    static POOLED: OnceLock<Threads> = OnceLock::new();
    static ALONE: LazyLock<Threads> = LazyLock::new(Threads::default);
    let Some(pool) = ComputeTaskPool::try_get() else { return &ALONE };
    let spawn: Spawn = |help| ComputeTaskPool::get().spawn(async move { help() }).detach();
    POOLED.get_or_init(|| Threads::new(pool.thread_num(), spawn))
}

/// Does the `work` for each item, in no set order.
#[inline(always)]
pub(crate) fn share<D: IterQueryData, F: QueryFilter>(
    query: &mut Query<D, F>,
    work: impl Fn(QueryItem<D>) + Clone + Send + Sync,
) {
    if query.iter().size_hint().0 >= MANY && ComputeTaskPool::try_get().is_some() {
        query.par_iter_mut().for_each(work);
    } else {
        each(query, work);
    }
}

/// As `for_each`, which would leave a call, with its item on the stack, in the loop.
#[inline(always)]
pub(crate) fn each<D: IterQueryData, F: QueryFilter>(
    query: &mut Query<D, F>,
    mut work: impl FnMut(QueryItem<D>),
) {
    query.iter_mut().fold(
        (),
        #[inline(always)]
        |(), item| work(item),
    );
}
