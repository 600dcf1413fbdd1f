//! Whether two things overlapped at any moment of a step, where either is a block.

use crate::{
    bodies::{Frame, Path, Wall},
    geometry::{Convex, Placement, Separation, heading},
};
use glam::DVec2;

/// An overlap that is shallower than this, in the smaller one's size, may be missed.
const FINEST: f64 = 0.05;

/// This bounds the cost of something that turns absurdly fast.
const MOST_LOOKS: usize = 512;

/// Something that moves through a step.
#[derive(Clone, Copy)]
pub(super) enum Mover<'a> {
    /// With its radius, or its size.
    Body(Path<'a>, f64, Option<&'a Frame>),
    Wall(&'a Wall),
}

impl Mover<'_> {
    fn with_parts<T>(
        &self,
        (time, tick): (f64, f64),
        near: (DVec2, f64),
        work: impl FnOnce(&[Convex], Placement) -> T,
    ) -> T {
        match *self {
            Self::Wall(wall) => work(
                &[Convex::of_wall(&wall.shape_at(time), wall.radius, near)],
                Placement::default(),
            ),
            Self::Body(path, radius, frame) => {
                let origin = path.at(time);
                let Some((frame, shape)) =
                    frame.and_then(|frame| Some((frame, frame.shape.as_ref()?)))
                else {
                    return work(&[Convex::around(&[origin], radius)], Placement::default());
                };
                let angle = frame.start_angle + (frame.angle - frame.start_angle) * (time / tick);
                work(shape.parts(), Placement { origin, heading: heading(angle) })
            }
        }
    }

    /// The furthest that any point of it goes between two times, if its centre goes straight.
    fn travel(&self, [from, to]: [f64; 2], tick: f64) -> f64 {
        match *self {
            Self::Body(path, _, frame) => {
                let swing = frame
                    .map_or(0.0, |frame| (frame.angle - frame.start_angle).abs() * frame.reach);
                path.at(from).distance(path.at(to)) + swing * (to - from) / tick
            }
            Self::Wall(wall) => wall.motion.map_or(0.0, |motion| {
                let speeds = wall
                    .shape
                    .corners()
                    .iter()
                    .map(|&corner| motion.velocity_of(corner, 0.0).length());
                (speeds.fold(0.0, f64::max) + 2.0 * motion.velocity.length()) * (to - from)
            }),
        }
    }
}

/// If a body overlaps something at any moment, whether it does at the end. `times` is working space.
pub(super) fn passes(
    (path, size, frame): (Path, f64, Option<&Frame>),
    other: Mover,
    tick: f64,
    times: &mut Vec<f64>,
) -> Option<bool> {
    let body = Mover::Body(path, size, frame);
    let gap_at = |time: f64| {
        let near = (path.at(time), frame.map_or(size, |frame| frame.reach));
        body.with_parts((time, tick), near, |own, own_place| {
            other.with_parts((time, tick), near, |others, others_place| {
                let pairs = own.iter().flat_map(|own| others.iter().map(move |other| [own, other]));
                let gaps = pairs.map(|parts| {
                    Separation::between(parts, [own_place, others_place], 0.0, 0.0).gap
                });
                gaps.fold(f64::INFINITY, f64::min)
            })
        })
    };
    if gap_at(tick) < 0.0 {
        return Some(true);
    }
    times.clear();
    times.extend(path.knots().map(|(time, _)| time));
    let mut finest = FINEST * size;
    if let Mover::Body(path, size, _) = other {
        times.extend(path.knots().map(|(time, _)| time));
        times.sort_unstable_by(f64::total_cmp);
        finest = finest.min(FINEST * size);
    }
    let mut looks = 0..MOST_LOOKS;
    for leg in times.windows(2) {
        let leg = [leg[0], leg[1]];
        let travel = body.travel(leg, tick) + other.travel(leg, tick);
        let mut time = leg[0];
        while time < leg[1] && travel > 0.0 && looks.next().is_some() {
            let gap = gap_at(time);
            if gap < 0.0 {
                return Some(false);
            }
            time += (gap + finest) / travel * (leg[1] - leg[0]);
        }
    }
    None
}
