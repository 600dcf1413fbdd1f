//! How each game is racked.

use super::{Game, Kind, Standing, snooker::YELLOW};
use crate::table::{CUE_BALL, Hand, Layout, Table, chance, layout::GAP};
use bevy::math::DVec2;
use bevy_physics_toy::PhysicsRng;
use rand::{RngExt, seq::SliceRandom};

/// The most that a racked ball is off its place. No two racks are alike, so no two breaks are.
const RACK_SLOP: f64 = 0.45 * GAP;

impl Game {
    /// Sets the balls up afresh for this player to break. All that the game had come to is forgotten.
    pub fn rack(&mut self, breaker: usize) {
        let table = self.table;
        let hand = match (self.kind, table) {
            (Kind::Practice, _) => Some(Hand::Anywhere),
            (_, Table::Snooker) => Some(Hand::D),
            (_, Table::Carom) => None,
            _ => Some(Hand::Kitchen),
        };
        let turn = if self.kind == Kind::Practice { 0 } else { breaker.min(1) };
        self.standing =
            Standing { turn, breaker: turn, is_break: true, hand, ..Standing::default() };
        self.layout = Layout::default();
        self.tray.clear();
        self.before_miss = None;

        let rng = &mut chance::for_shot(!self.seed, self.shots);
        let diameter = 2.0 * table.radius();
        match table {
            Table::Carom => self.set_up_carom(),
            Table::Snooker => {
                let rows: &[u8] =
                    if self.kind == Kind::SixReds { &[1, 2, 3] } else { &[1, 2, 3, 4, 5] };
                self.stack(rows, 1.., table.foot_spot() + DVec2::X * (diameter + 10.0 * GAP), rng);
                (YELLOW..table.ball_count())
                    .for_each(|colour| self.layout[colour] = Some(table.spot_of(colour)));
                self.layout[CUE_BALL] = Some(DVec2::new(table.head_string() - 0.01, -0.11));
            }
            _ => {
                let (rows, numbers) = pool_order(self.kind, rng);
                let has_nine_on_spot = self.kind == Kind::NineBall && self.options.tournament_break;
                let ahead = if has_nine_on_spot { 3.0_f64.sqrt() * (diameter + GAP) } else { 0.0 };
                self.stack(rows, numbers, table.foot_spot() - DVec2::X * ahead, rng);
                self.layout[CUE_BALL] = Some(DVec2::new(table.head_string() - diameter, 0.0));
            }
        }
    }

    fn stack(
        &mut self,
        rows: &[u8],
        numbers: impl IntoIterator<Item = u8>,
        apex: DVec2,
        rng: &mut PhysicsRng,
    ) {
        let places = (0_u8..).zip(rows).flat_map(|(row, &count)| {
            (0..count).map(move |seat| {
                DVec2::new(
                    0.75_f64.sqrt() * f64::from(row),
                    f64::from(seat) - 0.5 * f64::from(count - 1),
                )
            })
        });
        for (place, number) in places.zip(numbers) {
            self.layout[number] = Some(
                apex + place * (2.0 * self.table.radius() + GAP) + rng.direction() * RACK_SLOP,
            );
        }
    }
}

/// A diamond for 9-ball, and a triangle otherwise: its rows, and its balls from the apex on.
fn pool_order(kind: Kind, rng: &mut PhysicsRng) -> (&'static [u8], Vec<u8>) {
    let (rows, fixed): (&[u8], _) = if kind == Kind::NineBall {
        (&[1, 2, 3, 2, 1], vec![(0, 1), (4, 9)])
    } else {
        let mut corners = [rng.random_range(1..8), rng.random_range(9..16)];
        corners.shuffle(&mut **rng);
        (&[1, 2, 3, 4, 5], vec![(4, 8), (10, corners[0]), (14, corners[1])])
    };
    let mut numbers: Vec<u8> = (1..=rows.iter().sum())
        .filter(|number| fixed.iter().all(|(_, taken)| taken != number))
        .collect();
    numbers.shuffle(&mut **rng);
    fixed.into_iter().for_each(|(place, number)| numbers.insert(place, number));
    (rows, numbers)
}
