//! What a player means to do.

use super::{CUE_BALL, Table, chance::turned};
use bevy::{math::DVec2, prelude::*};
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
    /// The ball that is struck.
    pub ball: u8,
    /// The way that the stick points.
    pub direction: Dir2,
    /// The speed that a centre hit would give the cue ball, in metres a second.
    pub speed: f32,
    /// The tip's offset, right of and above the centre, in radii.
    pub tip: Vec2,
    /// Degrees by which the stick is raised. See [`Self::cleared`].
    pub elevation: f32,
    /// In 8-ball, the call. In snooker, its ball is the one that is nominated.
    pub call: Option<Call>,
    /// Whether it is a push-out. That counts only where the rules allow one.
    pub push_out: bool,
    /// Whether it is called as a safety in 8-ball, so that the turn ends whatever is potted.
    pub safety: bool,
}

impl Default for Shot {
    fn default() -> Self {
        Self {
            ball: CUE_BALL,
            direction: Dir2::X,
            speed: 2.0,
            tip: Vec2::ZERO,
            elevation: 0.0,
            call: None,
            push_out: false,
            safety: false,
        }
    }
}

impl Shot {
    /// A centre hit's speed over the stick's.
    const GAIN: f32 = 1.5385;

    /// The slowest and the fastest that a player has, in metres a second.
    pub const SPEEDS: std::ops::RangeInclusive<f32> = 0.2..=12.0;

    /// How far from the centre a player can put the tip, in radii.
    pub const FURTHEST_TIP: f32 = 0.6;

    /// The same shot, along a line.
    pub fn toward(self, line: DVec2) -> Self {
        Self { direction: Dir2::new(line.as_vec2()).unwrap_or(self.direction), ..self }
    }

    /// The same shot, turned anticlockwise.
    pub fn turned(self, degrees: f64) -> Self {
        self.toward(turned(self.direction.as_dvec2(), degrees.to_radians()))
    }

    /// What the stick does. Each table's is as heavy against its ball as a pool cue is.
    pub fn stroke(&self, table: Table) -> CueStroke {
        let mut tip = Tip::at(self.tip).raised(self.elevation);
        tip.mass *= (table.mass() / Table::NineFoot.mass()) as f32;
        CueStroke { direction: self.direction, speed: self.speed / Self::GAIN, tip }
    }
}
