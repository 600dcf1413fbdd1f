//! Which balls have been in which sensors, at any moment of a step.

use super::passing::{self, Mover};
use crate::{
    bodies::{Body, Details, Frame, Path, Paths, Wall, WallSet},
    common::Id,
    contacts::Report,
    geometry::{Bounds, Grid, WallShape},
};
use glam::DVec2;
use std::ops::{ControlFlow, Range};

/// A turning sensor is followed in legs of at most this many radians.
const LEG_ANGLE: f64 = 0.05;

/// This bounds the cost of one that turns absurdly fast.
const MOST_LEGS: f64 = 256.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sensors {
    pub shapes: WallSet,
    /// How many balls are sensors.
    pub sensing_balls: usize,
    pub paths: Paths,
    /// Each sensor and ball that overlapped when the last step ended, in order.
    pub inside: Vec<[Id; 2]>,
    /// The parts of each sensor that has closed loops, and a box round them.
    enclosures: Vec<(Range<usize>, Bounds)>,
    /// Each pair that met in this step, and whether it still overlaps.
    sightings: Vec<([Id; 2], bool)>,
    sensing_grid: Grid,
    times: Vec<f64>,
}

pub(crate) fn order([sensor, ball]: &[Id; 2]) -> (u64, u64) {
    (sensor.serial, ball.serial)
}

impl Sensors {
    pub fn are_any(&self) -> bool {
        !self.shapes.all().is_empty() || self.sensing_balls > 0
    }

    pub fn begin_step(&mut self, tick: f64) {
        let has_changed = self.shapes.has_changed();
        self.shapes.begin_step(tick);
        if has_changed {
            self.enclosures.clear();
            for parts in self.shapes.all().chunk_by(|a, b| a.id.whole() == b.id.whole()) {
                let loops = parts.iter().filter(|part| part.encloses).map(|part| part.bounds(tick));
                if let Some(bounds) = loops.reduce(|all, bounds| all.union(&bounds)) {
                    self.enclosures.push((self.shapes.parts_of(parts[0].id), bounds));
                }
            }
        }
        self.paths.begin(self.are_any());
    }

    /// Whether a ball within `area` may be in any.
    pub fn may_reach(&self, area: &Bounds) -> bool {
        self.sensing_balls > 0 || self.shapes.may_reach(area)
    }

    /// Reports which balls entered and left, once the step has moved them.
    pub fn end_step<'a>(
        &mut self,
        balls: impl Iterator<Item = (&'a Body, &'a Details)> + Clone,
        frames: &'a [Frame],
        tick: f64,
        report: &mut Report,
    ) {
        if self.are_any() {
            self.look(balls, frames, tick);
        }
        // Of a sensor's several parts, one that still holds the ball comes first, and is kept.
        self.sightings.sort_unstable_by_key(|(ids, is_inside)| (order(ids), !is_inside));
        self.sightings.dedup_by_key(|(ids, _)| order(ids));

        let mut before = self.inside.iter().peekable();
        for (ids, is_inside) in &self.sightings {
            report
                .exited
                .extend(std::iter::from_fn(|| before.next_if(|last| order(last) < order(ids))));
            if before.next_if(|last| order(last) == order(ids)).is_none() {
                report.entered.push(*ids);
            }
            if !is_inside {
                report.exited.push(*ids);
            }
        }
        report.exited.extend(before);
        self.inside.clear();
        self.inside
            .extend(self.sightings.drain(..).filter(|sighting| sighting.1).map(|(ids, _)| ids));
    }

    fn look<'a>(
        &mut self,
        balls: impl Iterator<Item = (&'a Body, &'a Details)> + Clone,
        frames: &'a [Frame],
        tick: f64,
    ) {
        let Self { shapes, paths, enclosures, sightings, sensing_grid, times, .. } = self;
        paths.finish();
        let with_path =
            |(body, ball): (&'a Body, &'a Details)| (paths.of(body, ball, tick), body.radius, ball);
        let block = |ball: &Details| ball.is_block.then(|| &frames[ball.handle as usize]);
        let reach = |radius: f64, ball: &Details| block(ball).map_or(radius, |frame| frame.reach);
        let sensing = balls.clone().filter(|(_, ball)| ball.senses).take(self.sensing_balls);
        let sensing: Vec<(Path, f64, &Details)> = sensing.map(with_path).collect();
        if !sensing.is_empty() {
            let areas: Vec<_> = sensing
                .iter()
                .map(|&(path, radius, ball)| path.bounds(reach(radius, ball)))
                .collect();
            sensing_grid.rebuild(&areas, &Vec::from_iter(0..areas.len() as u32));
        }

        for (path, radius, ball) in balls.filter(|(_, ball)| !ball.senses).map(with_path) {
            let area = path.bounds(reach(radius, ball));
            let body = (path, radius, block(ball));
            let mut note = |sensor: Id, is_inside: Option<bool>| {
                sightings.extend(is_inside.map(|is_inside| ([sensor, ball.id], is_inside)));
            };
            shapes.for_each_near(&area, ball, |part| {
                let part = &shapes[part];
                let is_inside = if ball.is_block {
                    passing::passes(body, Mover::Wall(part), tick, times)
                } else {
                    passes_part(&path, radius, part, tick, times)
                };
                note(part.id.whole(), is_inside);
            });
            for (parts, _) in enclosures.iter().filter(|(_, bounds)| bounds.overlaps(&area)) {
                let parts = &shapes.all()[parts.clone()];
                if parts[0].layers.meets(ball.layers) && encloses(parts, path.at(tick), tick) {
                    note(parts[0].id.whole(), Some(true));
                }
            }
            if sensing.is_empty() {
                continue;
            }
            let _ = sensing_grid.search(&area, 0, |index| {
                let (own_path, own_radius, sensor) = sensing[index as usize];
                if !sensor.layers.meets(ball.layers) {
                } else if ball.is_block || sensor.is_block {
                    let own = Mover::Body(own_path, own_radius, block(sensor));
                    note(sensor.id, passing::passes(body, own, tick, times));
                } else {
                    note(sensor.id, passes_ball([path, own_path], radius + own_radius, times));
                }
                ControlFlow::Continue(())
            });
        }
    }
}

