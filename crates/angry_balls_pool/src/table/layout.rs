//! Where the balls are: spotting, and finding room.

use super::{Table, chance::turned};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    f64::consts::TAU,
    ops::{Index, IndexMut},
};
use xxhash_rust::xxh3::xxh3_64;

/// The most that any table has, counting the cue ball.
pub const BALLS: usize = 22;

/// The cue ball's number. In three-cushion, the second player's is the next.
pub const CUE_BALL: u8 = 0;

/// The gap between placed balls.
pub(crate) const GAP: f64 = 1e-4;

/// Where the cue ball may be put before a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hand {
    /// Anywhere on the table.
    Anywhere,
    /// Behind the head string.
    Kitchen,
    /// In snooker's D.
    D,
}

impl Hand {
    /// The place that it allows which is nearest to a point.
    pub(crate) fn nearest(self, point: DVec2, table: Table) -> DVec2 {
        let room = table.half_size() - table.radius() - GAP;
        let behind = point.max(-room).min(room.with_x(table.head_string()));
        let middle = DVec2::X * table.head_string();
        match self {
            Self::Anywhere => point.max(-room).min(room),
            Self::D if behind.distance(middle) > Table::D_RADIUS => {
                middle + (behind - middle).clamp_length_max(Table::D_RADIUS)
            }
            Self::Kitchen | Self::D => behind,
        }
    }
}

/// Each ball's centre by its number, or nothing if it is off the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Listed", try_from = "Listed")]
pub struct Layout(pub [Option<DVec2>; BALLS]);

/// As a file has it.
type Listed = BTreeMap<u8, (f64, f64)>;

impl From<Layout> for Listed {
    fn from(layout: Layout) -> Self {
        layout.iter().map(|(number, centre)| (number, centre.into())).collect()
    }
}

impl TryFrom<Listed> for Layout {
    type Error = String;

    fn try_from(listed: Listed) -> Result<Self, String> {
        let mut layout = Self::default();
        for (number, centre) in listed {
            *layout.0.get_mut(usize::from(number)).ok_or(format!("there is no ball {number}"))? =
                Some(centre.into());
        }
        Ok(layout)
    }
}

impl Index<u8> for Layout {
    type Output = Option<DVec2>;

    fn index(&self, number: u8) -> &Option<DVec2> {
        &self.0[usize::from(number)]
    }
}

impl IndexMut<u8> for Layout {
    fn index_mut(&mut self, number: u8) -> &mut Option<DVec2> {
        &mut self.0[usize::from(number)]
    }
}

impl Layout {
    /// The balls on the table, with their centres.
    pub fn iter(&self) -> impl Iterator<Item = (u8, DVec2)> + Clone + use<> {
        (0..).zip(self.0).filter_map(|(number, centre)| Some((number, centre?)))
    }

    /// A hash of every bit of every centre, which is the same on every machine.
    pub fn checksum(&self) -> u64 {
        let numbers = self.iter().flat_map(|(number, at)| [number.into(), at.x, at.y]);
        xxh3_64(&Vec::from_iter(numbers.flat_map(f64::to_le_bytes)))
    }

    /// Whether a ball could be here without touching any other.
    pub fn is_free(&self, number: u8, centre: DVec2, table: Table) -> bool {
        let least = 2.0 * table.radius() + 0.5 * GAP;
        self.iter().all(|(other, at)| other == number || at.distance(centre) >= least)
    }

    /// The balls that touch this one.
    pub fn touching(&self, number: u8, table: Table) -> impl Iterator<Item = u8> + Clone + use<> {
        let own = self[number].unwrap_or(DVec2::INFINITY);
        let reach = 2.0 * table.radius() + 0.5 * GAP;
        self.iter()
            .filter(move |&(other, at)| other != number && at.distance(own) < reach)
            .map(|(other, _)| other)
    }

    /// Puts a ball back on its spot. If that is taken, a colour goes on the highest that is free. Any
    /// other goes as near its own as it fits, along the table, and toward the foot if it can.
    pub fn spot(&mut self, number: u8, table: Table) {
        let own = table.spot_of(number);
        let colours = (16..=21).rev().filter(|_| table == Table::Snooker && number >= 16);
        let mut spots = [own].into_iter().chain(colours.map(|colour| table.spot_of(colour)));
        match spots.find(|&spot| self.is_free(number, spot, table)) {
            Some(spot) => self[number] = Some(spot),
            None => self.put_in_line(number, own, table),
        }
    }

    pub(crate) fn put_in_line(&mut self, number: u8, spot: DVec2, table: Table) {
        let end = table.half_size().x - table.radius();
        let reach = 2.0 * table.radius() + GAP;
        let in_line =
            self.iter().filter(|&(other, at)| other != number && (at.y - spot.y).abs() < reach);
        let beside = in_line.flat_map(|(_, at)| {
            let along = (reach * reach - (at.y - spot.y).powi(2)).sqrt();
            [-along, along].map(|along| spot.with_x(at.x + along))
        });
        let places =
            beside.chain([spot]).filter(|&at| at.x.abs() <= end && self.is_free(number, at, table));
        let cost =
            |at: &DVec2| if at.x >= spot.x { at.x - spot.x } else { 2.0 * end + spot.x - at.x };
        self[number] = Some(places.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(spot));
    }

    /// Puts a ball on the free place that is nearest to `goal`, of those that `hand` allows.
    pub fn place(&mut self, number: u8, goal: DVec2, table: Table, hand: Hand) {
        const DIRECTIONS: u8 = 120;
        let goal = hand.nearest(goal, table);
        if self.is_free(number, goal, table) {
            self[number] = Some(goal);
            return;
        }
        let round_others = self.iter().flat_map(|(_, at)| {
            let first = (goal - at).normalize_or(DVec2::NEG_X) * (2.0 * table.radius() + GAP);
            (0..DIRECTIONS)
                .map(move |step| at + turned(first, TAU * f64::from(step) / f64::from(DIRECTIONS)))
        });
        let free = round_others
            .map(|at| hand.nearest(at, table))
            .filter(|&at| self.is_free(number, at, table));
        self[number] =
            Some(free.min_by(|a, b| a.distance(goal).total_cmp(&b.distance(goal))).unwrap_or(goal));
    }

    /// Whether a ball can travel between two points, past all those that `blocks`.
    pub(crate) fn is_clear(
        &self,
        [from, to]: [DVec2; 2],
        table: Table,
        blocks: impl Fn(u8) -> bool,
    ) -> bool {
        self.iter().all(|(other, at)| {
            !blocks(other) || super::distance_to_segment(at, from, to) > 2.0 * table.radius()
        })
    }

    /// Whether a ball at `from` can reach a target's left edge, its middle and its right edge in a straight line.
    pub fn view_of(
        &self,
        from: DVec2,
        target: u8,
        table: Table,
        blocks: impl Fn(u8) -> bool,
    ) -> [bool; 3] {
        let Some(centre) = self[target] else { return [false; 3] };
        let (way, distance) = (centre - from).normalize_and_length();
        let reach = 2.0 * table.radius();
        let sine = (reach / distance).min(1.0);
        let cosine = (1.0 - sine * sine).sqrt();
        let edge =
            |side: f64| from + DVec2::new(cosine, side * sine).rotate(way) * distance * cosine;
        [edge(1.0), centre - way * reach, edge(-1.0)]
            .map(|to| self.is_clear([from, to], table, |other| other != target && blocks(other)))
    }
}
