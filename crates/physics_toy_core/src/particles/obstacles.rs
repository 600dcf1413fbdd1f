//! The still walls, as particles of one size and surface meet them, in a grid of plain numbers.

use crate::{Layers, Surface, Wall, WallSet, WallShape};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec4};

/// The most cells along a side of the grid.
const MOST_SIDE: u32 = 256;

/// The grid gets coarser until its cells hold no more than this many segments in all.
const MOST_ENTRIES: usize = 4_000_000;

/// A capsule; or a boundary, whose `to` points out through it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Obstacle {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    /// Zero, if it stops particles from both sides.
    pub(super) one_way: Vec2,
    /// Its radius and a particle's.
    pub(super) reach: f32,
    pub(super) restitution: f32,
    pub(super) friction: f32,
    padding: f32,
}

/// Where the grid is.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Layout {
    min: Vec2,
    max: Vec2,
    cells_per_length: Vec2,
    side: u32,
    boundary_count: u32,
}

/// The walls that a cloud bounces off.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    /// Where the grid is.
    pub layout: Layout,
    /// The boundaries, and then the segments.
    pub all: Vec<Obstacle>,
    /// Where each cell's entries start in this same list, and where the last one's end. Then the
    /// entries, which index `all`.
    pub cells: Vec<u32>,
    /// The corners of a box that no wall reaches into.
    pub(super) clear_box: [Vec2; 2],
    /// The same for the boundaries alone.
    open_box: [Vec2; 2],
    /// For each of `all`: the upper corner of its box, and the negated lower one.
    limits: Vec<Vec4>,
    source: Option<Source>,
}

/// All that the obstacles were made from.
#[derive(Clone, Debug, PartialEq)]
struct Source {
    revision: u64,
    loose: Vec<Wall>,
    particle: (f32, Surface, Layers),
}

impl Source {
    fn of(walls: &WallSet, particle: (f32, Surface, Layers)) -> Self {
        let loose = walls.loose().filter(|wall| wall.motion.is_none()).copied().collect();
        Self { revision: walls.revision, loose, particle }
    }
}

