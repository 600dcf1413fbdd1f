//! The shapes of cushions and pockets. Those of pool follow the WPA's specification.

use super::{Table, chance::turned};
use bevy::math::DVec2;
use std::{
    f64::consts::{FRAC_1_SQRT_2, SQRT_2},
    sync::LazyLock,
};

/// The pieces in the outline of a round jaw.
const ARC_PIECES: u8 = 8;

/// How a pocket is cut.
#[derive(Clone, Copy)]
struct Cut {
    /// The width between the noses, or between round jaws where that is least.
    mouth: f64,
    jaw: Jaw,
    /// The depth of slate between the mouth and the hole.
    shelf: f64,
    hole_radius: f64,
}

#[derive(Clone, Copy)]
enum Jaw {
    /// With its angle to the cushion, in degrees.
    Straight(f64),
    /// With its radius.
    Round(f64),
}

/// Those of a corner and of a side.
const POOL: [Cut; 2] = [
    Cut { mouth: 0.116, jaw: Jaw::Straight(142.0), shelf: 0.032, hole_radius: 0.064 },
    Cut { mouth: 0.129, jaw: Jaw::Straight(104.0), shelf: 0.006, hole_radius: 0.064 },
];
const SNOOKER: [Cut; 2] = [
    Cut { mouth: 0.086, jaw: Jaw::Round(0.1), shelf: 0.028, hole_radius: 0.05 },
    Cut { mouth: 0.092, jaw: Jaw::Round(0.04), shelf: 0.012, hole_radius: 0.05 },
];

/// A pocket.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pocket {
    /// Midway between the noses.
    pub mouth: DVec2,
    /// A unit vector straight into it.
    pub inward: DVec2,
    /// The middle of its hole.
    pub hole: DVec2,
    /// That of its hole. A ball begins to drop when its centre is over that.
    pub radius: f64,
    /// Whether it is at a corner.
    pub is_corner: bool,
}

/// A cushion, as it is seen from above.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CushionShape {
    /// From the back of one jaw, along the nose, to the back of the other.
    pub outline: Vec<DVec2>,
    /// The two ends of its straight nose.
    pub nose: [DVec2; 2],
    /// A unit vector from its nose to its back.
    pub outward: DVec2,
    /// If its jaws are round: the centre and the radius of each, which its outline only follows.
    pub round_jaws: Option<[(DVec2, f64); 2]>,
}

impl Table {
    /// The top three from left to right, and then the bottom three. A carom table has none.
    pub fn pockets(self) -> &'static [Pocket] {
        static ALL: LazyLock<[Vec<Pocket>; 4]> =
            LazyLock::new(|| Table::ALL.map(Table::cut_pockets));
        &ALL[self as usize]
    }

    /// There are six, or on a carom table four.
    pub fn cushions(self) -> &'static [CushionShape] {
        static ALL: LazyLock<[Vec<CushionShape>; 4]> =
            LazyLock::new(|| Table::ALL.map(Table::cut_cushions));
        &ALL[self as usize]
    }

    fn cuts(self) -> Option<[Cut; 2]> {
        match self {
            Self::SevenFoot | Self::NineFoot => Some(POOL),
            Self::Snooker => Some(SNOOKER),
            Self::Carom => None,
        }
    }

    fn cut_pockets(self) -> Vec<Pocket> {
        let Some([corner, side]) = self.cuts() else { return Vec::new() };
        let pocket = |signs: (f64, f64)| {
            let is_corner = signs.0 != 0.0;
            let signs = DVec2::from(signs);
            let inward = signs.normalize();
            let cut = if is_corner { corner } else { side };
            let inset = if is_corner { 0.5 * cut.mouth } else { 0.0 };
            let mouth = signs * self.half_size() - inward * inset;
            let hole = mouth + inward * (cut.shelf + cut.hole_radius);
            Pocket { mouth, inward, hole, radius: cut.hole_radius, is_corner }
        };
        [(-1.0, 1.0), (0.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (0.0, -1.0), (1.0, -1.0)]
            .map(pocket)
            .into()
    }

    fn cut_cushions(self) -> Vec<CushionShape> {
        let half = self.half_size();
        let Some([corner, side]) = self.cuts() else {
            let mitred = |outward: DVec2| {
                let end =
                    |sign: f64| ((outward + outward.perp() * sign) * half, Jaw::Straight(135.0));
                CushionShape::new([end(-1.0), end(1.0)], outward)
            };
            return [DVec2::Y, DVec2::NEG_Y, DVec2::NEG_X, DVec2::X].map(mitred).into();
        };
        // How far short of a corner, and of the middle, the straight noses end.
        let from_corner = match corner.jaw {
            Jaw::Straight(_) => corner.mouth * FRAC_1_SQRT_2,
            Jaw::Round(radius) => (corner.mouth + 2.0 * radius) / SQRT_2 - radius,
        };
        let from_middle =
            0.5 * side.mouth + if let Jaw::Round(radius) = side.jaw { radius } else { 0.0 };
        let long = |x: f64, y: f64| {
            let at = |distance: f64| DVec2::new(x * distance, y * half.y);
            CushionShape::new(
                [(at(from_middle), side.jaw), (at(half.x - from_corner), corner.jaw)],
                DVec2::Y * y,
            )
        };
        let short = |x: f64| {
            let at = |y: f64| (DVec2::new(x * half.x, y * (half.y - from_corner)), corner.jaw);
            CushionShape::new([at(-1.0), at(1.0)], DVec2::X * x)
        };
        vec![
            long(-1.0, 1.0),
            long(1.0, 1.0),
            long(-1.0, -1.0),
            long(1.0, -1.0),
            short(-1.0),
            short(1.0),
        ]
    }
}

impl CushionShape {
    fn new([(from, first), (to, second)]: [(DVec2, Jaw); 2], outward: DVec2) -> Self {
        // From the nose to the back.
        let jaw = |nose: DVec2, along: DVec2, jaw: Jaw| match jaw {
            Jaw::Straight(degrees) => {
                let slant = turned(DVec2::X, (180.0 - degrees).to_radians());
                vec![nose, nose + (outward + along * (slant.x / slant.y)) * Table::CUSHION_DEPTH]
            }
            Jaw::Round(radius) => {
                let whole = libm::acos(1.0 - Table::CUSHION_DEPTH / radius);
                let point = |piece: u8| {
                    let turn = turned(DVec2::X, whole * f64::from(piece) / f64::from(ARC_PIECES));
                    nose + (along * turn.y + outward * (1.0 - turn.x)) * radius
                };
                (0..=ARC_PIECES).map(point).collect()
            }
        };
        let along = (to - from).normalize();
        let outline =
            jaw(from, -along, first).into_iter().rev().chain(jaw(to, along, second)).collect();
        let round_jaws = match (first, second) {
            (Jaw::Round(first), Jaw::Round(second)) => {
                Some([(from + outward * first, first), (to + outward * second, second)])
            }
            _ => None,
        };
        Self { outline, nose: [from, to], outward, round_jaws }
    }

    /// From a point to its nearest part.
    pub(crate) fn distance(&self, point: DVec2) -> f64 {
        let pieces = self.outline.windows(2);
        pieces
            .map(|ends| super::distance_to_segment(point, ends[0], ends[1]))
            .fold(f64::INFINITY, f64::min)
    }
}
