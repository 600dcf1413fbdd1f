//! A shot as a link carries it.

use crate::{
    rules::Game,
    table::{Layout, Shot},
};
use std::collections::BTreeMap;

/// Stops are kept to this many in a metre.
const FINENESS: f64 = 10_000.0;

/// A ball stops in the same place if it is within this many of those: a millimetre.
const SAME_PLACE: u16 = 10;

/// A game, and the shot to play in it.
#[derive(Clone, Debug, PartialEq)]
pub struct SharedShot {
    /// As it was before the shot.
    pub game: Game,
    /// The stroke.
    pub shot: Shot,
    /// How it ended for the one who played it. A link of version 1 does not say.
    pub stops: Option<Stops>,
}

/// Where a shot left the balls, so that a release whose physics differs can tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stops(pub(super) BTreeMap<u8, (i16, i16)>);

impl Stops {
    /// Those of a table after a shot.
    pub fn of(layout: &Layout) -> Self {
        let rounded = |metres: f64| (metres * FINENESS).round() as i16;
        Self(
            layout
                .iter()
                .map(|(ball, centre)| (ball, (rounded(centre.x), rounded(centre.y))))
                .collect(),
        )
    }

    /// Whether the same balls are on this table, each within a millimetre.
    pub fn agree_with(&self, layout: &Layout) -> bool {
        let others = Self::of(layout).0;
        let is_near = |(one, another): (&(i16, i16), &(i16, i16))| {
            one.0.abs_diff(another.0).max(one.1.abs_diff(another.1)) <= SAME_PLACE
        };
        self.0.keys().eq(others.keys()) && self.0.values().zip(others.values()).all(is_near)
    }
}

impl SharedShot {
    /// What a watcher should be told of it, if anything. `after` is the table once it has been played.
    pub fn caution(&self, after: Option<&Layout>) -> Option<&'static str> {
        match (&self.stops, after) {
            (None, _) => {
                Some("An earlier release made this link, so the shot may end differently now.")
            }
            (Some(stops), Some(after)) if !stops.agree_with(after) => {
                Some("The balls stopped elsewhere in the release that made this link.")
            }
            _ => None,
        }
    }
}
