//! Walls that last from step to step, indexed for search.

use super::{body::Body, layers::Layers, wall::Wall};
use crate::{
    common::{Fault, Id},
    geometry::{Bounds, Grid, Nearest, WallShape},
};
use glam::DVec2;
use std::ops::{ControlFlow, Range};

/// How near an end must be to another segment to be joined to it, in ball radii. It covers the
/// rounding of `f32` coordinates; much more would pave over real steps.
const JOIN_TOLERANCE: f64 = 1e-3;

/// The walls, or the sensors, of a [`Solver`](crate::Solver). Those that do not change cost a step
/// nothing.
#[derive(Clone, Debug, Default)]
pub struct WallSet {
    /// In order of serial.
    walls: Vec<Wall>,
    /// What has come and gone since they were last indexed.
    added: Vec<Wall>,
    removed: Vec<Range<usize>>,
    is_stale: bool,
    has_moved: bool,

    bounds: Vec<Bounds>,
    still: Grid,
    /// Walls that have changed in place leave the still ones' grid for one of their own.
    loose: Vec<u32>,
    is_loose: Vec<bool>,
    loose_grid: Grid,
    boundaries: Vec<Boundary>,
    /// A box that no boundary reaches into, which spares most balls a test against each.
    open: Bounds,
    /// Boxes round the still walls, and round the loose ones, which spare most balls a search.
    extents: [Bounds; 2],
    /// The length of the step that `bounds` cover.
    tick: f64,
    /// Rises whenever the still walls are no longer the same.
    pub(crate) revision: u64,
    /// Seconds into the step at which this substep starts.
    pub(crate) now: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Boundary {
    pub index: u32,
    bounds: Bounds,
    pub point: DVec2,
    pub outward: DVec2,
    layers: Layers,
    room: u16,
}

impl std::ops::Index<u32> for WallSet {
    type Output = Wall;

    fn index(&self, index: u32) -> &Wall {
        &self.walls[index as usize]
    }
}

impl WallSet {
    /// Replaces all parts of a [whole](Id::whole), at most once between steps. `parts` are in order
    /// of serial. If any cannot be simulated, all are left out.
    pub fn set(&mut self, whole: Id, parts: &[Wall]) -> Result<(), Fault> {
        let checked = parts.iter().try_for_each(Wall::check);
        let parts = if checked.is_ok() { parts } else { &[] };
        let old = self.parts_of(whole);
        let is_like = |(old, new): (&Wall, &Wall)| {
            old.id == new.id && old.shape.corners().is_empty() == new.shape.corners().is_empty()
        };
        if old.len() != parts.len() || !self.walls[old.clone()].iter().zip(parts).all(is_like) {
            self.removed.push(old);
            self.added.extend_from_slice(parts);
            self.is_stale = true;
            return checked;
        }
        for (index, part) in old.zip(parts) {
            if self.walls[index] != *part {
                self.walls[index] = *part;
                self.has_moved = true;
                self.loosen(index);
            }
        }
        checked
    }

    /// Removes the walls of the last step whose ids do not pass.
    pub fn retain(&mut self, mut keep: impl FnMut(Id) -> bool) {
        let gone = self.walls.iter().enumerate().filter(|(_, wall)| !keep(wall.id));
        self.removed.extend(gone.map(|(index, _)| index..index + 1));
        self.is_stale |= !self.removed.is_empty();
    }

    /// Those of the last step, in order of serial.
    pub fn all(&self) -> &[Wall] {
        &self.walls
    }

    /// Whether any has been set or removed since the last step, other than to what it was.
    pub(crate) fn has_changed(&self) -> bool {
        self.is_stale || self.has_moved
    }

    pub(crate) fn parts_of(&self, whole: Id) -> Range<usize> {
        let serial = whole.whole().serial;
        let start = self.walls.partition_point(|wall| wall.id.serial < serial);
        start..start + self.walls[start..].partition_point(|wall| wall.id.whole().serial == serial)
    }

    /// Whether the wall at this index may differ in the next step at the same `revision`.
    pub(crate) fn is_loose(&self, index: usize) -> bool {
        self.is_loose[index]
    }

    pub(crate) fn loose(&self) -> impl Iterator<Item = &Wall> {
        self.loose.iter().map(|&index| &self[index])
    }

    /// A box round all that each of those sweeps in this step.
    pub(crate) fn loose_bounds(&self) -> impl Iterator<Item = &Bounds> {
        self.loose.iter().map(|&index| &self.bounds[index as usize])
    }

    pub(crate) fn index_of(&self, wall: Id) -> Option<u32> {
        let index = self.walls.binary_search_by_key(&wall.serial, |wall| wall.id.serial).ok()?;
        Some(index as u32)
    }

    fn loosen(&mut self, index: usize) {
        if self.walls[index].shape.corners().is_empty() {
            self.revision += 1;
        } else if !std::mem::replace(&mut self.is_loose[index], true) {
            self.still.remove(index as u32);
            self.loose.push(index as u32);
            self.revision += 1;
        }
    }

    /// Indexes what has been set for the coming step, so that it can be searched before that.
    pub fn index_early(&mut self, tick: f64) {
        let has_changed = self.has_changed();
        self.begin_step(tick);
        self.has_moved = has_changed;
    }

