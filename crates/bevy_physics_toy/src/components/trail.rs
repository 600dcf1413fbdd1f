//! The path that a ball has lately taken.

use super::BodyState;
use crate::{
    common::ranges,
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick},
    state::keep_looks,
};
use bevy::{math::DVec2, prelude::*};
use std::collections::VecDeque;

/// The most points in a path, however long its trail.
const MOST_POINTS: usize = 4096;

/// Has a ball with a [`Paint`](crate::Paint) leave a fading line. It affects no motion.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(TrailPath)]
#[non_exhaustive]
#[type_path = "bevy_physics_toy::trail"]
pub struct Trail {
    /// How far into the past it reaches, up to 4,096 ticks.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub seconds: f32,
    /// As a share of the ball's diameter.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub width: f32,
}

physics_toy_core::setters!(Trail {
    with_width(width: f32),
});

impl Trail {
    /// A narrow trail that lasts this long.
    pub const fn new(seconds: f32) -> Self {
        Self { seconds, width: 0.15 }
    }
}

impl Default for Trail {
    fn default() -> Self {
        Self::new(2.0)
    }
}

/// Where the ball was at the start of each recent tick, and when, oldest first.
#[derive(Component, Default)]
pub(crate) struct TrailPath {
    points: VecDeque<(f64, Vec2)>,
    /// Where the last tick left it, and when.
    end: (f64, DVec2),
}

impl TrailPath {
    /// Call after a tick that began at `start` seconds and ended at `now`.
    pub fn record(&mut self, state: &BodyState, start: f64, now: f64, seconds: f32) {
        let was_rewound = now <= self.end.0;
        if !was_rewound && state.previous != self.end.1 {
            // It has jumped.
            self.points.clear();
        }
        while self.points.pop_back_if(|(time, _)| *time > start - 1e-9).is_some() {}
        self.points.push_back((start, state.previous.as_vec2()));
        let expired = self.points.partition_point(|(time, _)| now - time > seconds.into());
        self.points.drain(..expired.max(self.points.len().saturating_sub(MOST_POINTS)));
        self.end = (now, state.position);
    }

    /// Each point before `now` with its age in seconds, newest first.
    #[cfg(any(feature = "draw", feature = "inspector"))]
    pub fn past(&self, now: f64) -> impl Iterator<Item = (f32, Vec2)> {
        let aged = self.points.iter().rev().map(move |&(time, point)| ((now - time) as f32, point));
        aged.filter(|&(age, _)| age > 1e-6)
    }
}

pub(crate) fn plugin(app: &mut App) {
    keep_looks::<Trail>(app);
    app.add_systems(PhysicsTick, record_paths.after(PhysicsSystems::Report));
}

fn record_paths(
    mut balls: Query<(&Trail, &mut TrailPath, &BodyState)>,
    clock: Res<PhysicsClock>,
    time: Res<Time>,
) {
    let now = clock.seconds();
    for (trail, mut path, state) in &mut balls {
        path.record(state, now - time.delta_secs_f64(), now, trail.seconds);
    }
}
