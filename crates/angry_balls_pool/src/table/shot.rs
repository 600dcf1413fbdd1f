//! What a player means to do.

use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// A ball, and the pocket that it is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// Its number.
    pub ball: u8,
    /// An index of [`Table::pockets`](crate::Table::pockets).
    pub pocket: usize,
}

/// One shot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The way that the stick points.
    pub direction: Dir2,
    /// The speed that a centre hit would give the cue ball, in metres a second.
    pub speed: f32,
    /// The tip's offset, right of and above the centre, in radii.
    pub tip: Vec2,
    /// It matters only in 8-ball.
    pub call: Option<Call>,
    /// Whether it is a push-out. That counts only where the rules allow one.
    pub push_out: bool,
}

impl Default for Shot {
    fn default() -> Self {
        Self { direction: Dir2::X, speed: 2.0, tip: Vec2::ZERO, call: None, push_out: false }
    }
}

impl Shot {
    /// A centre hit's speed over the stick's.
    const GAIN: f32 = 1.5385;

    /// What the stick does.
    pub fn stroke(&self) -> CueStroke {
        CueStroke {
            direction: self.direction,
            speed: self.speed / Self::GAIN,
            tip: Tip::at(self.tip),
        }
    }
}
