//! The colours of the balls and the cloth.

use angry_balls_pool::Table;
use bevy::prelude::*;

const WHITE: [u8; 3] = [251, 247, 234];
const YELLOW: [u8; 3] = [250, 196, 20];
const BLUE: [u8; 3] = [28, 84, 214];
const RED: [u8; 3] = [214, 26, 30];
const BLACK: [u8; 3] = [20, 20, 24];

/// Those of 1 to 8. The stripes repeat 1 to 7.
const POOL: [[u8; 3]; 8] =
    [YELLOW, BLUE, RED, [112, 48, 168], [250, 116, 20], [16, 122, 60], [134, 34, 36], BLACK];

/// From yellow to black.
const SNOOKER: [[u8; 3]; 6] = [YELLOW, [4, 92, 62], [128, 72, 28], BLUE, [250, 128, 160], BLACK];

pub fn is_numbered(table: Table) -> bool {
    matches!(table, Table::SevenFoot | Table::NineFoot)
}

pub fn ball(table: Table, number: u8) -> Color {
    let [red, green, blue] = match (table, usize::from(number)) {
        (_, 0) => WHITE,
        (Table::Carom, 1) => YELLOW,
        (Table::Snooker, number @ 16..) => SNOOKER[(number - 16) % SNOOKER.len()],
        (Table::Snooker | Table::Carom, _) => RED,
        (_, number) => POOL[(number - 1) % POOL.len()],
    };
    Color::srgb_u8(red, green, blue)
}

pub fn cloth(table: Table) -> Color {
    match table {
        Table::Snooker => Color::srgb(0.13, 0.53, 0.2),
        Table::Carom => Color::srgb(0.1, 0.42, 0.68),
        _ => Color::srgb(0.08, 0.53, 0.335),
    }
}
