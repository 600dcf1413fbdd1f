//! Gives each ball a box round the path that it is expected to take in a tick.

use crate::{
    bodies::{Body, Details, Frame, VACANT, WallSet},
    common::larger,
    contacts::return_from_beyond,
    geometry::Bounds,
};
use glam::DVec2;

/// The space, in radii, that a new box leaves. More means more idle pairs, less means more
/// boxes to enlarge.
const SLACK: f64 = 0.07;

/// A box is rounded out to a lattice of about this many radii, so that it stays the same while its
/// ball creeps. It is still a function of the ball's state alone, so no snapshot need keep it.
const PITCH: f64 = 1.0 / 16.0;

/// `block` is the body's frame, unless it is a ball.
#[inline(always)]
pub(crate) fn box_ahead(
    body: &Body,
    block: Option<&Frame>,
    velocity: DVec2,
    seconds: f64,
) -> Bounds {
    let pull = body.forces.acceleration.abs();
    let swerve = larger(pull.x, pull.y) * seconds * seconds;
    let end = body.position + velocity * seconds;
    match block {
        None => Bounds::around(body.position, end, body.radius * (1.0 + SLACK) + swerve),
        Some(frame) => {
            let turn = (body.time, body.turning() * seconds);
            frame.bounds([body.position, end], turn, body.radius * SLACK + swerve)
        }
    }
}

#[inline(always)]
fn swept_box(body: &Body, block: Option<&Frame>, tick: f64) -> Bounds {
    box_ahead(body, block, body.motion.velocity, tick).snapped((PITCH * body.radius) as f32)
}

/// What is found in one part of the balls.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Findings {
    pub strongest: DVec2,
    /// How many solid balls will travel more than their radius.
    pub fast: usize,
    pub solid: Vec<u32>,
    /// The solid balls whose boxes have changed.
    pub changed: Vec<u32>,
    pub on_walls: Vec<[u32; 2]>,
    pub pairs: Vec<[u32; 2]>,
}

/// What every box of a tick is made for.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub walls: &'a WallSet,
    /// If so, no ball has a pair with any.
    pub walls_changed: bool,
    pub tick: f64,
}

impl Findings {
    pub fn clear(&mut self) {
        self.strongest = DVec2::ZERO;
        self.fast = 0;
        self.solid.clear();
        self.changed.clear();
        self.on_walls.clear();
    }

    /// Starts a ball's tick, first bringing it back if it is beyond a boundary. Returns its box,
    /// and notes the walls that this reaches and the `old` one did not. Without `frames`, there are no
    /// blocks.
    #[inline(always)]
    pub fn begin(
        &mut self,
        slot: u32,
        (body, ball): (&mut Body, &Details),
        frames: Option<&[Frame]>,
        old: Bounds,
        Setting { walls, walls_changed, tick }: Setting,
    ) -> Bounds {
        if body.level == VACANT {
            return Bounds::EMPTY;
        }
        body.begin_tick(tick);
        let block = frames.filter(|_| ball.is_block).map(|frames| &frames[ball.handle as usize]);
        let mut new = swept_box(body, block, tick);
        if let boundaries @ [_, ..] = walls.boundaries(&new) {
            return_from_beyond(body, ball, boundaries);
            new = swept_box(body, block, tick);
        }
        let pull = body.forces.acceleration.abs();
        self.strongest =
            DVec2::new(larger(pull.x, self.strongest.x), larger(pull.y, self.strongest.y));
        let has_changed = new != old;
        if body.solid {
            let travel = body.motion.velocity.length_squared() * tick * tick;
            self.fast += usize::from(travel > body.radius * body.radius);
            self.solid.push(slot);
            if has_changed {
                self.changed.push(slot);
            }
        }
        if has_changed | walls_changed {
            walls.for_each_near(&new, ball, |wall| {
                if walls_changed || old.is_empty() || !walls.is_near(wall, &old) {
                    self.on_walls.push([slot, wall]);
                }
            });
        }
        new
    }
}
