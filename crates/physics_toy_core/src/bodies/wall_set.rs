//! Walls that last from step to step, indexed for search.

use super::{
    body::{Body, Details},
    layers::Layers,
    wall::Wall,
};
use crate::{
    common::{Fault, Id},
    geometry::{Bounds, Capsule, Grid, Nearest, Slab, Tree, WallShape},
};
use glam::DVec2;
use std::{
    collections::BTreeMap,
    ops::{ControlFlow, Range},
};

/// How near an end must be to another segment to be joined to it, in ball radii. It covers the
/// rounding of `f32` coordinates; much more would pave over real steps.
const JOIN_TOLERANCE: f64 = 1e-3;

/// With more walls than this, no open box is looked for among them.
const FEW: usize = 32;

/// The walls, or the sensors, of a [`World`](crate::World). Those that do not change cost a step
/// nothing.
#[derive(Clone, Debug, Default)]
pub struct WallSet {
    /// In order of serial.
    walls: Vec<Wall>,
    /// The wholes that have come since they were last indexed, by serial, and the walls that have gone.
    added: BTreeMap<u64, Vec<Wall>>,
    removed: Vec<Range<usize>>,
    is_stale: bool,
    has_moved: bool,

    bounds: Vec<Bounds>,
    slabs: Vec<Slab>,
    still: Tree,
    /// Walls that have changed in place leave the still ones' tree for a grid.
    loose: Vec<u32>,
    is_loose: Vec<bool>,
    loose_grid: Grid,
    boundaries: Vec<Boundary>,
    /// A box that no boundary reaches into, which spares most balls a test against each.
    open: Bounds,
    /// The same for the other walls, and a box round those.
    clearing: Bounds,
    extent: Bounds,
    still_extent: Bounds,
    /// The length of the step that `bounds` cover.
    tick: f64,
    /// Rises whenever the still walls are no longer the same.
    pub(crate) revision: u64,
    /// Seconds into the step, from which the times of its tick count.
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
    /// Replaces all parts of a [whole](Id::whole). `parts` are in order of serial. If any cannot be
    /// simulated, all are left out.
    pub fn set(&mut self, whole: Id, parts: &[Wall]) -> Result<(), Fault> {
        let checked = parts.iter().try_for_each(Wall::check);
        let parts = if checked.is_ok() { parts } else { &[] };
        let old = self.parts_of(whole);
        let is_like = |(old, new): (&Wall, &Wall)| {
            old.id == new.id && old.shape.corners().is_empty() == new.shape.corners().is_empty()
        };
        let fits =
            old.len() == parts.len() && self.walls[old.clone()].iter().zip(parts).all(is_like);
        if self.is_stale || !fits {
            self.removed.extend((!old.is_empty()).then_some(old));
            match parts {
                [] => self.added.remove(&whole.whole().serial),
                _ => self.added.insert(whole.whole().serial, parts.to_vec()),
            };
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

    /// Removes the walls whose ids do not pass.
    pub fn retain(&mut self, mut keep: impl FnMut(Id) -> bool) {
        self.added.values_mut().for_each(|parts| parts.retain(|wall| keep(wall.id)));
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

    /// The same, for a step of this length.
    pub(crate) fn has_changed_for(&self, tick: f64) -> bool {
        self.has_changed() || self.tick != tick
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
            self.loose.push(index as u32);
            self.revision += 1;
        }
    }

    /// Indexes what has been set for the coming step, so that it can be searched before that.
    pub fn index_early(&mut self, tick: f64) {
        let has_changed = self.has_changed_for(tick);
        self.begin_step(tick);
        self.has_moved = has_changed;
    }

    /// Indexes what has changed, for a step of this length.
    pub(crate) fn begin_step(&mut self, tick: f64) {
        self.now = 0.0;
        if !self.has_changed_for(tick) {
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
            self.slabs[index as usize] = self.walls[index as usize].slab();
        }
        self.loose_grid.rebuild(&self.bounds, &self.loose);
        self.extent = self.extent_of(&self.loose).union(&self.still_extent);
        self.clearing = if self.walls.len() <= FEW { self.extent } else { Bounds::EMPTY };
        for (wall, bounds) in self.walls.iter().zip(&self.bounds).take(FEW) {
            if !wall.shape.corners().is_empty() {
                self.clearing = self.clearing.beside(bounds);
            }
        }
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
        self.walls.extend(std::mem::take(&mut self.added).into_values().flatten());
        self.walls.sort_by_key(|wall| wall.id.serial);

        self.bounds = self.walls.iter().map(|wall| wall.bounds(self.tick)).collect();
        self.slabs = self.walls.iter().map(Wall::slab).collect();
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
        let capsule = |&item: &u32| {
            let (ends, width) = self[item].shape.spine()?;
            let radius = width + self[item].radius;
            Some(Capsule { item, ends, radius, bounds: self.bounds[item as usize] })
        };
        self.still = Tree::new(still.iter().filter_map(capsule).collect());
        self.still_extent = self.extent_of(&still);
        self.revision += 1;
    }

    fn extent_of(&self, walls: &[u32]) -> Bounds {
        walls.iter().fold(Bounds::EMPTY, |all, &index| all.union(&self.bounds[index as usize]))
    }

    /// A wall's surface nearest to `centre`, at `time` seconds into the tick.
    #[inline(always)]
    pub(crate) fn nearest(&self, index: u32, centre: DVec2, time: f64) -> Nearest {
        self[index].nearest(centre, self.now + time)
    }

    /// The boundaries that may reach into `area`, and perhaps others.
    #[inline(always)]
    pub(crate) fn boundaries(&self, area: &Bounds) -> &[Boundary] {
        if self.open.contains(area) { &[] } else { &self.boundaries }
    }

    /// Calls `visit` for each wall that [is near](Self::is_near) `area` and meets a ball, in no set
    /// order.
    #[inline(always)]
    pub(crate) fn for_each_near(&self, area: &Bounds, ball: &Details, mut visit: impl FnMut(u32)) {
        for boundary in self.boundaries(area) {
            if boundary.bounds.overlaps(area) && boundary.meets(ball) {
                visit(boundary.index);
            }
        }
        self.for_each_finite_near(area, &ball.layers, visit);
    }

    /// The same for the walls that are no boundaries, and meet `layers`.
    #[inline(always)]
    pub(crate) fn for_each_finite_near(
        &self,
        area: &Bounds,
        layers: &Layers,
        mut visit: impl FnMut(u32),
    ) {
        if self.extent.overlaps(area) && !self.clearing.contains(area) {
            self.search(area, &mut |index| {
                if self[index].layers.meets(*layers) {
                    visit(index);
                }
            });
        }
    }

    #[inline(never)]
    fn search(&self, area: &Bounds, visit: &mut dyn FnMut(u32)) {
        let mut visit = |index: u32, is_loose: bool| {
            if self.is_loose[index as usize] == is_loose && self.is_near(index, area) {
                visit(index);
            }
        };
        self.still.search(area, |index| visit(index, false));
        let _ = self.loose_grid.search(area, 0, |index| {
            visit(index, true);
            ControlFlow::Continue(())
        });
    }

    /// Whether any wall may reach into `area`, or enclose a part of it.
    pub(crate) fn may_reach(&self, area: &Bounds) -> bool {
        !self.boundaries(area).is_empty() || self.extent.overlaps(area)
    }

    /// Whether a wall may reach into `area`.
    #[inline(always)]
    pub(crate) fn is_near(&self, index: u32, area: &Bounds) -> bool {
        self.bounds[index as usize].overlaps(area) && self.slabs[index as usize].overlaps(area)
    }

    /// Whether a ball is not stopped at `nearest`, because that is a seam or lets it pass.
    #[inline(always)]
    pub(crate) fn ignores(
        &self,
        index: u32,
        nearest: &Nearest,
        (body, ball): (&Body, &Details),
        velocity: DVec2,
        time: f64,
    ) -> bool {
        self[index].lets_pass(nearest, body.radius, velocity, self.now + time)
            || nearest
                .end
                .is_some_and(|end| self.is_seam(index, end, nearest.normal, (body, ball), time))
    }

    /// Whether a joined wall shields this end, by running from it toward the ball. A ball sinks a
    /// hair into what it rests on, and would otherwise trip on every seam.
    pub(crate) fn is_seam(
        &self,
        index: u32,
        end: DVec2,
        normal: DVec2,
        (body, ball): (&Body, &Details),
        time: f64,
    ) -> bool {
        let wall = &self[index];
        let tolerance = JOIN_TOLERANCE * body.radius;
        let shields = |ends: [DVec2; 2]| {
            ends.iter().any(|&other| normal.dot(end - other) > tolerance)
                && WallShape::Segment(ends).nearest(end).distance <= tolerance
        };
        let mut shielded = false;
        self.for_each_near(&Bounds::around(end, end, tolerance), ball, |other| {
            let is_another = other != index;
            let other = &self[other];
            // A one-way wall shields only what the ball comes at from its solid side.
            let is_solid =
                other.one_way_at(self.now + time).is_none_or(|way| way.dot(normal) < -0.5);
            shielded |= is_another
                && other.radius >= wall.radius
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
    pub fn meets(&self, ball: &Details) -> bool {
        self.layers.meets(ball.layers) & (self.room == ball.room)
    }
}
