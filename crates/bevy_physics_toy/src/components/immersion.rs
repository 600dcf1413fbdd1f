//! How much of a body is inside a box.

use super::{Angle, BodyState, bulk::BulkItem};
use crate::common::angles::unit_vector;
use bevy::{
    math::{DAffine2, DVec2},
    prelude::*,
};
use std::{f64::consts::TAU, sync::LazyLock};

/// A circle is taken as a polygon of the same area, with this many sides.
const SIDES: u8 = 48;

static CIRCLE: LazyLock<Vec<DVec2>> = LazyLock::new(|| {
    let step = TAU / f64::from(SIDES);
    let radius = (step / unit_vector(step).y).sqrt();
    (0..SIDES).map(|corner| unit_vector(step * f64::from(corner)) * radius).collect()
});

#[derive(Default)]
pub(crate) struct Immersion {
    pub area: f64,
    /// From the body's centre of mass to the middle of that area.
    pub arm: DVec2,
    /// The sum of the sides along which the box cuts the body, going anticlockwise round what is inside.
    cuts: DVec2,
}

impl Immersion {
    /// Of a box with these bounds in its own space. There is none if the body is wholly outside.
    pub fn of(
        (bulk, state, angle): (&BulkItem, &BodyState, Option<&Angle>),
        (bounds, to_world): (Rect, &DAffine2),
    ) -> Option<Self> {
        let outwards = [DVec2::NEG_X, DVec2::NEG_Y, DVec2::X, DVec2::Y];
        let corners = [bounds.min, bounds.min, bounds.max, bounds.max];
        // Each side's outward normal, and how far that side is from the body's centre.
        let sides: [(DVec2, f64); 4] = std::array::from_fn(|side| {
            let outward = super::frames::turn_normal(to_world, outwards[side]);
            (outward, outward.dot(to_world.transform_point2(corners[side].into()) - state.position))
        });
        let reach = bulk.reach();
        if !sides.iter().all(|&(_, distance)| distance > -reach) {
            return None;
        }
        if sides.iter().all(|&(_, distance)| distance >= reach) {
            return Some(Self { area: bulk.area(), ..default() });
        }
        let mut wet = Self::default();
        match bulk.shape() {
            None => wet.add(rounded(&[DVec2::ZERO], reach), &sides),
            Some(shape) => {
                let heading = unit_vector(angle.map_or(0.0, Angle::radians));
                for part in shape.parts() {
                    let corners =
                        Vec::from_iter(part.corners().iter().map(|&corner| heading.rotate(corner)));
                    wet.add(
                        if part.radius() > 0.0 {
                            rounded(&corners, part.radius())
                        } else {
                            corners
                        },
                        &sides,
                    );
                }
            }
        }
        (wet.area > 0.0).then(|| Self { arm: wet.arm / wet.area, ..wet })
    }

    /// How much more area would be inside, for each length that the body sank along a unit vector.
    pub fn waterline(&self, down: DVec2) -> f64 {
        self.cuts.perp_dot(down).abs()
    }

    /// Cuts a convex polygon down by each side in turn, as Sutherland and Hodgman did.
    fn add(&mut self, mut polygon: Vec<DVec2>, sides: &[(DVec2, f64); 4]) {
        let edges = |polygon: &[DVec2]| {
            Vec::from_iter(
                (0..polygon.len())
                    .map(|index| [polygon[index], polygon[(index + 1) % polygon.len()]]),
            )
        };
        for &(outward, distance) in sides {
            let mut kept = Vec::new();
            for [from, to] in edges(&polygon) {
                let [start, end] = [from, to].map(|corner| outward.dot(corner) - distance);
                kept.extend((start <= 0.0).then_some(from));
                if (start <= 0.0) != (end <= 0.0) {
                    let crossing = from.lerp(to, start / (start - end));
                    kept.push(crossing);
                    self.cuts += if start <= 0.0 { -crossing } else { crossing };
                }
            }
            polygon = kept;
        }
        for [from, to] in edges(&polygon) {
            let area = 0.5 * from.perp_dot(to);
            self.area += area;
            self.arm += (from + to) * (area / 3.0);
        }
    }
}

/// All within a radius of one point, or of the line between two.
fn rounded(ends: &[DVec2], radius: f64) -> Vec<DVec2> {
    let (from, to) = (ends[0], ends[ends.len() - 1]);
    let right = (from - to).normalize_or(DVec2::NEG_X).perp() * radius;
    let half = |end: DVec2, start: DVec2| {
        CIRCLE[..=usize::from(SIDES / 2)].iter().map(move |&corner| end + start.rotate(corner))
    };
    half(to, right).chain(half(from, -right)).collect()
}
