//! Where the balls are: spotting, and finding room.

use super::{RADIUS, Table, chance::turned};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    f64::consts::TAU,
    ops::{Index, IndexMut},
};
use xxhash_rust::xxh3::xxh3_64;

/// How many there are, counting the cue ball.
pub const BALLS: usize = 16;

/// The cue ball's number.
pub const CUE_BALL: u8 = 0;

/// The gap between placed balls.
pub(crate) const GAP: f64 = 1e-4;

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
    pub fn is_free(&self, number: u8, centre: DVec2) -> bool {
        self.iter()
            .all(|(other, at)| other == number || at.distance(centre) >= 2.0 * RADIUS + 0.5 * GAP)
    }

    /// Puts a ball on the long string, as near the foot spot as it fits, and behind it if it can.
    pub fn spot(&mut self, number: u8, table: Table) {
        let spot = table.foot_spot();
        let end = table.half_size().x - RADIUS;
        let reach = 2.0 * RADIUS + GAP;
        let beside = self.iter().filter(|(_, at)| at.y.abs() < reach).flat_map(|(_, at)| {
            [-1.0, 1.0]
                .map(|side| DVec2::new(at.x + side * (reach * reach - at.y * at.y).sqrt(), 0.0))
        });
        let places =
            beside.chain([spot]).filter(|&at| at.x.abs() <= end && self.is_free(number, at));
        let cost = |at: &DVec2| if at.x >= spot.x { at.x - spot.x } else { end + spot.x - at.x };
        self[number] = Some(places.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(spot));
    }

    /// Puts a ball on the free place that is nearest to `goal`, and behind the head string if asked.
    pub fn place(&mut self, number: u8, goal: DVec2, table: Table, in_kitchen: bool) {
        const DIRECTIONS: u8 = 120;
        let room = table.half_size() - RADIUS - GAP;
        let most = if in_kitchen { room.with_x(table.head_string()) } else { room };
        let goal = goal.max(-room).min(most);
        let round_others = self.iter().flat_map(|(_, at)| {
            let first = (goal - at).normalize_or(DVec2::NEG_X) * (2.0 * RADIUS + GAP);
            (0..DIRECTIONS)
                .map(move |step| at + turned(first, TAU * f64::from(step) / f64::from(DIRECTIONS)))
        });
        let free =
            round_others.map(|at| at.max(-room).min(most)).filter(|&at| self.is_free(number, at));
        let nearest =
            || free.min_by(|a, b| a.distance(goal).total_cmp(&b.distance(goal))).unwrap_or(goal);
        self[number] = Some(if self.is_free(number, goal) { goal } else { nearest() });
    }
}
