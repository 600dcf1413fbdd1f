//! Snapshots of a run, from which any of its ticks can be reached again.

use crate::{pipeline::run::run_tick, schedule::PhysicsClock, snapshot::Snapshot};
use bevy::{platform::time::Instant, prelude::*};
use std::{collections::VecDeque, time::Duration};

/// The most that they hold together.
pub(super) const MOST_BYTES: usize = 128 << 20;

/// The ticks between two take this many times as long as making one does.
const THRIFT: u32 = 100;

/// In ticks. A browser's clock is too coarse to time a small scene by.
const SPACING: std::ops::RangeInclusive<u64> = 32..=4096;

#[derive(Default)]
pub(super) struct Keyframes {
    /// Each with the ticks that had run, in rising order.
    frames: VecDeque<(u64, Snapshot)>,
    bytes: usize,
    /// How much longer the ticks must take before the next is due.
    debt: Duration,
}

impl Keyframes {
    /// Call it once before each tick, with the time that the last one took.
    pub fn is_due(&mut self, now: u64, tick_time: Duration) -> bool {
        self.debt = self.debt.saturating_sub(tick_time);
        self.frames.back().is_none_or(|&(last, _)| {
            let spacing = if self.debt.is_zero() { SPACING.start() } else { SPACING.end() };
            now >= last + spacing
        })
    }

    /// Unless it `marks_repeats`, it costs the ticks that follow nothing, and their hits are never repeats.
    pub fn add(&mut self, world: &World, marks_repeats: bool) {
        let start = Instant::now();
        let Some(snapshot) = Snapshot::take(world) else { return };
        self.debt = THRIFT * start.elapsed();
        self.bytes += snapshot.size();
        let snapshot = if marks_repeats { snapshot } else { snapshot.uncounted() };
        self.frames.push_back((world.resource::<PhysicsClock>().ticks(), snapshot));
    }

    /// The last that is no later than this tick, or else the first.
    pub fn nearest(&self, tick: u64) -> Option<(u64, &Snapshot)> {
        let later = self.frames.partition_point(|&(kept, _)| kept <= tick);
        self.frames.get(later.saturating_sub(1)).map(|(kept, snapshot)| (*kept, snapshot))
    }

    pub fn forget_from(&mut self, tick: u64) {
        while let Some((_, snapshot)) = self.frames.pop_back_if(|(kept, _)| *kept >= tick) {
            self.bytes -= snapshot.size();
        }
    }

    /// Keeps those that lead to this tick and later ones, as far as there is room.
    pub fn forget_oldest(&mut self, tick: u64) {
        while self.frames.get(1).is_some_and(|&(next, _)| next <= tick || self.bytes > MOST_BYTES) {
            self.bytes -= self.frames.pop_front().map_or(0, |(_, oldest)| oldest.size());
        }
    }

    /// Forgets every other one, if there is no more room.
    pub fn thin_out(&mut self) {
        if self.bytes > MOST_BYTES {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.bytes = self.frames.iter().map(|(_, snapshot)| snapshot.size()).sum();
        }
    }
}

/// Runs ticks at once, outside their schedule, for as long as it `goes_on`.
pub(super) fn replay(world: &mut World, mut goes_on: impl FnMut(&mut World) -> bool) {
    let tick = world.resource::<PhysicsClock>().tick(world.resource());
    let mut time = Time::<()>::default();
    time.advance_by(tick);
    let of_frame = std::mem::replace(&mut *world.resource_mut::<Time>(), time);
    while goes_on(world) {
        run_tick(world, tick);
    }
    *world.resource_mut::<Time>() = of_frame;
}