fn passes_part(
    path: &Path,
    radius: f64,
    part: &Wall,
    tick: f64,
    times: &mut Vec<f64>,
) -> Option<bool> {
    let turn = part.motion.map_or(0.0, |motion| motion.spin.abs() * tick);
    let legs = (turn / LEG_ANGLE).ceil().min(MOST_LEGS);
    times.clear();
    times.extend(path.knots().map(|(time, _)| time));
    times.extend((1..legs as u32).map(|leg| tick * f64::from(leg) / legs));
    let seen =
        |time| part.motion.map_or(path.at(time), |motion| motion.carry_back(path.at(time), time));
    passes(&part.shape, radius + part.radius, times, seen)
}

fn passes_ball([path, own]: [Path; 2], reach: f64, times: &mut Vec<f64>) -> Option<bool> {
    times.clear();
    times.extend(path.knots().chain(own.knots()).map(|(time, _)| time));
    passes(&WallShape::Segment([DVec2::ZERO; 2]), reach, times, |at| path.at(at) - own.at(at))
}

/// If a point comes within `reach` of a shape, whether it ends there. It goes straight between
/// where it is `seen` at these times.
fn passes(
    shape: &WallShape,
    reach: f64,
    times: &mut [f64],
    seen: impl Fn(f64) -> DVec2,
) -> Option<bool> {
    times.sort_unstable_by(f64::total_cmp);
    let is_within = |time| shape.nearest(seen(time)).distance < reach;
    let arrives = |leg: &[f64]| {
        let from = seen(leg[0]);
        shape.time_to_reach(from, seen(leg[1]) - from, reach).is_some_and(|share| share < 1.0)
    };
    let ends_within = is_within(*times.last()?);
    (ends_within || is_within(0.0) || times.windows(2).any(arrives)).then_some(ends_within)
}

/// Whether a ray from the point crosses the loops an odd number of times, at the end of the step.
fn encloses(parts: &[Wall], point: DVec2, tick: f64) -> bool {
    let point = parts[0].motion.map_or(point, |motion| motion.carry_back(point, tick));
    let crosses = |[from, to]: [DVec2; 2]| {
        (from.y > point.y) != (to.y > point.y)
            && from.lerp(to, (point.y - from.y) / (to.y - from.y)).x > point.x
    };
    parts.iter().filter(|part| part.encloses && part.shape.any_side(crosses)).count() % 2 == 1
}
