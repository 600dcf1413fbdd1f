//! The room that the table takes, and where its tray is.

use angry_balls_pool::Table;
use bevy::prelude::*;

/// From the wood to the middle of the tray, in metres.
pub const TRAY_DROP: f32 = 0.045;

/// The height of the tray's floor above the cloth, in metres.
pub const TRAY_LEVEL: f32 = -0.14;

pub fn half_with_wood(table: Table) -> Vec2 {
    (table.half_size() + Table::RAIL_WIDTH).as_vec2()
}

pub fn view(table: Table) -> Rect {
    let half = half_with_wood(table);
    Rect { min: -half - vec2(0.0, 2.0 * TRAY_DROP), max: half }
}

pub fn is_off_the_table(table: Table, point: Vec2) -> bool {
    point.abs().cmpgt(half_with_wood(table)).any()
}

pub fn tray_slot(table: Table, slot: usize) -> Vec2 {
    let middle = 0.5 * f32::from(table.ball_count() - 2);
    let pitch = 2.1 * table.radius() as f32;
    vec2((slot as f32 - middle) * pitch, -half_with_wood(table).y - TRAY_DROP)
}