impl Obstacles {
    /// Those of the last step's walls that were still, for particles like this.
    pub fn new(walls: &WallSet, radius: f32, surface: Surface, layers: Layers) -> Self {
        let (mut all, mut segments) = (Vec::new(), Vec::new());
        for wall in walls.all().iter().filter(|it| it.motion.is_none() && it.layers.meets(layers)) {
            let Surface { restitution, friction } = surface.against(wall.surface);
            let obstacle = |from: glam::DVec2, to: glam::DVec2| Obstacle {
                from: from.as_vec2(),
                to: to.as_vec2(),
                one_way: wall.one_way.unwrap_or_default().as_vec2(),
                reach: wall.radius as f32 + radius,
                restitution: restitution as f32,
                friction: friction as f32,
                padding: 0.0,
            };
            match wall.shape {
                WallShape::Boundary { point, outward } => all.push(obstacle(point, outward)),
                WallShape::Segment([from, to]) => segments.push(obstacle(from, to)),
                WallShape::Block(corners) => {
                    segments.extend(
                        (0..4).map(|side| obstacle(corners[side], corners[(side + 1) % 4])),
                    );
                }
            }
        }
        let (min, max) = segments.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), it| {
            (min.min(it.from.min(it.to) - it.reach), max.max(it.from.max(it.to) + it.reach))
        });
        let open_box = open_box(&all);
        // Most particles are in the sky.
        let clear_box = [open_box[0].max(Vec2::new(f32::MIN, max.y)), open_box[1]];
        let side = (16 * segments.len().isqrt() as u32).clamp(1, MOST_SIDE);
        let layout =
            Layout { min, max, side, boundary_count: all.len() as u32, ..Layout::default() };
        all.append(&mut segments);
        let source = Some(Source::of(walls, (radius, surface, layers)));
        let mut obstacles = Self { layout, all, clear_box, open_box, source, ..Self::default() };
        while !obstacles.file_segments() {
            obstacles.layout.side = obstacles.layout.side.div_ceil(2);
        }
        let limits =
            |it: &Obstacle| Vec4::from((it.from.max(it.to), -it.from.min(it.to))) + it.reach;
        obstacles.limits = obstacles.all.iter().map(limits).collect();
        obstacles
    }

    /// Whether [`Self::new`] would make the same again.
    pub fn are_of(&self, walls: &WallSet, radius: f32, surface: Surface, layers: Layers) -> bool {
        self.source == Some(Source::of(walls, (radius, surface, layers)))
    }

    /// A quick test that passes all paths that are not close to a wall.
    #[inline(always)]
    pub(super) fn surely_miss(&self, from: Vec2, to: Vec2) -> bool {
        let (path, [low, high]) = (Vec4::from((from.min(to), -from.max(to))), self.open_box);
        let mut is_clear = path.cmpgt(Vec4::from((low, -high))).all();
        self.for_each_index_near(from, to, |index| {
            is_clear &= !path.cmple(self.limits[index]).all()
        });
        is_clear
    }

    pub(super) fn boundaries(&self) -> &[Obstacle] {
        &self.all[..self.layout.boundary_count as usize]
    }

    /// Visits the index of each segment that a path may meet, perhaps several times.
    #[inline(always)]
    pub(super) fn for_each_index_near(&self, from: Vec2, to: Vec2, mut visit: impl FnMut(usize)) {
        let (min, max) = (from.min(to), from.max(to));
        if !(min.cmple(self.layout.max) & max.cmpge(self.layout.min)).all() {
            return;
        }
        let (first, last) = (self.layout.cell(min), self.layout.cell(max));
        for row in first.y..last.y + 1 {
            let start = |column| self.cells[(row * self.layout.side + column) as usize] as usize;
            for &index in &self.cells[start(first.x)..start(last.x + 1)] {
                visit(index as usize);
            }
        }
    }

    /// Fails if that would take too many entries.
    fn file_segments(&mut self) -> bool {
        let layout = &mut self.layout;
        layout.cells_per_length =
            Vec2::splat(layout.side as f32 / (layout.max - layout.min).max_element());
        let mut entries = Vec::new();
        for (index, segment) in (0..).zip(&self.all).skip(layout.boundary_count as usize) {
            entries.extend(layout.cells_of(segment).map(|cell| (cell, index)));
            if entries.len() > MOST_ENTRIES && layout.side > 1 {
                return false;
            }
        }
        entries.sort_unstable();
        let count = layout.side * layout.side + 1;
        let start = |cell| count + entries.partition_point(|entry| entry.0 < cell) as u32;
        self.cells = (0..count).map(start).chain(entries.iter().map(|entry| entry.1)).collect();
        true
    }
}

impl Layout {
    #[inline(always)]
    fn cell(&self, point: Vec2) -> UVec2 {
        let cell = (point - self.min) * self.cells_per_length;
        cell.max(Vec2::ZERO).min(Vec2::splat((self.side - 1) as f32)).as_ivec2().as_uvec2()
    }

    /// Every cell that a segment may reach into: in each row, those beside its piece in that row.
    fn cells_of(&self, &Obstacle { from, to, reach, .. }: &Obstacle) -> impl Iterator<Item = u32> {
        let height = 1.0 / self.cells_per_length.y;
        // With a margin for rounding.
        let reach = reach + 0.01 / self.cells_per_length;
        let rows = self.cell(from.min(to) - reach).y..=self.cell(from.max(to) + reach).y;
        rows.flat_map(move |row| {
            let bottom = self.min.y + height * row as f32;
            let at = |y: f32| from.lerp(to, ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0));
            let [a, b] = if from.y == to.y {
                [from, to]
            } else {
                [at(bottom - reach.y), at(bottom + height + reach.y)]
            };
            let columns = self.cell(a.min(b) - reach).x..=self.cell(a.max(b) + reach).x;
            columns.map(move |column| row * self.side + column)
        })
    }
}

/// The corners of the inside of the boundaries, if that is a box.
fn open_box(boundaries: &[Obstacle]) -> [Vec2; 2] {
    let (mut low, mut high) = (Vec2::MIN, Vec2::MAX);
    for &Obstacle { from, to: outward, reach, .. } in boundaries {
        if outward.abs().max_element() != 1.0 {
            return [Vec2::ZERO; 2];
        }
        high = Vec2::select(outward.cmpeq(Vec2::ONE), high.min(from - reach), high);
        low = Vec2::select(outward.cmpeq(Vec2::NEG_ONE), low.max(from + reach), low);
    }
    [low, high]
}
