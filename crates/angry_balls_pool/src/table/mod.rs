//! The table's shape, after the WPA's specification. Its middle is the origin, and its foot is at +x.

pub(crate) mod chance;
pub(crate) mod layout;
mod shot;

use bevy::math::DVec2;
use chance::turned;
pub use layout::{BALLS, CUE_BALL, Layout};
use serde::{Deserialize, Serialize};
pub use shot::{Call, Shot};
use std::f64::consts::FRAC_1_SQRT_2;

/// Of a ball.
pub const RADIUS: f64 = 0.028575;

/// Of the hole behind each pocket's mouth. A ball drops when its centre is over it.
pub const HOLE_RADIUS: f64 = 0.064;

/// From a cushion's nose to its back.
const CUSHION_DEPTH: f64 = 0.05;

/// The width between the noses, the angle between a cushion and its jaw in degrees, and the depth of
/// slate between the mouth and the hole.
struct Cut {
    mouth: f64,
    jaw: f64,
    shelf: f64,
}

const CORNER: Cut = Cut { mouth: 0.116, jaw: 142.0, shelf: 0.032 };
const SIDE: Cut = Cut { mouth: 0.129, jaw: 104.0, shelf: 0.006 };

/// A size of table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Table {
    /// 1.9812 m long.
    #[default]
    SevenFoot,
    /// 2.54 m long.
    NineFoot,
}

/// One of the six pockets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pocket {
    /// Midway between the noses.
    pub mouth: DVec2,
    /// A unit vector straight into it.
    pub inward: DVec2,
    /// The middle of its hole.
    pub hole: DVec2,
    /// Whether it is at a corner.
    pub is_corner: bool,
}

impl Table {
    /// From the middle to the cushions' noses.
    pub fn half_size(self) -> DVec2 {
        DVec2::new(0.5, 0.25) * if self == Self::NineFoot { 2.54 } else { 1.9812 }
    }

    /// Where the rack's apex goes.
    pub fn foot_spot(self) -> DVec2 {
        DVec2::new(0.5 * self.half_size().x, 0.0)
    }

    /// The x of the line that a break is played from behind.
    pub fn head_string(self) -> f64 {
        -self.foot_spot().x
    }

    /// The top three from left to right, and then the bottom three.
    pub fn pockets(self) -> [Pocket; 6] {
        [(-1.0, 1.0), (0.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (0.0, -1.0), (1.0, -1.0)].map(|signs| {
            let (signs, is_corner) = (DVec2::from(signs), signs.0 != 0.0);
            let inward = signs.normalize();
            let (cut, inset) = if is_corner { (CORNER, 0.5 * CORNER.mouth) } else { (SIDE, 0.0) };
            let mouth = signs * self.half_size() - inward * inset;
            Pocket { mouth, inward, hole: mouth + inward * (cut.shelf + HOLE_RADIUS), is_corner }
        })
    }

    /// Each cushion's outline: the back of a jaw, the two ends of the nose, and the back of the other.
    pub fn cushions(self) -> [[DVec2; 4]; 6] {
        let half = self.half_size();
        let corner = CORNER.mouth * FRAC_1_SQRT_2;
        let side = 0.5 * SIDE.mouth;
        let cushion = |[(from, from_cut), (to, to_cut)]: [(DVec2, Cut); 2], outward: DVec2| {
            let jaw = |nose: DVec2, along: DVec2, cut: Cut| {
                let slant = turned(DVec2::X, (180.0 - cut.jaw).to_radians());
                nose + (outward + along * (slant.x / slant.y)) * CUSHION_DEPTH
            };
            let along = (to - from).normalize();
            [jaw(from, -along, from_cut), from, to, jaw(to, along, to_cut)]
        };
        let long = |x: f64, y: f64| {
            let at = |distance: f64| DVec2::new(x * distance, y * half.y);
            cushion([(at(side), SIDE), (at(half.x - corner), CORNER)], DVec2::Y * y)
        };
        let short = |x: f64| {
            let at = |y: f64| (DVec2::new(x * half.x, y * (half.y - corner)), CORNER);
            cushion([at(-1.0), at(1.0)], DVec2::X * x)
        };
        [
            long(-1.0, 1.0),
            long(1.0, 1.0),
            long(-1.0, -1.0),
            long(1.0, -1.0),
            short(-1.0),
            short(1.0),
        ]
    }

    /// Whether a ball with this centre is in play: between the cushions, or hanging in a pocket's jaws.
    pub fn holds(self, centre: DVec2) -> bool {
        let hangs = |pocket: &Pocket| {
            centre.distance(pocket.mouth) < 0.05 && centre.distance(pocket.hole) >= HOLE_RADIUS
        };
        centre.abs().cmplt(self.half_size()).all() || self.pockets().iter().any(hangs)
    }

    /// The index of the pocket that is nearest to a point.
    pub fn pocket_nearest(self, point: DVec2) -> usize {
        let distances = self.pockets().map(|pocket| pocket.hole.distance(point));
        (0..6).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or_default()
    }
}

/// From a point to the nearest point of a straight piece.
pub(crate) fn distance_to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
