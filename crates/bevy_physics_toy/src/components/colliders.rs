//! The shapes that balls bounce off.

use super::{Spin, Surface, Velocity, pose::Pose};
use crate::common::{angles::unit_vector, ranges, serial::Serial};
use bevy::prelude::*;

/// A line, a capsule, a circle or a box, at any angle. Its [`Surface`] says how it bounces.
///
/// Its `Transform` places, scales, turns and mirrors it. Setting that is a jump; a
/// [`Velocity`] or a [`Spin`] moves it so that it bats balls away, and so do [`SlideTo`](super::SlideTo)
/// and [`TurnTo`](super::TurnTo). It takes along the walls that are its children.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Transform, Surface, Velocity, Spin, Pose, Serial)]
#[non_exhaustive]
#[type_path = "bevy_physics_toy::behaviours::walls"]
pub struct Wall {
    /// One end, relative to the entity's `Transform`.
    pub from: Vec2,
    /// The other end.
    pub to: Vec2,
    /// How far it reaches out all round, in world units whatever the scale.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub radius: f32,
    /// Makes it a solid box this thick, with its ends square. It is scaled as its ends are.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub thickness: f32,
}

physics_toy_core::setters!(Wall {
    with_radius(radius: f32),
    with_thickness(thickness: f32),
});

impl Wall {
    /// A wall with no thickness between two points.
    pub const fn new(from: Vec2, to: Vec2) -> Self {
        Self::capsule(from, to, 0.0)
    }

    /// A thick wall with round ends, whose centres these are.
    pub const fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        Self { from, to, radius, thickness: 0.0 }
    }

    /// A solid box of this width and height, centred on the entity.
    pub const fn rectangle(size: Vec2) -> Self {
        let half = 0.5 * size.x;
        Self { thickness: size.y, ..Self::new(vec2(-half, 0.0), vec2(half, 0.0)) }
    }

    /// A round peg.
    pub const fn circle(centre: Vec2, radius: f32) -> Self {
        Self::capsule(centre, centre, radius)
    }

    /// Its two ends, or a box's four corners.
    #[cfg(any(feature = "draw", feature = "inspector"))]
    pub(crate) fn outline(&self) -> Polyline {
        match self.corners() {
            Some(corners) => Polyline { points: corners.into(), closed: true },
            None => Polyline { points: vec![self.from, self.to], closed: false },
        }
    }

    pub(crate) fn corners(&self) -> Option<[Vec2; 4]> {
        let Self { from, to, thickness, .. } = *self;
        let across = (to - from).perp().normalize_or(Vec2::Y) * (0.5 * thickness);
        (thickness != 0.0).then(|| [from - across, to - across, to + across, from + across])
    }
}

/// Lines of thin walls that move as one, as a [`Wall`] does. Balls do not trip on their joins.
///
/// A closed line is hollow: it keeps balls in as well as out.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Transform, Surface, Velocity, Spin, Pose, Serial)]
#[type_path = "bevy_physics_toy::behaviours::walls"]
pub struct Chain {
    /// Relative to the entity's `Transform`, with at most 1,048,576 points in all.
    pub lines: Vec<Polyline>,
}

/// Points that are joined in order.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_physics_toy::behaviours::walls"]
pub struct Polyline {
    /// Its corners.
    pub points: Vec<Vec2>,
    /// Whether the last is joined to the first.
    pub closed: bool,
}

impl Chain {
    /// One line from the first point to the last.
    pub fn open(points: impl Into<Vec<Vec2>>) -> Self {
        Self { lines: vec![Polyline { points: points.into(), closed: false }] }
    }

    /// One line through the points and back to the first.
    pub fn closed(points: impl Into<Vec<Vec2>>) -> Self {
        Self { lines: vec![Polyline { points: points.into(), closed: true }] }
    }

    /// Part of a circle, from one angle to another in radians anticlockwise from +x. Its pieces
    /// each turn by about two degrees.
    pub fn arc(centre: Vec2, radius: f32, from: f32, to: f32) -> Self {
        let pieces = ((to - from).abs().to_degrees() / 2.0).ceil().clamp(1.0, 360.0);
        let point = |index: u16| {
            let angle = from.lerp(to, f32::from(index) / pieces);
            centre + radius * unit_vector(angle.into()).as_vec2()
        };
        Self::open(Vec::from_iter((0..=pieces as u16).map(point)))
    }

    /// The ends of each of its walls.
    pub fn segments(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.lines.iter().flat_map(Polyline::segments)
    }
}

impl Polyline {
    pub(crate) fn is_loop(&self) -> bool {
        self.closed && self.points.len() > 2
    }

    pub(crate) fn segments(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let back = self.points.first().filter(|_| self.is_loop());
        self.points
            .iter()
            .zip(self.points.iter().skip(1).chain(back))
            .map(|(&from, &to)| [from, to])
    }
}

/// Has a wall, a chain or an arena touch a ball that has a [`Roll`](crate::Roll) above its middle, as
/// a pool table's cushions do.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[type_path = "bevy_physics_toy::behaviours::walls"]
pub struct Cushion {
    /// The height at which it touches, as a share of the ball's diameter.
    #[reflect(@ranges::FRACTION)]
    pub nose: f32,
}

impl Cushion {
    /// In radii above the centre.
    pub(crate) fn rise(cushion: Option<&Self>) -> f64 {
        cushion.map_or(0.0, |cushion| 2.0 * f64::from(cushion.nose) - 1.0)
    }
}

/// Lets balls through a [`Wall`] or a [`Chain`] in this direction, which turns with the entity. It
/// stops those that come back. `OneWay(Dir2::Y)` makes a platform to jump up through.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[type_path = "bevy_physics_toy::behaviours::walls"]
pub struct OneWay(pub Dir2);
