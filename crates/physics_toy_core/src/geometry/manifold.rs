//! Where two convex shapes touch, by separating axes and clipping.

use super::{convex::Convex, placement::Placement};
use crate::common::{larger, smaller};
use glam::DVec2;

/// The gap of a point that a manifold does not have.
pub(crate) const NO_POINT: f64 = 1e100;

/// The first shape's side is taken unless the other's is better by this share of the `graze`, so
/// that rounding does not flip between them.
const PREFERENCE: f64 = 1e-4;

/// An inner side stops nothing until the overlap is this many times the `graze`.
const SHALLOW: f64 = 4.0;

/// The one or two points at which two shapes are nearest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manifold {
    /// A unit vector from the first to the second.
    pub normal: DVec2,
    /// Half way between the surfaces, in order along the normal's left.
    pub points: [DVec2; 2],
    /// Negative where they overlap.
    pub gaps: [f64; 2],
}

impl Manifold {
    /// The index of the point with the smaller gap.
    #[inline(always)]
    pub fn deepest(&self) -> usize {
        usize::from(self.gaps[1] < self.gaps[0])
    }

    #[inline(always)]
    pub fn gap(&self) -> f64 {
        smaller(self.gaps[0], self.gaps[1])
    }
}

/// How two shapes lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// Its normal holds even if it has no points.
    pub manifold: Manifold,
    /// Along the normal, between the two as wholes. They are at least this far apart.
    pub gap: f64,
}

impl Separation {
    #[inline(always)]
    pub fn apart(normal: DVec2, gap: f64) -> Self {
        Self { manifold: Manifold { normal, points: [DVec2::ZERO; 2], gaps: [NO_POINT; 2] }, gap }
    }

    #[inline(always)]
    pub fn has_points(&self) -> bool {
        self.manifold.gaps[0] != NO_POINT
    }

    /// Between two circles.
    fn of_corners([from, to]: [DVec2; 2], radii: [f64; 2], otherwise: DVec2) -> Self {
        let normal = (to - from).normalize_or(otherwise);
        let gap = normal.dot(to - from) - (radii[0] + radii[1]);
        let point = from + normal * (radii[0] + 0.5 * gap);
        Self { manifold: Manifold { normal, points: [point; 2], gaps: [gap, NO_POINT] }, gap }
    }

    #[inline(always)]
    fn placed(mut self, placement: Placement) -> Self {
        self.manifold.normal = placement.heading.rotate(self.manifold.normal);
        self.manifold.points = self.manifold.points.map(|point| placement.to_world(point));
        self
    }

    #[inline(always)]
    fn reversed(mut self) -> Self {
        self.manifold.normal = -self.manifold.normal;
        if self.manifold.gaps[1] != NO_POINT {
            self.manifold.points.reverse();
            self.manifold.gaps.reverse();
        }
        self
    }

    /// It has points only if the gap is within `margin`.
    ///
    /// A shape sinks a hair into what it rests on, and would trip on the corner of the next thing
    /// along. So sharp corners that pass within `graze` of each other do not touch.
    #[inline]
    pub fn between(
        [a, b]: [&Convex; 2],
        [place_a, place_b]: [Placement; 2],
        margin: f64,
        graze: f64,
    ) -> Self {
        let b_from_a = place_a.view_of(place_b);
        let a_from_b = place_b.view_of(place_a);
        if a.normals.is_empty() && b.normals.is_empty() {
            let centres = [a.corners[0], b_from_a.to_world(b.corners[0])];
            let apart = Self::of_corners(centres, [a.radius, b.radius], DVec2::X).placed(place_a);
            return if apart.gap > margin {
                Self::apart(apart.manifold.normal, apart.gap)
            } else {
                apart
            };
        }
        let of_a = Side::best(a, b, b_from_a);
        let of_b = Side::best(b, a, a_from_b);
        if of_b.distance > of_a.distance + PREFERENCE * graze {
            of_b.clip([b, a], a_from_b, margin, graze).placed(place_b).reversed()
        } else {
            of_a.clip([a, b], b_from_a, margin, graze).placed(place_a)
        }
    }
}

/// A side of one shape, and how far beyond it the other's nearest corner is.
#[derive(Clone, Copy)]
struct Side {
    index: usize,
    distance: f64,
}

impl Side {
    /// `placement` is the other's, in the own one's space.
    #[inline(always)]
    fn best(own: &Convex, other: &Convex, placement: Placement) -> Self {
        let corners = &other.corners[..];
        let mut best = Self { index: 0, distance: f64::NEG_INFINITY };
        for (index, (&normal, &start)) in own.normals.iter().zip(&own.corners).enumerate() {
            let turned = placement.turn_back(normal);
            let least = corners.iter().map(|&corner| turned.dot(corner)).fold(f64::MAX, smaller);
            let distance = least + normal.dot(placement.origin - start);
            if distance > best.distance {
                best = Self { index, distance };
            }
        }
        best
    }

