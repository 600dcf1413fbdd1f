//! How each game is racked.

use super::Kind;
use crate::table::{CUE_BALL, Layout, RADIUS, Table, layout::GAP};
use bevy::math::DVec2;
use bevy_physics_toy::PhysicsRng;
use rand::{RngExt, seq::SliceRandom};

/// The most that a racked ball is off its place. No two racks are alike, so no two breaks are.
const RACK_SLOP: f64 = 0.45 * GAP;

impl Layout {
    /// A diamond for 9-ball and a triangle otherwise, with the cue ball behind the head string.
    pub(crate) fn racked(kind: Kind, table: Table, rng: &mut PhysicsRng) -> Self {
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

        let places = (0_u8..).zip(rows).flat_map(|(row, &count)| {
            (0..count).map(move |seat| {
                DVec2::new(
                    0.75_f64.sqrt() * f64::from(row),
                    f64::from(seat) - 0.5 * f64::from(count - 1),
                )
            })
        });
        let mut layout = Self::default();
        for (number, place) in numbers.into_iter().zip(places) {
            layout[number] = Some(
                table.foot_spot() + place * (2.0 * RADIUS + GAP) + rng.direction() * RACK_SLOP,
            );
        }
        layout[CUE_BALL] = Some(DVec2::new(table.head_string() - 2.0 * RADIUS, 0.0));
        layout
    }
}
