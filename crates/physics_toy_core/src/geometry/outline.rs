//! Splits an outline into convex parts: triangles first, which are then joined wherever the result
//! stays convex, as Hertel and Mehlhorn did.

use super::{
    block_shape::BlockShape,
    convex::{Convex, sides, twice_area},
};
use crate::common::Fault;
use glam::DVec2;
use std::collections::BTreeMap;

/// A corner that turns by fewer radians than this is no corner.
const STRAIGHT: f64 = 1e-7;

/// An outline that is thinner than this share of its length is flat: that is the rounding of `f32`.
const FLAT: f64 = 1e-6;

/// A part that is joined from triangles has a bit for each of its sides.
const MOST_SIDES: usize = u64::BITS as usize;

impl Convex {
    /// The convex parts of what some closed loops enclose. A loop within another is a hole, and one
    /// within a hole is solid again. No loop may cross or touch itself or another.
    pub fn split(loops: &[impl AsRef<[DVec2]>]) -> Result<Vec<Self>, Fault> {
        let given = loops.iter().flat_map(AsRef::as_ref);
        Fault::TooManyCorners.unless(given.clone().count() <= BlockShape::MOST_CORNERS)?;
        Fault::NotFinite("outline").unless(given.clone().all(|corner| corner.is_finite()))?;
        let mut loops: Vec<_> = loops.iter().map(|corners| tidied(corners.as_ref())).collect();
        Fault::Flat.unless(!loops.is_empty() && loops.iter().all(|corners| !is_flat(corners)))?;
        Fault::SelfCrossing.unless(!any_cross(&loops))?;
        for corners in loops.iter_mut().filter(|corners| twice_area(corners) < 0.0) {
            corners.reverse();
        }

        let surrounds =
            |outer: usize, inner: usize| outer != inner && encloses(&loops[outer], loops[inner][0]);
        let all = || 0..loops.len();
        let depths: Vec<_> =
            all().map(|inner| all().filter(|&outer| surrounds(outer, inner)).count()).collect();
        let mut parts = Vec::new();
        for outer in all().filter(|&outer| depths[outer] % 2 == 0) {
            let holes = all()
                .filter(|&inner| depths[inner] == depths[outer] + 1 && surrounds(outer, inner));
            parts.extend(split_one(&loops[outer], holes.map(|hole| &loops[hole][..])));
        }
        Ok(parts)
    }
}

/// The sine of the angle by which a path turns left at its middle point.
fn turn([before, at, after]: [DVec2; 3]) -> f64 {
    (at - before).normalize_or_zero().perp_dot((after - at).normalize_or_zero())
}

fn around<T: Copy>(corners: &[T], index: usize) -> [T; 3] {
    [corners.len() - 1, 0, 1].map(|step| corners[(index + step) % corners.len()])
}

/// Without repeated points, or points along a straight side.
fn tidied(given: &[DVec2]) -> Vec<DVec2> {
    let mut points = given.to_vec();
    points.dedup();
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    let is_corner = |&index: &usize| {
        let [before, at, after] = around(&points, index);
        turn([before, at, after]).abs() > STRAIGHT || (at - before).dot(after - at) < 0.0
    };
    (0..points.len()).filter(is_corner).map(|index| points[index]).collect()
}

fn is_flat(corners: &[DVec2]) -> bool {
    let Some(&first) = corners.first() else { return true };
    let offsets = corners.iter().map(|&corner| corner - first);
    let longest = offsets.clone().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(first);
    offsets.map(|offset| longest.perp_dot(offset).abs()).fold(0.0, f64::max)
        <= FLAT * longest.length_squared()
}

fn any_cross(loops: &[Vec<DVec2>]) -> bool {
    let all: Vec<_> = loops.iter().flat_map(|corners| sides(corners)).collect();
    let mut first = 0;
    loops.iter().any(|corners| {
        let own = first..first + corners.len();
        first = own.end;
        own.clone().any(|one| {
            let is_neighbour = |another: usize| {
                another == one + 1 && own.contains(&another)
                    || one == own.start && another + 1 == own.end
            };
            (one + 1..all.len())
                .any(|another| !is_neighbour(another) && meet(all[one], all[another]))
        })
    })
}

fn meet(one: [DVec2; 2], another: [DVec2; 2]) -> bool {
    let straddles = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        let [first, second] = ends.map(|end| (to - from).perp_dot(end - from));
        first.min(second) <= 0.0 && first.max(second) >= 0.0
    };
    let reaches = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| a.min(b).cmple(c.max(d)).all();
    reaches(one, another)
        && reaches(another, one)
        && straddles(one, another)
        && straddles(another, one)
}

fn encloses(corners: &[DVec2], point: DVec2) -> bool {
    let crosses = |&[from, to]: &[DVec2; 2]| {
        (from.y > point.y) != (to.y > point.y)
            && from.lerp(to, (point.y - from.y) / (to.y - from.y)).x > point.x
    };
    sides(corners).filter(crosses).count() % 2 == 1
}

