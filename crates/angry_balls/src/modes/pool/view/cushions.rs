//! A cushion's shape: a flat top, a round nose, and a face that slopes back beneath that.

use super::{
    shape::{Shape, Vertex},
    table::CREST,
};
use crate::modes::pool::palette;
use angry_balls_pool::{CushionShape, Table};
use bevy::prelude::*;

pub fn add(cloth: &mut Shape, shape: &CushionShape, place: &Transform, table: Table) {
    let (half, nose) = (table.half_size().as_vec2(), table.rail_height() as f32);
    let felt = Vertex::of(palette::cloth(table), vec4(half.x, half.y, 0.0, 0.0));
    let outline = Vec::from_iter(shape.outline.iter().map(|point| point.as_vec2()));
    let outward = shape.outward.as_vec2();
    let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
    let row = |(inset, height, light): (f32, f32, f32)| {
        let corners = (0..outline.len()).map(|index| {
            let point = outline[index] + inset * mitre(&outline, index, middle, outward);
            let depth =
                (point - shape.nose[0].as_vec2()).dot(outward) / Table::CUSHION_DEPTH as f32;
            felt.at(place.transform_point(point.extend(0.0)).xy(), height)
                .shaded(light * (1.0 - 0.3 * depth))
        });
        Vec::from_iter(corners)
    };
    let top = (0.008, nose + CREST, 1.22);
    cloth.fan(row(top));
    cloth.loft(
        [
            top,
            (0.003, nose + 0.001, 1.3),
            (0.0, nose - 0.003, 0.72),
            (0.003, nose - 0.008, 0.42),
            (0.016, 0.0, 0.2),
        ]
        .map(row),
    );
}

/// How a corner moves when every face of the outline is set back by one. Its two ends stay on the back.
fn mitre(outline: &[Vec2], index: usize, middle: Vec2, outward: Vec2) -> Vec2 {
    let into = |from: Vec2, to: Vec2| {
        let normal = (to - from).normalize().perp();
        normal * normal.dot(middle - from).signum()
    };
    let faces = outline[index.saturating_sub(1)..outline.len().min(index + 2)].windows(2);
    match Vec::from_iter(faces.map(|ends| into(ends[0], ends[1])))[..] {
        [before, after] => (before + after) / (1.0 + before.dot(after)),
        [only] => outward.perp() / outward.perp().dot(only),
        _ => Vec2::ZERO,
    }
}
