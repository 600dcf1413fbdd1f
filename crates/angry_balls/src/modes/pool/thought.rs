//! A search for a shot that never stops the picture.

use angry_balls_pool::{Decision, Thinking};
use bevy::{
    platform::time::Instant,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use std::time::Duration;

/// A slice is half as long as the last frame, within these bounds. So slow frames do not slow the search.
const SHORTEST_SLICE: Duration = Duration::from_millis(10);
const LONGEST_SLICE: Duration = Duration::from_millis(50);

/// In slices, the search is cut to fit this, however slow the phone.
const PATIENCE: Duration = Duration::from_millis(1700);

pub enum Thought {
    OnAThread(Task<Decision>),
    /// A browser's page has one thread, so this takes a slice of each frame.
    InSlices {
        thinking: Thinking,
        waited: Duration,
    },
}

impl Thought {
    pub fn new(thinking: Thinking) -> Self {
        if cfg!(target_family = "wasm") {
            Self::InSlices { thinking, waited: Duration::ZERO }
        } else {
            Self::OnAThread(AsyncComputeTaskPool::get().spawn(async move { thinking.finish() }))
        }
    }

    /// Call it once a frame, until it has decided.
    pub fn go_on(&mut self, last_frame: Duration) -> Option<Decision> {
        match self {
            Self::OnAThread(task) => check_ready(task),
            Self::InSlices { thinking, waited } => {
                thinking.hurry(waited.div_duration_f32(PATIENCE));
                *waited += last_frame;
                let end = Instant::now() + (last_frame / 2).clamp(SHORTEST_SLICE, LONGEST_SLICE);
                std::iter::from_fn(|| (Instant::now() < end).then(|| thinking.step()))
                    .flatten()
                    .next()
            }
        }
    }
}
