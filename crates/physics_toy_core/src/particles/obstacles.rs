//! All the walls that a cloud bounces off.

use super::{
    Obstacle, ObstacleGrid,
    grid::Budget,
    obstacle::{is_boundary, moves},
};
use crate::bodies::{Layers, Surface, Wall, WallSet};
use glam::{Vec2, Vec4};
use std::sync::Arc;

/// What decides which walls a particle meets, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    /// The radius at which it bounces.
    pub radius: f32,
    /// How it bounces and grips.
    pub surface: Surface,
    /// Which walls it meets.
    pub layers: Layers,
}

/// The walls that a cloud bounces off in one step. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    /// It stays the same from step to step, until one of these walls changes.
    pub still: Arc<ObstacleGrid>,
    /// The walls that move in this step, if there are any.
    pub moving: Option<Arc<ObstacleGrid>>,
    /// The corners of a box that no boundary reaches into.
    open_box: [Vec2; 2],
    /// The corners of a box among the still segments that none reaches into.
    pub(super) clearing: [Vec2; 2],
    source: Option<Arc<Source>>,
}

/// All that the still obstacles were made from.
#[derive(Debug, PartialEq)]
struct Source {
    revision: u64,
    loose: Vec<Wall>,
    collider: Collider,
}

impl Obstacles {
    /// Takes in the walls of the solver's last step, which was this many `seconds` long.
    pub fn update(&mut self, walls: &WallSet, collider: Collider, seconds: f32) {
        let loose = walls.loose().filter(|wall| !moves(wall)).copied().collect();
        let source = Source { revision: walls.revision, loose, collider };
        if self.source.as_deref() != Some(&source) {
            self.still = Arc::new(still_grid(walls, collider));
            self.open_box = open_box(self.still.boundaries());
            self.clearing = self.still.clearing();
            self.source = Some(Arc::new(source));
        }
        let moving = collider.pieces_of(walls.loose().filter(|wall| moves(wall)));
        // It is made for every step, so it is coarse.
        let budget = Budget { fineness: 8, most_side: 64, most_entries: 4096 + 16 * moving.len() };
        self.moving = (!moving.is_empty())
            .then(|| Arc::new(ObstacleGrid::new(Vec::new(), moving, seconds, budget)));
    }

    /// The corners of a box that no boundary and no moving wall reaches into.
    pub(super) fn clear_box(&self) -> [Vec2; 2] {
        let top = self.moving.as_ref().map_or(f32::MIN, |grid| grid.layout.max.y);
        [self.open_box[0].max(Vec2::new(f32::MIN, top)), self.open_box[1]]
    }

    /// A quick test that passes all paths that are not close to a wall.
    #[inline(always)]
    pub(super) fn surely_miss(&self, from: Vec2, to: Vec2) -> bool {
        let [low, high] = self.open_box;
        let path = Vec4::from((from.min(to), -from.max(to)));
        let is_clear =
            path.cmpgt(Vec4::from((low, -high))).all() & self.still.surely_misses(from, to);
        is_clear && self.moving.as_ref().is_none_or(|grid| grid.surely_misses(from, to))
    }
}

impl Collider {
    fn pieces_of<'a>(self, walls: impl Iterator<Item = &'a Wall>) -> Vec<Obstacle> {
        let mut pieces = Vec::new();
        for wall in walls.filter(|wall| wall.layers.meets(self.layers)) {
            Obstacle::split(wall, self.radius, self.surface, &mut pieces);
        }
        pieces
    }
}

fn still_grid(walls: &WallSet, collider: Collider) -> ObstacleGrid {
    let sides: Vec<_> = walls.all().iter().filter(|wall| is_boundary(wall)).collect();
    let mut boundaries = Vec::new();
    for room in sides.chunk_by(|side, next| side.id.whole() == next.id.whole()) {
        let room = collider.pieces_of(room.iter().copied());
        let room_end = (boundaries.len() + room.len()) as u32;
        boundaries.extend(room.into_iter().map(|side| side.in_room_ending_at(room_end)));
    }
    let finite = walls.all().iter().filter(|wall| !is_boundary(wall) && !moves(wall));
    let budget = Budget { fineness: 16, most_side: 256, most_entries: 4_000_000 };
    ObstacleGrid::new(boundaries, collider.pieces_of(finite), 0.0, budget)
}

/// The corners of what is inside all the boundaries, if that is a box.
fn open_box(boundaries: &[Obstacle]) -> [Vec2; 2] {
    let mut low = Vec2::MIN;
    let mut high = Vec2::MAX;
    for &Obstacle { from, to: outward, reach, .. } in boundaries {
        if outward.abs().max_element() != 1.0 || outward.abs().min_element() != 0.0 {
            return [Vec2::ZERO; 2];
        }
        high = Vec2::select(outward.cmpeq(Vec2::ONE), high.min(from - reach), high);
        low = Vec2::select(outward.cmpeq(Vec2::NEG_ONE), low.max(from + reach), low);
    }
    [low, high]
}
