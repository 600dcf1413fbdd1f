//! Which of several rooms a point belongs to. A room is the boundaries of one whole.
//!
//! A boundary is endless, so two rooms side by side would each reach into the other.

use super::wall::Wall;
use crate::geometry::WallShape;
use glam::DVec2;

/// How far a point is beyond the room that these walls make. It is negative inside.
pub fn distance_beyond(sides: &[Wall], point: DVec2) -> f64 {
    beyond_shapes(sides.iter().map(|side| side.shape), point)
}

pub(crate) fn beyond_shapes(sides: impl Iterator<Item = WallShape>, point: DVec2) -> f64 {
    sides.map(|side| -side.nearest(point).distance).fold(f64::NEG_INFINITY, f64::max)
}

/// Of rooms with their [`distance_beyond`], the innermost that holds the point, or else the nearest.
pub fn choose<Room>(rooms: impl Iterator<Item = (Room, f64)>) -> Option<Room> {
    let order = |(_, one): &(Room, f64), (_, another): &(Room, f64)| {
        (*one > 0.0).cmp(&(*another > 0.0)).then(one.abs().total_cmp(&another.abs()))
    };
    rooms.min_by(order).map(|(room, _)| room)
}
