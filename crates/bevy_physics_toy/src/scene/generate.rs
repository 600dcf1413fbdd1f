//! Crowds and terrain, from a scene's seed.

use super::{
    format::{Ball, Crowd, Terrain},
    rules::Hex,
};
use crate::state::PhysicsRng;
use bevy::prelude::*;
use rand::RngExt;

/// A crowd has this many cells for each ball, if there is room, so that it does not look like a grid.
const SPARE_CELLS: [f32; 3] = [3.0, 1.5, 1.0];

/// A crowd keeps clear of this many of the single balls that are listed before it.
pub(super) const AVOIDED: usize = 16;

/// The opacity of the farthest ball in a crowd with depth.
const FAINTEST: f32 = 0.25;

/// Columns and rows, with at most one ball in each cell.
pub(super) fn crowd_grid(crowd: &Crowd, radius: f32) -> UVec2 {
    let diameter = 2.0 * crowd.largest.unwrap_or(radius);
    let grids = SPARE_CELLS.map(|spare| {
        let cells = (crowd.count as f32 * spare).max(1.0);
        let columns = (cells * crowd.size.x / crowd.size.y).sqrt().round();
        let columns = columns.min((crowd.size.x / diameter).floor()).clamp(1.0, cells.ceil());
        vec2(columns, (cells / columns).ceil()).as_uvec2()
    });
    let fits = |grid: &UVec2| (crowd.size / grid.as_vec2()).min_element() >= diameter;
    grids.into_iter().find(fits).unwrap_or(grids[2])
}

/// The balls that `model` stands for. They start clear of each other, and of `others` as far as
/// there is room.
pub(super) fn crowd(
    model: &Ball,
    crowd: &Crowd,
    others: &[&Ball],
    rng: &mut PhysicsRng,
) -> impl Iterator<Item = Ball> {
    let grid = crowd_grid(crowd, model.radius);
    let cell = crowd.size / grid.as_vec2();
    let centre_of = move |index: u32| {
        let offset =
            (uvec2(index % grid.x, index / grid.x).as_vec2() + 0.5) * cell - 0.5 * crowd.size;
        model.position + offset.as_dvec2()
    };
    let is_taken = |index| {
        let clearance = |other: &Ball| f64::from(other.radius + 0.5 * cell.length());
        others.iter().any(|other| other.position.distance(centre_of(index)) < clearance(other))
    };
    let mut cells: Vec<_> = (0..grid.element_product())
        .map(|index| (is_taken(index), rng.random::<u32>(), index))
        .collect();
    cells.sort_unstable();
    cells.truncate(crowd.count as usize);
    // Neighbours in space are then neighbours in memory.
    cells.sort_unstable_by_key(|&(.., index)| index);

    let largest = crowd.largest.unwrap_or(model.radius);
    cells.into_iter().map(move |(.., index)| {
        let nearness = rng.between(0.0, 1.0);
        let radius = model.radius.lerp(largest, nearness);
        let room = (0.5 * cell - radius).max(Vec2::ZERO);
        let jitter = room * vec2(rng.between(-1.0, 1.0), rng.between(-1.0, 1.0));
        let stray = rng.direction() * f64::from(rng.between(crowd.speeds.x, crowd.speeds.y));
        let (pace, opacity) = if crowd.depth {
            (radius / model.radius, FAINTEST.lerp(1.0, nearness))
        } else {
            (1.0, 1.0)
        };
        Ball {
            position: centre_of(index) + jitter.as_dvec2(),
            velocity: model.velocity * f64::from(pace) + stray,
            radius,
            color: model.color.map(|Hex(color)| Hex(color.with_alpha(color.alpha() * opacity))),
            crowd: None,
            ..model.clone()
        }
    })
}

/// The outline of ground whose bottom left corner is the origin.
pub(super) fn terrain(terrain: &Terrain, rng: &mut PhysicsRng) -> Vec<Vec2> {
    let size = terrain.size;
    let lowest = 0.15 * terrain.size.y;
    let mut top = vec2(0.0, rng.between(lowest, size.y));
    let mut points = vec![size.with_y(0.0), Vec2::ZERO, top];
    while top.x < size.x {
        let width = rng.between(terrain.widths.x, terrain.widths.y);
        let x = (top.x + width).max(top.x.next_up()).min(size.x);
        let most = (x - top.x) * libm::tanf(terrain.slope.to_radians());
        top = vec2(x, rng.between((top.y - most).max(lowest), (top.y + most).min(size.y)));
        points.push(top);
    }
    points
}
