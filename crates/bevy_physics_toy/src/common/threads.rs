//! Work over many balls, on Bevy's compute pool.

use bevy::{
    ecs::query::{IterQueryData, QueryFilter, QueryItem},
    prelude::*,
    tasks::ComputeTaskPool,
};

/// A pass over fewer entities than this does not repay waking a thread.
const MANY: usize = 20_000;

/// A [`Fork`](physics_toy_core::Fork).
pub(crate) fn fork(work: &(dyn Fn() + Sync)) {
    let Some(pool) = ComputeTaskPool::try_get().filter(|pool| pool.thread_num() > 1) else {
        return work();
    };
    pool.scope(|scope| {
        (1..pool.thread_num()).for_each(|_| scope.spawn(async { work() }));
        work();
    });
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
