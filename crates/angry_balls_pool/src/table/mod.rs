//! The tables. Each has its middle at the origin, and its foot, or in snooker its top, at +x.

pub(crate) mod chance;
mod cushions;
pub(crate) mod layout;
mod shot;
mod stick;

use bevy::math::DVec2;
pub use cushions::{CushionShape, Pocket};
pub use layout::{BALLS, CUE_BALL, Hand, Layout};
use serde::{Deserialize, Serialize};
pub use shot::{Call, Shot};
pub use stick::Stick;

/// A kind of table, with its balls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Table {
    /// For pool, 1.9812 m long.
    #[default]
    SevenFoot,
    /// For pool, 2.54 m long.
    NineFoot,
    /// 3.569 m long, with round jaws. Its reds are 1 to 15, and yellow to black are 16 to 21.
    Snooker,
    /// 2.84 m long, with no pockets. White is 0, yellow is 1 and red is 2.
    Carom,
}

impl Table {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::SevenFoot, Self::NineFoot, Self::Snooker, Self::Carom];

    /// From a cushion's nose to its back.
    pub const CUSHION_DEPTH: f64 = 0.05;

    /// From a cushion's nose to the table's edge.
    pub const RAIL_WIDTH: f64 = 0.155;

    /// Of the D, on a snooker table.
    pub const D_RADIUS: f64 = 0.292;

    /// From the middle to the cushions' noses.
    pub fn half_size(self) -> DVec2 {
        0.5 * match self {
            Self::SevenFoot => DVec2::new(1.0, 0.5) * 1.9812,
            Self::NineFoot => DVec2::new(1.0, 0.5) * 2.54,
            Self::Snooker => DVec2::new(3.569, 1.778),
            Self::Carom => DVec2::new(2.84, 1.42),
        }
    }

    /// Of a ball.
    pub fn radius(self) -> f64 {
        match self {
            Self::SevenFoot | Self::NineFoot => 0.028575,
            Self::Snooker => 0.02625,
            Self::Carom => 0.03075,
        }
    }

    /// Of a ball, in kilograms.
    pub fn mass(self) -> f64 {
        match self {
            Self::SevenFoot | Self::NineFoot => 0.170097,
            Self::Snooker => 0.1406,
            Self::Carom => 0.21,
        }
    }

    /// The height of the cushions' noses and of the rails.
    pub fn rail_height(self) -> f64 {
        match self {
            Self::SevenFoot | Self::NineFoot => 0.635 * 2.0 * self.radius(),
            Self::Snooker => 0.7 * 2.0 * self.radius(),
            Self::Carom => 0.037,
        }
    }

    /// How many balls it has, with the cue ball.
    pub fn ball_count(self) -> u8 {
        match self {
            Self::SevenFoot | Self::NineFoot => 16,
            Self::Snooker => 22,
            Self::Carom => 3,
        }
    }

    /// What a player calls a ball, such as "the 9" or "a red".
    pub fn ball_name(self, number: u8) -> String {
        let name = match (self, number) {
            (Self::Carom, 0) => "the white",
            (Self::Carom, 1) | (Self::Snooker, 16) => "the yellow",
            (Self::Carom, _) => "the red",
            (_, CUE_BALL) => "the cue ball",
            (Self::Snooker, ..16) => "a red",
            (Self::Snooker, 17) => "the green",
            (Self::Snooker, 18) => "the brown",
            (Self::Snooker, 19) => "the blue",
            (Self::Snooker, 20) => "the pink",
            (Self::Snooker, _) => "the black",
            _ => return format!("the {number}"),
        };
        name.to_owned()
    }

    /// Where a pool rack's apex goes. It is also the pink's spot.
    pub fn foot_spot(self) -> DVec2 {
        DVec2::new(0.5 * self.half_size().x, 0.0)
    }

    /// The x of the line that a break is played from behind. In snooker, that is the baulk line.
    pub fn head_string(self) -> f64 {
        if self == Self::Snooker { 0.737 - self.half_size().x } else { -self.foot_spot().x }
    }

    /// Where a ball goes back to.
    pub fn spot_of(self, number: u8) -> DVec2 {
        let on_line = |y| DVec2::new(self.head_string(), y);
        match (self, number) {
            (Self::Snooker, 16) => on_line(-Self::D_RADIUS),
            (Self::Snooker, 17) => on_line(Self::D_RADIUS),
            (Self::Snooker, 18) | (Self::Carom, 0) => on_line(0.0),
            (Self::Snooker, 19) | (Self::Carom, 1) => DVec2::ZERO,
            (Self::Snooker, 21) => DVec2::new(self.half_size().x - 0.324, 0.0),
            _ => self.foot_spot(),
        }
    }

    /// Whether a ball with this centre is in play: between the cushions, or hanging in a pocket's jaws.
    pub fn holds(self, centre: DVec2) -> bool {
        let hangs = |pocket: &Pocket| centre.distance(pocket.mouth) < 0.05;
        self.pocket_under(centre).is_none()
            && (centre.abs().cmplt(self.half_size()).all() || self.pockets().iter().any(hangs))
    }

    /// The index of the pocket whose hole a point is over.
    pub fn pocket_under(self, point: DVec2) -> Option<usize> {
        self.pockets().iter().position(|pocket| pocket.hole.distance(point) < pocket.radius)
    }
}

/// From a point to the nearest point of a straight piece.
pub(crate) fn distance_to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
