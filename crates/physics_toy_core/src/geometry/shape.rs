//! The shapes of walls.

use super::sweep;
use glam::DVec2;

/// The shape of a [`Wall`](crate::Wall).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WallShape {
    /// A line between two points, two-sided and with no thickness.
    Segment([DVec2; 2]),
    /// A solid, convex shape with these corners, in either order round it.
    Block([DVec2; 4]),
    /// Solid everywhere beyond an endless line. A ball that is found beyond it is put back.
    Boundary {
        /// Any point on the line.
        point: DVec2,
        /// A unit vector from the open side into the solid side.
        outward: DVec2,
    },
}

/// The part of a wall that is nearest to a point.
pub(crate) struct Nearest {
    /// A unit vector from the point into the wall.
    pub normal: DVec2,
    /// Negative within a block or beyond a boundary.
    pub distance: f64,
    /// The end or corner, if that is the nearest part.
    pub end: Option<DVec2>,
    /// Of the wall's surface there.
    pub velocity: DVec2,
}

impl Nearest {
    pub(super) fn still(normal: DVec2, distance: f64, end: Option<DVec2>) -> Self {
        Self { normal, distance, end, velocity: DVec2::ZERO }
    }

    pub(super) fn on_segment([from, to]: [DVec2; 2], centre: DVec2) -> Self {
        let span = to - from;
        let along = span.dot(centre - from);
        let across = span.perp().normalize_or(DVec2::NEG_Y);
        if along > 0.0 && along < span.length_squared() {
            let distance = across.dot(from - centre);
            return Self::still(
                if distance < 0.0 { -across } else { across },
                distance.abs(),
                None,
            );
        }
        let end = if along <= 0.0 { from } else { to };
        let offset = end - centre;
        Self::still(offset.normalize_or(across), offset.length(), Some(end))
    }

    fn on_block(corners: [DVec2; 4], centre: DVec2) -> Self {
        // Most points lie square to one side, and beyond it.
        let area = (corners[2] - corners[0]).perp_dot(corners[3] - corners[1]);
        for [from, to] in sides(corners) {
            let along = (to - from).dot(centre - from);
            let is_beyond = (to - from).perp_dot(centre - from) * area < 0.0;
            if is_beyond && along > 0.0 && along < from.distance_squared(to) {
                return Self::on_segment([from, to], centre);
            }
        }
        let [first, others @ ..] = sides(corners).map(|side| Self::on_segment(side, centre));
        let nearest = others
            .into_iter()
            .fold(first, |best, next| if next.distance < best.distance { next } else { best });
        if !is_within(corners, centre) {
            return nearest;
        }
        let inward = nearest.normal.dot(corners[0].midpoint(corners[2]) - centre);
        // On the very edge, the side's normal may point either way.
        let is_outward = nearest.distance > 0.0 || inward < 0.0;
        let normal = if is_outward { -nearest.normal } else { nearest.normal };
        Self::still(normal, -nearest.distance, None)
    }
}

impl WallShape {
    /// Its ends or corners. A boundary has none.
    pub(crate) fn corners(&self) -> &[DVec2] {
        match self {
            Self::Segment(ends) => ends,
            Self::Block(corners) => corners,
            Self::Boundary { .. } => &[],
        }
    }

    /// The ends of a line along its length, and how far from that it reaches. A boundary has none.
    pub(crate) fn spine(&self) -> Option<([DVec2; 2], f64)> {
        match *self {
            Self::Segment(ends) => Some((ends, 0.0)),
            Self::Block([a, b, c, d]) => {
                let is_long = a.distance_squared(b) >= b.distance_squared(c);
                let [one, another] = if is_long { [[d, a], [b, c]] } else { [[a, b], [c, d]] };
                let width = one[0].distance(one[1]).max(another[0].distance(another[1]));
                Some(([one, another].map(|[from, to]| from.midpoint(to)), 0.5 * width))
            }
            Self::Boundary { .. } => None,
        }
    }

    /// The same shape with each corner put somewhere else.
    pub(crate) fn map(self, place: impl Fn(DVec2) -> DVec2) -> Self {
        match self {
            Self::Segment(ends) => Self::Segment(ends.map(place)),
            Self::Block(corners) => Self::Block(corners.map(place)),
            Self::Boundary { .. } => self,
        }
    }

    /// Whether any straight side of it passes a test.
    pub(crate) fn any_side(&self, mut test: impl FnMut([DVec2; 2]) -> bool) -> bool {
        match *self {
            Self::Segment(ends) => test(ends),
            Self::Block(corners) => sides(corners).into_iter().any(test),
            Self::Boundary { .. } => false,
        }
    }

    /// Much quicker than [`Self::nearest`] for a segment that is further than `limit`.
    #[inline]
    pub(crate) fn distance_if_within(&self, point: DVec2, limit: f64) -> Option<f64> {
        let is_far = |[from, to]: [DVec2; 2]| {
            (from.min(to) - point).max(point - from.max(to)).max_element() > limit
        };
        if matches!(*self, Self::Segment(ends) if is_far(ends)) {
            return None;
        }
        Some(self.nearest(point).distance).filter(|&distance| distance < limit)
    }

    #[inline]
    pub(crate) fn nearest(&self, centre: DVec2) -> Nearest {
        match *self {
            Self::Boundary { point, outward } => {
                Nearest::still(outward, outward.dot(point - centre), None)
            }
            Self::Segment(ends) => Nearest::on_segment(ends, centre),
            Self::Block(corners) => Nearest::on_block(corners, centre),
        }
    }

    /// Seconds until a point at `centre` comes within `reach`.
    pub(crate) fn time_to_reach(&self, centre: DVec2, velocity: DVec2, reach: f64) -> Option<f64> {
        let to_segment = |ends: [DVec2; 2]| {
            sweep::time_to_segment(ends.map(|end| end - centre), velocity, reach)
        };
        match *self {
            Self::Boundary { point, outward } => {
                sweep::time_to_line(outward.dot(point - centre), outward.dot(velocity), reach)
            }
            Self::Segment(ends) => to_segment(ends),
            Self::Block(corners) => match Nearest::on_block(corners, centre) {
                within if within.distance <= reach => {
                    (within.normal.dot(velocity) > 0.0).then_some(0.0)
                }
                _ => sides(corners).into_iter().filter_map(to_segment).reduce(f64::min),
            },
        }
    }
}

fn sides([a, b, c, d]: [DVec2; 4]) -> [[DVec2; 2]; 4] {
    [[a, b], [b, c], [c, d], [d, a]]
}

fn is_within(corners: [DVec2; 4], point: DVec2) -> bool {
    let area = (corners[2] - corners[0]).perp_dot(corners[3] - corners[1]);
    area != 0.0 && sides(corners).iter().all(|&[a, b]| (b - a).perp_dot(point - a) * area >= 0.0)
}