fn split_one<'a>(outer: &[DVec2], holes: impl Iterator<Item = &'a [DVec2]>) -> Vec<Convex> {
    let mut points = outer.to_vec();
    let mut hole_starts = Vec::new();
    for hole in holes {
        hole_starts.push(points.len());
        points.extend(hole);
    }
    if hole_starts.is_empty() && (0..outer.len()).all(|index| turn(around(outer, index)) > 0.0) {
        return vec![Convex::around(outer, 0.0)];
    }
    let mut indices = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), &hole_starts, &mut indices);

    let mut polygons: Vec<Vec<usize>> = Vec::new();
    for triangle in indices.chunks(3) {
        match twice_area(&[0, 1, 2].map(|corner| points[triangle[corner]])) {
            area if area > 0.0 => polygons.push(triangle.to_vec()),
            area if area < 0.0 => polygons.push(triangle.iter().rev().copied().collect()),
            _ => {}
        }
    }
    let owners = join(&mut polygons, &points);
    let part = |polygon: &Vec<usize>| {
        let corners: Vec<_> = polygon.iter().map(|&corner| points[corner]).collect();
        let is_inner = |[from, to]: [usize; 2]| u64::from(owners.contains_key(&[to, from]));
        let inner_sides = edges(polygon).enumerate().map(|(side, ends)| is_inner(ends) << side);
        Convex { inner_sides: inner_sides.sum(), ..Convex::around(&corners, 0.0) }
    };
    polygons.iter().filter(|polygon| !polygon.is_empty()).map(part).collect()
}

fn edges(polygon: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    (0..polygon.len()).map(|index| [polygon[index], polygon[(index + 1) % polygon.len()]])
}

/// Joins neighbours across the longest edges first, which leaves the fewest slivers. A polygon that
/// is taken into another is left empty. Returns the polygon that has each edge.
fn join(polygons: &mut [Vec<usize>], points: &[DVec2]) -> BTreeMap<[usize; 2], usize> {
    let mut owners = BTreeMap::new();
    for (owner, polygon) in polygons.iter().enumerate() {
        owners.extend(edges(polygon).map(|edge| (edge, owner)));
    }
    let mut shared: Vec<_> = owners.keys().copied().filter(|[from, to]| from < to).collect();
    let length = |&[from, to]: &[usize; 2]| points[from].distance_squared(points[to]);
    shared.sort_by(|one, another| length(another).total_cmp(&length(one)));

    for [from, to] in shared {
        let (Some(&one), Some(&another)) = (owners.get(&[from, to]), owners.get(&[to, from]))
        else {
            continue;
        };
        let onward = |owner: usize, start: usize| {
            let polygon = &polygons[owner];
            let corners = polygon.iter().copied().cycle();
            corners.skip_while(move |&corner| corner != start).take(polygon.len() - 1)
        };
        let joined: Vec<_> = onward(one, to).chain(onward(another, from)).collect();
        let is_convex = [0, polygons[one].len() - 1]
            .into_iter()
            .all(|index| turn(around(&joined, index).map(|corner| points[corner])) > STRAIGHT);
        if one != another && is_convex && joined.len() <= MOST_SIDES {
            owners.remove(&[from, to]);
            owners.remove(&[to, from]);
            owners.extend(edges(&joined).map(|edge| (edge, one)));
            polygons[one] = joined;
            polygons[another].clear();
        }
    }
    owners
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::heading;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    fn star(rng: &mut Xoshiro256PlusPlus, radii: std::ops::Range<f64>) -> Vec<DVec2> {
        let count = rng.random_range(12..40_u32);
        let angle = |index| std::f64::consts::TAU * f64::from(index) / f64::from(count);
        (0..count).map(|index| heading(angle(index)) * rng.random_range(radii.clone())).collect()
    }

    #[test]
    fn the_parts_are_convex_and_cover_just_what_the_loops_enclose() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for count in (1..=3).cycle().take(90) {
            let loops = [5.0..9.0, 2.0..4.0, 0.5..1.5].map(|radii| star(&mut rng, radii));
            let loops = &loops[..count];
            let parts = Convex::split(loops).unwrap();
            for corners in parts.iter().map(Convex::corners) {
                assert!((0..corners.len()).all(|index| turn(around(corners, index)) > 0.0));
            }
            for _ in 0..200 {
                let point = DVec2::new(rng.random_range(-9.0..9.0), rng.random_range(-9.0..9.0));
                let depth = loops.iter().filter(|corners| encloses(corners, point)).count();
                let covers = parts.iter().filter(|part| part.nearest(point).distance < 0.0);
                assert_eq!(covers.count(), depth % 2);
            }
        }
    }

    #[test]
    fn flat_and_crossing_outlines_are_told_apart() {
        let fault = |points: &[[f64; 2]]| {
            Convex::split(&[Vec::from_iter(points.iter().copied().map(DVec2::from))]).err()
        };
        assert_eq!(fault(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), Some(Fault::Flat));
        assert_eq!(fault(&[[1.0, 1.0]; 4]), Some(Fault::Flat));
        assert_eq!(
            fault(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]),
            Some(Fault::SelfCrossing)
        );
        assert_eq!(fault(&[[0.0, 0.0], [0.0, 1.0], [0.0, 2.0], [1.0, 0.0], [0.0, 0.0]]), None);
    }
}
