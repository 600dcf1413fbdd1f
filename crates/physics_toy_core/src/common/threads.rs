//! Shares work between the caller's threads, in parts that do not depend on how many there are.

use std::sync::{Mutex, PoisonError};

/// About how many balls make a part. Less work than this does not repay waking a thread.
const PART: usize = 6000;

/// Calls a function once on each of any number of threads, and waits for them all.
pub type Fork = fn(&(dyn Fn() + Sync));

/// The default is the calling thread alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Threads(pub Option<Fork>);

impl Threads {
    /// Does the `work` of each part, in no set order.
    pub fn share<T>(self, parts: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(T) + Sync) {
        let Some(fork) = self.0.filter(|_| parts.len() > 1) else { return parts.for_each(work) };
        let parts = Mutex::new(parts);
        let next = || parts.lock().unwrap_or_else(PoisonError::into_inner).next();
        fork(&|| std::iter::from_fn(next).for_each(&work));
    }
}

/// How many of these balls go in each part: all, or enough for an even number of parts.
pub(crate) fn part_size(ball_count: usize) -> usize {
    let parts = if ball_count <= PART { 1 } else { 2 * ball_count.div_ceil(2 * PART) };
    ball_count.div_ceil(parts).max(1)
}
