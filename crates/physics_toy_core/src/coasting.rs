//! A short cut through steps in which nothing is near anything, with the same bits as the long way.
//!
//! Each moving ball gets a circle that it can roam without coming near another's circle or a wall.

use crate::{Ball, Forces, Wall};
use glam::DVec2;

/// Finding the circles takes the square of this many tests, at most.
const MOST_THINGS: usize = 96;

/// The gap that the circles leave, in radii. It must exceed any at which a pair touches or rests.
const MARGIN: f64 = 0.03;

#[derive(Clone, Copy, Debug)]
struct Range {
    serial: u64,
    radius: f64,
    centre: DVec2,
    /// How far from the centre the ball may be. A still ball has no room.
    room: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Coasting {
    /// Whether the last step left nothing to resolve: no overlap, load, or touch of a moving ball.
    pub is_calm: bool,
    ranges: Vec<Range>,
}

impl Coasting {
    pub fn forget(&mut self) {
        self.is_calm = false;
        self.ranges.clear();
    }

    #[inline]
    pub fn allows(
        &mut self,
        balls: impl Iterator<Item = Ball> + Clone,
        walls: &[Wall],
        seconds: f64,
    ) -> bool {
        self.is_calm
            && (self.holds(balls.clone(), seconds)
                || (self.survey(balls.clone(), walls) && self.holds(balls, seconds)))
    }

    #[inline]
    fn holds(&self, mut balls: impl Iterator<Item = Ball>, seconds: f64) -> bool {
        let stays = |range: &Range, ball: Ball| {
            let offset = ball.position - range.centre;
            let reach =
                offset.length_squared().max((offset + ball.velocity * seconds).length_squared());
            (ball.id.serial == range.serial)
                & (ball.radius == range.radius)
                & (ball.forces == Forces::default())
                & (reach <= range.room * range.room)
        };
        self.ranges.iter().all(|range| balls.next().is_some_and(|ball| stays(range, ball)))
            && balls.next().is_none()
    }

    /// Draws new circles, unless a ball has come, gone, or been put outside its old one.
    #[inline(never)]
    fn survey(&mut self, balls: impl Iterator<Item = Ball> + Clone, walls: &[Wall]) -> bool {
        if !self.holds(balls.clone(), 0.0) {
            return false;
        }
        for (range, ball) in self.ranges.iter_mut().zip(balls.clone()) {
            (range.centre, range.room) = (ball.position, 0.0);
            if ball.velocity == DVec2::ZERO {
                continue;
            }
            let reach = ball.radius * (1.0 + MARGIN);
            let to_walls =
                walls.iter().map(|wall| wall.nearest(ball.position, 0.0).distance - reach);
            let to_balls = balls.clone().filter(|other| other.id != ball.id).map(|other| {
                let gap =
                    ball.position.distance(other.position) - reach - other.radius * (1.0 + MARGIN);
                if other.velocity == DVec2::ZERO { gap } else { 0.5 * gap }
            });
            range.room = to_walls.chain(to_balls).fold(1e6 * reach, f64::min).max(0.0);
        }
        true
    }

    /// Starts from where a calm step has left the balls, with no room yet.
    pub fn begin(
        &mut self,
        balls: impl ExactSizeIterator<Item = (u64, f64, DVec2)>,
        walls: &[Wall],
    ) {
        self.is_calm = balls.len() + walls.len() <= MOST_THINGS
            && walls.iter().all(|wall| wall.motion.is_none());
        self.ranges.clear();
        if self.is_calm {
            self.ranges.extend(balls.map(|(serial, radius, centre)| Range {
                serial,
                radius,
                centre,
                room: 0.0,
            }));
        }
    }
}
