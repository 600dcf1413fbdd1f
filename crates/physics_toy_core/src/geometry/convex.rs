//! Convex shapes: circles, capsules and polygons.

use super::{
    shape::{Nearest, WallShape},
    sweep,
};
use crate::common::Fault;
use glam::DVec2;
use smallvec::{SmallVec, smallvec};
use std::f64::consts::PI;

type Points = SmallVec<[DVec2; 4]>;

/// All that lies within a radius of a point, a line or a convex polygon.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Convex {
    /// Anticlockwise.
    pub(super) corners: Points,
    /// Outward, of the side from each corner to the next. A point has none.
    pub(super) normals: Points,
    pub(super) radius: f64,
    /// A bit for each side that lies against another part of the same outline.
    pub(super) inner_sides: u64,
    /// A circle that holds it all.
    pub(crate) middle: DVec2,
    pub(crate) reach: f64,
}

/// Sums over a flat plate, about the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub area: f64,
    pub first: DVec2,
    pub second: f64,
    /// Of its outer sides.
    pub perimeter: f64,
}

impl Convex {
    /// A disc.
    pub fn circle(centre: DVec2, radius: f64) -> Result<Self, Fault> {
        Self::capsule([centre; 2], radius)
    }

    /// A bar with round ends, whose centres these are.
    pub fn capsule(ends: [DVec2; 2], radius: f64) -> Result<Self, Fault> {
        Fault::NotFinite("outline").unless(ends.iter().all(|end| end.is_finite()))?;
        Fault::NotPositive("radius").unless(radius > 0.0 && radius.is_finite())?;
        Ok(Self::around(&ends, radius))
    }

    /// The corners may go either way round, and any may repeat the one before.
    pub(crate) fn around(corners: &[DVec2], radius: f64) -> Self {
        let mut corners = Points::from_slice(corners);
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        if twice_area(&corners) < 0.0 {
            corners.reverse();
        }
        let outward = |[from, to]: [DVec2; 2]| (from - to).perp().normalize_or(DVec2::Y);
        let normals =
            if corners.len() > 1 { sides(&corners).map(outward).collect() } else { smallvec![] };
        let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
        let furthest = corners.iter().map(|corner| corner.distance_squared(middle));
        let reach = furthest.fold(0.0, f64::max).sqrt() + radius;
        Self { corners, normals, radius, inner_sides: 0, middle, reach }
    }

    /// A wall's shape. An endless one is cut down to a box far wider than a circle at `near`.
    pub(crate) fn of_wall(shape: &WallShape, radius: f64, near: (DVec2, f64)) -> Self {
        let WallShape::Boundary { point, outward } = *shape else {
            return Self::around(shape.corners(), radius);
        };
        let (centre, reach) = near;
        let foot = centre + outward * outward.dot(point - centre);
        let along = outward.perp() * (16.0 * reach);
        let deep = outward * (16.0 * reach);
        let corners = [foot + along, foot - along, foot - along + deep, foot + along + deep];
        Self::around(&corners, radius)
    }

    /// The corners of its polygon, the ends of its line, or its centre.
    pub fn corners(&self) -> &[DVec2] {
        &self.corners
    }

    /// How far it reaches beyond those.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    pub(super) fn is_inner(&self, side: usize) -> bool {
        side < 64 && self.inner_sides >> side & 1 == 1
    }

    pub(super) fn shift(&mut self, by: DVec2) {
        self.corners.iter_mut().for_each(|corner| *corner += by);
        self.middle += by;
    }

    /// How far it reaches along a unit vector.
    #[inline(always)]
    pub(crate) fn extent_along(&self, direction: DVec2) -> f64 {
        let along = self.corners.iter().map(|corner| corner.dot(direction));
        along.fold(f64::NEG_INFINITY, crate::common::larger) + self.radius
    }

    pub(super) fn moments(&self) -> Moments {
        if let [from, to] | [from @ to] = self.corners[..] {
            let length = from.distance(to);
            let radius = self.radius;
            let bar = 2.0 * radius * length;
            let caps = PI * radius * radius;
            let cap_offset = 4.0 * radius / (3.0 * PI);
            let own = bar * (length * length + 4.0 * radius * radius) / 12.0
                + caps * (0.5 * radius * radius + length * (0.25 * length + cap_offset));
            let area = bar + caps;
            return Moments {
                area,
                first: self.middle * area,
                second: own + area * self.middle.length_squared(),
                perimeter: 2.0 * (length + PI * radius),
            };
        }
        let mut moments = Moments::default();
        for (side, [from, to]) in sides(&self.corners).enumerate() {
            let area = 0.5 * from.perp_dot(to);
            moments.area += area;
            moments.first += (from + to) * (area / 3.0);
            moments.second += area * (from.dot(from) + from.dot(to) + to.dot(to)) / 6.0;
            moments.perimeter += if self.is_inner(side) { 0.0 } else { from.distance(to) };
        }
        moments
    }

    /// Its surface nearest to a point. From inside, that is never an inner side.
    pub(crate) fn nearest(&self, point: DVec2) -> Nearest {
        let beyond = self.corners.iter().zip(&self.normals).map(|(&on, n)| n.dot(point - on));
        let is_inside = self.corners.len() > 2 && beyond.clone().all(|distance| distance <= 0.0);
        let nearest = if is_inside {
            let outer = |&(side, _): &(usize, f64)| !self.is_inner(side);
            let sides = beyond.enumerate();
            let rank = |one: &(usize, f64), another: &(usize, f64)| {
                outer(one).cmp(&outer(another)).then(one.1.total_cmp(&another.1))
            };
            let (side, distance) = sides.max_by(rank).unwrap_or_default();
            Nearest::still(-self.normals[side], distance, None)
        } else {
            let each = sides(&self.corners).map(|side| Nearest::on_segment(side, point));
            each.min_by(|one, another| one.distance.total_cmp(&another.distance))
                .unwrap_or(Nearest::still(DVec2::X, f64::INFINITY, None))
        };
        Nearest { distance: nearest.distance - self.radius, ..nearest }
    }

    /// Seconds until a point comes within `reach` of its surface.
    pub(crate) fn time_to_reach(&self, point: DVec2, velocity: DVec2, reach: f64) -> Option<f64> {
        let nearest = self.nearest(point);
        if nearest.distance <= reach {
            return (nearest.normal.dot(velocity) > 0.0).then_some(0.0);
        }
        let to_side = |ends: [DVec2; 2]| {
            sweep::time_to_segment(ends.map(|end| end - point), velocity, reach + self.radius)
        };
        sides(&self.corners).filter_map(to_side).reduce(f64::min)
    }
}

/// Those of a closed loop.
pub(super) fn sides(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    let next = corners.iter().skip(1).chain(corners.first());
    corners.iter().zip(next).map(|(&from, &to)| [from, to])
}

/// It is positive if the loop goes anticlockwise.
pub(super) fn twice_area(corners: &[DVec2]) -> f64 {
    sides(corners).map(|[from, to]| (from - corners[0]).perp_dot(to - corners[0])).sum()
}
