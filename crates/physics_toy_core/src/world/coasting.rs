//! A short cut through steps in which nothing is near anything, with the same bits as the long way.
//!
//! Each moving ball gets a circle that it can roam without coming near another's circle or a wall.

use crate::bodies::{Ball, Forces, Wall};
use glam::DVec2;

/// Finding the circles takes the square of this many tests, at most.
const MOST_THINGS: usize = 96;

/// The gap that the circles leave, in radii. It must exceed any at which a pair touches or rests.
const MARGIN: f64 = 0.02;

/// The most room, in radii.
const FAR: f64 = 1e6;

#[derive(Clone, Copy, Debug)]
struct Range {
    serial: u64,
    radius: f64,
    centre: DVec2,
    /// How far from the centre the ball may be. A still ball has no room.
    room: f64,
    /// How far it went in a step, when the circle was drawn.
    travel: f64,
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
        self.is_calm && (self.holds(balls.clone(), seconds) || self.survey(balls, walls, seconds))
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

    /// Draws new circles. It fails if a ball has come, gone or been put outside its old one, or if
    /// one has no room for this step.
    #[inline(never)]
    fn survey(
        &mut self,
        balls: impl Iterator<Item = Ball> + Clone,
        walls: &[Wall],
        seconds: f64,
    ) -> bool {
        if !self.holds(balls.clone(), 0.0) {
            return false;
        }
        for (range, ball) in self.ranges.iter_mut().zip(balls) {
            range.centre = ball.position;
            range.room = 0.0;
            range.travel = ball.velocity.length() * seconds;
        }
        for index in 0..self.ranges.len() {
            let Range { centre, radius, travel, .. } = self.ranges[index];
            if travel == 0.0 {
                continue;
            }
            let reach = radius * (1.0 + MARGIN);
            let mut room = FAR * reach;
            for other in self.ranges[..index].iter().chain(&self.ranges[index + 1..]) {
                // Two moving balls share their gap in proportion to their speeds.
                let gap = centre.distance(other.centre) - reach - other.radius * (1.0 + MARGIN);
                room = room.min(gap * travel / (travel + other.travel));
            }
            for wall in walls {
                room = wall
                    .shape
                    .distance_if_within(centre, room + reach + wall.radius)
                    .map_or(room, |distance| distance - reach - wall.radius);
            }
            if room < travel {
                return false;
            }
            self.ranges[index].room = room;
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
                travel: 0.0,
            }));
        }
    }
}