    /// Cuts the other's facing side down to what lies across from this one.
    #[inline(always)]
    fn clip(
        self,
        [own, other]: [&Convex; 2],
        placement: Placement,
        margin: f64,
        graze: f64,
    ) -> Separation {
        let normal = own.normals[self.index];
        let radii = own.radius + other.radius;
        let gap = self.distance - radii;
        let missed = Separation::apart(normal, gap);
        if gap > margin {
            return missed;
        }
        let side = ends(own, self.index);
        let tangent = normal.perp();
        let length = tangent.dot(side[1] - side[0]);
        // The two go round the same way, so the facing side runs against this one.
        let [last, first] = ends(other, facing_side(other, placement.turn_back(normal)));
        let facing = [first, last].map(|corner| placement.to_world(corner));
        let along = facing.map(|corner| tangent.dot(corner - side[0]));
        let heights = facing.map(|corner| normal.dot(corner - side[0]));

        let low = usize::from(heights[1] < heights[0]);
        let end = usize::from(along[low] > 0.5 * length);
        let is_beyond = along[low] < 0.0 || along[low] > length;
        let is_aside = along[1] < 0.0 || along[0] > length;
        let leads_away = (facing[low] - side[end]).dot(facing[1 - low] - facing[low]) >= 0.0;
        if is_aside || is_beyond && leads_away && self.distance > 0.0 {
            let [near, far] = facing.map(|corner| corner.distance_squared(side[end]));
            let corner = facing[usize::from(far < near)];
            let apart =
                Separation::of_corners([side[end], corner], [own.radius, other.radius], normal);
            let is_touch = radii > 0.0 && apart.gap <= margin;
            return match self.distance > 0.0 {
                _ if is_touch => apart,
                true => Separation::apart(apart.manifold.normal, apart.gap),
                false => missed,
            };
        }

        let kept = [larger(along[0], 0.0), smaller(along[1], length)];
        let span = along[1] - along[0];
        let slope = if span > 0.0 { (heights[1] - heights[0]) / span } else { 0.0 };
        let clipped = [0, 1].map(|end| heights[end] + slope * (kept[end] - along[end]));
        let grazes = radii == 0.0 && span > graze && kept[1] - kept[0] < graze;
        if gap > -SHALLOW * graze && (grazes || own.is_inner(self.index)) {
            return missed;
        }
        let point = |end: usize| {
            side[0]
                + tangent * kept[end]
                + normal * (0.5 * (clipped[end] + own.radius - other.radius))
        };
        let manifold = if span > 0.0 {
            let gaps = clipped.map(|height| height - radii);
            Manifold { normal, points: [point(0), point(1)], gaps }
        } else {
            Manifold { normal, points: [point(low); 2], gaps: [clipped[low] - radii, NO_POINT] }
        };
        Separation { manifold, gap }
    }
}

/// The side that faces most directly against a direction.
#[inline(always)]
fn facing_side(shape: &Convex, direction: DVec2) -> usize {
    let mut best = (0, f64::INFINITY);
    for (index, normal) in shape.normals.iter().enumerate() {
        let along = normal.dot(direction);
        if along < best.1 {
            best = (index, along);
        }
    }
    best.0
}

#[inline(always)]
fn ends(shape: &Convex, side: usize) -> [DVec2; 2] {
    let corners = &shape.corners[..];
    [corners[side], *corners.get(side + 1).unwrap_or(&corners[0])]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::heading;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    fn random_shape(rng: &mut Xoshiro256PlusPlus) -> (Convex, Placement) {
        let count = rng.random_range(1..7_u32);
        let stretch = DVec2::new(rng.random_range(0.2..2.0), rng.random_range(0.2..2.0));
        let angle = |index| std::f64::consts::TAU * f64::from(index) / f64::from(count);
        let corners: Vec<_> = (0..count).map(|index| heading(angle(index)) * stretch).collect();
        let radius = if count < 3 || rng.random() { rng.random_range(0.1..0.5) } else { 0.0 };
        let origin = DVec2::new(rng.random_range(-3.0..3.0), rng.random_range(-3.0..3.0));
        let heading = heading(rng.random_range(0.0..7.0));
        (Convex::around(&corners, radius), Placement { origin, heading })
    }

    #[test]
    fn the_gap_is_the_least_distance_from_any_corner_to_the_other_shape() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut checked = 0;
        for _ in 0..20_000 {
            let [one, another] = [(); 2].map(|()| random_shape(&mut rng));
            let found =
                Separation::between([&one.0, &another.0], [one.1, another.1], f64::MAX, 0.0);
            let least = |own: &(Convex, Placement), other: &(Convex, Placement)| {
                let corners = own.0.corners.iter().map(|&corner| own.1.to_world(corner));
                let gaps = corners.map(|corner| other.0.nearest(other.1.to_local(corner)).distance);
                gaps.fold(f64::MAX, f64::min) - own.0.radius
            };
            if found.gap + one.0.radius + another.0.radius > 0.0 {
                let expected = least(&one, &another).min(least(&another, &one));
                assert!(found.gap <= expected + 1e-9, "{found:?} {expected}");
                assert!(found.gap > expected - 1e-9 || found.has_points(), "{found:?} {expected}");
                assert!(found.manifold.gap() > expected - 1e-9, "{found:?} {expected}");
                checked += 1;
            }
        }
        assert!(checked > 10_000);
    }
}
