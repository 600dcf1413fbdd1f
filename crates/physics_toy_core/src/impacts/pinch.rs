//! Tells when a moving wall is pressing balls against another wall.
//!
//! A rigid ball between closing walls would bounce ever faster, without end, and one in a narrow
//! wedge would be squirted out at any speed. So its last bounce is dead, and then it is crushed: it
//! stays where it is, and the wall passes over it.

use super::{Drift, link::Link};
use crate::geometry::Bounds;
use glam::DVec2;

/// A ball may leave a wedge at up to this many times the speed of the walls.
const FASTEST_ESCAPE: f64 = 3.0;

/// A gap of less than this many radii leaves no room.
const NO_ROOM: f64 = 0.01;

/// More balls than this are taken to have a way out. The guards on events hold them if not.
const MOST_BALLS: usize = 12;

/// Enough for a row of that many to get moving.
const MOST_SWEEPS: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pinch {
    Free,
    /// There will be no room within a tick.
    Closing,
    Crushed,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Wedge {
    /// Each ball, and the slowest velocity that gets it out of the way.
    balls: Vec<(u32, DVec2)>,
    gaps: Vec<Gap>,
    near: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Gap {
    ball: usize,
    /// Another ball, or a wall's velocity.
    other: Result<usize, DVec2>,
    normal: DVec2,
    width: f64,
    is_shut: bool,
    push: f64,
}

impl Drift<'_> {
    /// How things stand for the ball of a link with a wall.
    pub(super) fn pinch(&mut self, link: &Link, time: f64) -> Pinch {
        let Some(side) = link.wall.filter(|side| side.velocity.dot(link.proximity.normal) < 0.0)
        else {
            return Pinch::Free;
        };
        let tick = self.timeline[0].tick;
        if !self.gather_wedge(link.balls[0], side.index, side.velocity.length() * tick, time) {
            return Pinch::Free;
        }
        let wedge = &mut self.impacts.wedge;
        if !wedge.is_stuck(|gap| Some(gap.width / tick)) {
            Pinch::Free
        } else if wedge.is_stuck(|gap| gap.is_shut.then_some(0.0)) {
            Pinch::Crushed
        } else {
            Pinch::Closing
        }
    }

    /// Stops the balls that bear the load of a crush.
    pub(super) fn crush(&mut self, link: &Link, time: f64) {
        let wedge = std::mem::take(&mut self.impacts.wedge);
        let wall = link.wall.map(|side| self.walls[side.index].id.whole()).unwrap_or_default();
        for (index, &(slot, _)) in wedge.balls.iter().enumerate() {
            let bears = |gap: &Gap| gap.push > 0.0 && (gap.ball == index || gap.other == Ok(index));
            if index == 0 || wedge.gaps.iter().any(bears) {
                self.strike(slot, time);
                self.hold(slot);
                self.bodies[slot].motion.velocity = DVec2::ZERO;
                self.report.crushed.push([self.bodies.details(slot).id, wall]);
            }
        }
        self.impacts.wedge = wedge;
    }

    /// Finds all that a chain of gaps of up to `reach` leads to. Says whether that has another wall.
    fn gather_wedge(&mut self, first: u32, wall: u32, reach: f64, time: f64) -> bool {
        let Wedge { balls, gaps, near } = &mut self.impacts.wedge;
        let bodies = &*self.bodies;
        let whole = self.walls[wall].id.whole();
        let mut has_other_wall = false;
        balls.clear();
        gaps.clear();
        balls.push((first, DVec2::ZERO));
        let mut ball = 0;
        while let Some(&(slot, _)) = balls.get(ball) {
            let body = &bodies[slot];
            let centre = body.position_at(time);
            let reach = reach.max(NO_ROOM * body.radius);
            let area = Bounds::around(centre, centre, body.radius + reach);
            let mut add = |other, normal, width: f64| {
                let is_shut = width < NO_ROOM * body.radius;
                gaps.push(Gap { ball, other, normal, width: width.max(0.0), is_shut, push: 0.0 });
            };
            near.clear();
            self.walls.for_each_near(&area, bodies.details(slot), |wall| near.push(wall));
            near.sort_unstable();
            for &wall in &*near {
                let nearest = self.walls.nearest(wall, centre, time);
                let width = nearest.distance - body.radius;
                let velocity = body.motion.velocity;
                if width < reach
                    && !self.walls.ignores(
                        wall,
                        &nearest,
                        (body, bodies.details(slot)),
                        velocity,
                        time,
                    )
                {
                    has_other_wall |= self.walls[wall].id.whole() != whole;
                    add(Err(nearest.velocity), nearest.normal, width);
                }
            }
            near.clear();
            if body.solid {
                self.broad_phase.search(slot, bodies, &area, near);
            }
            near.sort_unstable_by_key(|&other| bodies.serial(other));
            for &other in
                near.iter().filter(|&&other| bodies.meet(slot, other) && !bodies.is_special(other))
            {
                let offset = bodies[other].position_at(time) - centre;
                let width = offset.length() - (body.radius + bodies[other].radius);
                let known = balls.iter().position(|&(known, _)| known == other);
                if width < reach && known.is_none_or(|known| known > ball) {
                    add(Ok(known.unwrap_or(balls.len())), offset.normalize_or_zero(), width);
                    balls.extend(known.is_none().then_some((other, DVec2::ZERO)));
                }
            }
            ball += 1;
            if balls.len() > MOST_BALLS {
                return false;
            }
        }
        has_other_wall
    }
}

impl Wedge {
    /// Whether the balls cannot get out of the way at a sane speed, if each gap that counts may
    /// close at the speed that is `allowed`.
    fn is_stuck(&mut self, allowed: impl Fn(&Gap) -> Option<f64>) -> bool {
        let Self { balls, gaps, .. } = self;
        balls.iter_mut().for_each(|(_, velocity)| *velocity = DVec2::ZERO);
        gaps.iter_mut().for_each(|gap| gap.push = 0.0);
        let speed =
            gaps.iter().filter_map(|gap| gap.other.err()).map(DVec2::length).fold(0.0, f64::max);
        for _ in 0..MOST_SWEEPS {
            let mut largest = 0.0_f64;
            for gap in &mut *gaps {
                let Some(allowed) = allowed(gap) else { continue };
                let others = gap.other.map_or_else(|wall| wall, |other| balls[other].1);
                let excess = gap.normal.dot(balls[gap.ball].1 - others) - allowed;
                let change = (if gap.other.is_ok() { 0.5 * excess } else { excess }).max(-gap.push);
                gap.push += change;
                balls[gap.ball].1 -= gap.normal * change;
                if let Ok(other) = gap.other {
                    balls[other].1 += gap.normal * change;
                }
                largest = largest.max(change.abs());
            }
            if largest <= 1e-3 * speed {
                return balls
                    .iter()
                    .any(|(_, velocity)| velocity.length() > FASTEST_ESCAPE * speed);
            }
        }
        true
    }
}