    /// Indexes what has changed, for a step of this length.
    pub(crate) fn begin_step(&mut self, tick: f64) {
        self.now = 0.0;
        if !self.has_changed() && self.tick == tick {
            return;
        }
        self.tick = tick;
        if self.is_stale {
            self.reindex();
        }
        self.is_stale = false;
        self.has_moved = false;
        for &index in &self.loose {
            self.bounds[index as usize] = self.walls[index as usize].bounds(tick);
        }
        self.loose_grid.rebuild(&self.bounds, &self.loose);
        self.extents[1] = self.extent_of(&self.loose);
        for boundary in &mut self.boundaries {
            let index = boundary.index as usize;
            *boundary =
                Boundary::of(boundary.index, &self.walls[index]).unwrap_or(boundary.clone());
            self.bounds[index] = boundary.bounds;
        }
        self.open =
            self.boundaries.iter().fold(Bounds::ALL, |open, side| open.without(&side.bounds));
    }

    fn reindex(&mut self) {
        let mut is_gone = vec![false; self.walls.len()];
        self.removed.drain(..).for_each(|range| is_gone[range].fill(true));
        let mut is_gone = is_gone.into_iter();
        self.walls.retain(|_| is_gone.next() == Some(false));
        self.walls.append(&mut self.added);
        self.walls.sort_by_key(|wall| wall.id.serial);

        self.bounds = self.walls.iter().map(|wall| wall.bounds(self.tick)).collect();
        let indexed = || (0..).zip(&self.walls);
        self.boundaries = indexed().filter_map(|(index, wall)| Boundary::of(index, wall)).collect();
        let is_finite = |wall: &Wall| !wall.shape.corners().is_empty();
        self.is_loose =
            self.walls.iter().map(|wall| is_finite(wall) && wall.motion.is_some()).collect();
        let still: Vec<_>;
        (self.loose, still) = indexed()
            .filter(|(_, wall)| is_finite(wall))
            .map(|(index, _)| index)
            .partition(|&index| self.is_loose[index as usize]);
        self.still.rebuild(&self.bounds, &still);
        self.extents[0] = self.extent_of(&still);
        self.revision += 1;
    }

    fn extent_of(&self, walls: &[u32]) -> Bounds {
        walls.iter().fold(Bounds::EMPTY, |all, &index| all.union(&self.bounds[index as usize]))
    }

    /// A wall's surface nearest to `centre`, at `time` seconds into the substep.
    #[inline(always)]
    pub(crate) fn nearest(&self, index: u32, centre: DVec2, time: f64) -> Nearest {
        self[index].nearest(centre, self.now + time)
    }

    /// The boundaries that may reach into `area`, and perhaps others.
    #[inline(always)]
    pub(crate) fn boundaries(&self, area: &Bounds) -> &[Boundary] {
        if self.open.contains(area) { &[] } else { &self.boundaries }
    }

    /// Calls `visit` for each wall that may reach into `area` and meets `body`, in no set order.
    #[inline(always)]
    pub(crate) fn for_each_near(&self, area: &Bounds, body: &Body, mut visit: impl FnMut(u32)) {
        for boundary in self.boundaries(area) {
            if boundary.bounds.overlaps(area) && boundary.meets(body) {
                visit(boundary.index);
            }
        }
        self.for_each_finite_near(area, body.layers, visit);
    }

    /// The same for the walls that are no boundaries, and meet `layers`.
    #[inline(always)]
    pub(crate) fn for_each_finite_near(
        &self,
        area: &Bounds,
        layers: Layers,
        mut visit: impl FnMut(u32),
    ) {
        for (grid, extent) in [&self.still, &self.loose_grid].into_iter().zip(&self.extents) {
            if !extent.overlaps(area) {
                continue;
            }
            let _ = grid.search(area, 0, |index| {
                if self[index].layers.meets(layers) {
                    visit(index);
                }
                ControlFlow::Continue(())
            });
        }
    }

    /// Whether a wall may reach into `area`.
    pub(crate) fn is_near(&self, index: u32, area: &Bounds) -> bool {
        self.bounds[index as usize].overlaps(area)
    }

    /// Whether a ball is not stopped at `nearest`, because that is a seam or lets it pass.
    #[inline(always)]
    pub(crate) fn ignores(
        &self,
        index: u32,
        nearest: &Nearest,
        body: &Body,
        velocity: DVec2,
        time: f64,
    ) -> bool {
        self[index].lets_pass(nearest, body.radius, velocity, self.now + time)
            || nearest.end.is_some_and(|end| self.is_seam(index, end, nearest.normal, body, time))
    }

    /// Whether a joined wall shields this end, by running from it toward the ball. A ball sinks a
    /// hair into what it rests on, and would otherwise trip on every seam.
    fn is_seam(&self, index: u32, end: DVec2, normal: DVec2, body: &Body, time: f64) -> bool {
        let wall = &self[index];
        let tolerance = JOIN_TOLERANCE * body.radius;
        let shields = |ends: [DVec2; 2]| {
            ends.iter().any(|&other| normal.dot(end - other) > tolerance)
                && WallShape::Segment(ends).nearest(end).distance <= tolerance
        };
        let mut shielded = false;
        self.for_each_near(&Bounds::around(end, end, tolerance), body, |other| {
            let other = &self[other];
            // A one-way wall shields only what the ball comes at from its solid side.
            let is_solid =
                other.one_way_at(self.now + time).is_none_or(|way| way.dot(normal) < -0.5);
            shielded |= other.radius >= wall.radius
                && is_solid
                && other.shape_at(self.now + time).any_side(shields);
        });
        shielded
    }
}

impl Boundary {
    fn of(index: u32, wall: &Wall) -> Option<Self> {
        let WallShape::Boundary { point, outward } = wall.shape else { return None };
        let point = point - outward * wall.radius;
        Some(Self {
            index,
            bounds: wall.bounds(0.0),
            point,
            outward,
            layers: wall.layers,
            room: wall.room,
        })
    }

    #[inline(always)]
    pub fn meets(&self, body: &Body) -> bool {
        self.layers.meets(body.layers) & (self.room == body.room)
    }
}
