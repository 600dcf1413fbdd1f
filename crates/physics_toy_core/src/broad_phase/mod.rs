//! Finds the pairs that may touch during a tick.
//!
//! Each ball has a box that covers its expected path, and two boxes that overlap make a pair. Only
//! new pairs are looked for: those whose boxes overlap, and did not before. A ball that is knocked
//! off course enlarges its box, and gains the pairs that this adds.

mod boxes;
mod budget;
mod crowds;

use crate::{
    bodies::{Bodies, Body, Frame, WallSet},
    common::{Division, Substep, Threads},
    contacts::{CLEARANCE, Ends, Pairs},
    geometry::{Bounds, Grid},
};
use boxes::Findings;
pub(crate) use boxes::{Setting, box_ahead};
pub(crate) use budget::{PairBudget, most_uncrowded_pairs};
use crowds::unless_crowded;
use glam::DVec2;
use std::ops::ControlFlow;

/// If more than one box in this many has changed, the grid is built afresh.
const FEW_CHANGED: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct BroadPhase {
    /// By slot.
    pub boxes: Vec<Bounds>,
    pub budget: PairBudget,
    /// Whether this tick's searches are broken off in crowds.
    pub is_crowded: bool,
    /// As the last tick left them.
    old_boxes: Vec<Bounds>,
    /// Of the solid balls.
    grid: Grid,
    solid: Vec<u32>,
    /// Whether the grid has just the balls that are solid.
    is_filed: bool,
    findings: Vec<Findings>,
}

/// What is learnt while the boxes are made.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    /// No ball's acceleration exceeds this.
    pub strongest: f64,
    pub solid: usize,
    /// Those of them that will travel more than their radius, and those whose boxes have changed.
    pub fast: usize,
    pub changed: usize,
}

impl BroadPhase {
    /// Has all of a ball's pairs found afresh. Those that it has must be taken from it.
    pub fn forget(&mut self, slot: u32, is_or_was_solid: bool) {
        if let Some(bounds) = self.boxes.get_mut(slot as usize) {
            *bounds = Bounds::EMPTY;
        }
        self.is_filed &= !is_or_was_solid;
    }

    pub fn forget_all(&mut self) {
        self.boxes.fill(Bounds::EMPTY);
        self.is_filed = false;
    }

    /// Follows the balls to their new slots.
    pub fn rearrange(&mut self, new_slots: &[u32], count: usize) {
        self.old_boxes.clear();
        self.old_boxes.resize(new_slots.len(), Bounds::EMPTY);
        for (bounds, &slot) in self.boxes.iter().zip(new_slots) {
            self.old_boxes[slot as usize] = *bounds;
        }
        self.old_boxes.truncate(count);
        std::mem::swap(&mut self.boxes, &mut self.old_boxes);
        self.is_filed = false;
    }

    /// Starts every ball's tick, and makes its box.
    pub fn begin(
        &mut self,
        bodies: &mut Bodies,
        setting: Setting,
        threads: &Threads,
        division: Division,
    ) {
        let Self { boxes, old_boxes, findings, .. } = self;
        let Bodies { all, details, frames, is_mixed, .. } = bodies;
        let frames = is_mixed.then_some(&frames[..]);
        std::mem::swap(boxes, old_boxes);
        boxes.resize(all.len(), Bounds::EMPTY);
        old_boxes.resize(all.len(), Bounds::EMPTY);
        findings.resize_with(division.parts, Findings::default);
        findings.iter_mut().for_each(Findings::clear);
        let parts = division.split(all).zip(division.split(boxes)).zip(findings);
        threads.share(parts, |(((first, bodies), (_, boxes)), findings)| {
            let balls = bodies.iter_mut().zip(details.iter().skip(first as usize));
            let boxes = boxes.iter_mut().zip(old_boxes.iter().skip(first as usize));
            for ((slot, ball), (new, &old)) in (first..).zip(balls).zip(boxes) {
                *new = findings.begin(slot, ball, frames, old, setting);
            }
        });
    }

    /// The same for one more ball, which has just woken.
    pub fn begin_late(&mut self, slot: u32, bodies: &mut Bodies, setting: Setting) {
        self.boxes.resize(bodies.all.len(), Bounds::EMPTY);
        self.old_boxes.resize(bodies.all.len(), Bounds::EMPTY);
        self.is_filed = false;
        let ball = (&mut bodies.all[slot as usize], &bodies.details[slot as usize]);
        self.boxes[slot as usize] =
            self.findings[0].begin(slot, ball, Some(&bodies.frames), Bounds::EMPTY, setting);
    }

    /// Files a ball that has woken in mid-tick. It gets only the pairs that later enlarging adds.
    pub fn add_in_mid_tick(&mut self, slot: u32, bodies: &Bodies, bounds: Bounds) {
        self.boxes.resize(bodies.all.len(), Bounds::EMPTY);
        self.boxes[slot as usize] = bounds;
        if bodies[slot].solid {
            self.solid.push(slot);
            self.grid.add(slot, bounds);
        }
    }

    pub fn census(&self) -> Census {
        let strongest =
            self.findings.iter().fold(DVec2::ZERO, |all, found| all.max(found.strongest));
        let sum = |count: fn(&Findings) -> usize| self.findings.iter().map(count).sum();
        Census {
            strongest: strongest.element_sum(),
            solid: sum(|found| found.solid.len()),
            fast: sum(|found| found.fast),
            changed: sum(|found| found.changed.len()),
        }
    }

    /// The solid balls, after [`Self::begin`].
    pub fn solid(&self) -> impl Iterator<Item = u32> {
        self.findings.iter().flat_map(|found| &found.solid).copied()
    }

    /// Each ball and wall that make a new pair.
    pub fn new_on_walls(&self) -> impl Iterator<Item = [u32; 2]> {
        self.findings.iter().flat_map(|found| &found.on_walls).copied()
    }

    /// The new pairs of balls, in no set order.
    pub fn new_pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.findings.iter().flat_map(|found| &found.pairs).copied()
    }

    #[inline(always)]
    pub fn overlap(&self, [one, another]: [u32; 2]) -> bool {
        self.boxes[one as usize].overlaps(&self.boxes[another as usize])
    }

    /// Finds the [new pairs](Self::new_pairs), unless there are more than `most`.
    pub fn find_pairs(&mut self, bodies: &Bodies, threads: &Threads, most: usize) -> bool {
        self.is_crowded = false;
        self.findings.iter_mut().for_each(|found| found.pairs.clear());
        let census = self.census();
        if self.is_filed && census.changed * FEW_CHANGED <= census.solid {
            self.search_from_changed(bodies, most);
        } else {
            self.file_afresh();
            self.search_from_all(bodies, threads, most);
        }
        self.findings.iter().map(|found| found.pairs.len()).sum::<usize>() <= most
    }

    /// Finds some pairs for each ball, none of which has any. The result depends on the order of
    /// the slots. Returns how many balls did not get all of theirs.
    pub fn find_pairs_in_crowd(&mut self, bodies: &Bodies) -> usize {
        self.is_crowded = true;
        self.file_afresh();
        self.findings.iter_mut().for_each(|found| found.pairs.clear());
        let pairs = &mut self.findings[0].pairs;
        let most = budget::most_pairs(self.solid.len());
        let mut crowded = 0;
        let search = |pairs: &mut Vec<_>, slot, area: &Bounds, skip| {
            let is_full = pairs.len() > most;
            let pair_up = unless_crowded(slot, bodies, |other| pairs.push([slot, other]));
            crowded += usize::from(is_full || self.grid.search(area, skip, pair_up).is_break());
        };
        self.grid.find_pairs(0..self.solid.len(), pairs, search, |_| true);
        pairs.retain(|&[one, another]| bodies.meet(one, another));
        crowded
    }

    fn file_afresh(&mut self) {
        self.solid.clear();
        self.findings.iter().for_each(|found| self.solid.extend(&found.solid));
        self.grid.rebuild(&self.boxes, &self.solid);
        self.is_filed = true;
    }

    fn search_from_all(&mut self, bodies: &Bodies, threads: &Threads, most: usize) {
        let Self { grid, old_boxes, solid, findings, .. } = self;
        let size = solid.len().div_ceil(findings.len());
        threads.share(findings.iter_mut().enumerate(), |(index, Findings { pairs, .. })| {
            let mut sifted = 0;
            let mut sift = |pairs: &mut Vec<[u32; 2]>| {
                // Each is written and only some are counted, since a branch would be mispredicted.
                let unsifted = sifted..pairs.len();
                for index in unsifted {
                    let [one, another] = pairs[index];
                    pairs[sifted] = [one, another];
                    let is_old = old_boxes[one as usize].overlaps(&old_boxes[another as usize]);
                    sifted += usize::from(!is_old & bodies.meet(one, another));
                }
                pairs.truncate(sifted);
                sifted <= most
            };
            let search = |pairs: &mut Vec<_>, slot, area: &Bounds, skip| {
                let _ = grid.search(area, skip, |other| {
                    pairs.push([slot, other]);
                    ControlFlow::Continue(())
                });
            };
            grid.find_pairs(index * size..(index + 1) * size, pairs, search, &mut sift);
            sift(pairs);
        });
    }

    fn search_from_changed(&mut self, bodies: &Bodies, most: usize) {
        let Self { boxes, old_boxes, grid, solid, findings, .. } = self;
        for &slot in findings.iter().flat_map(|found| &found.changed) {
            grid.replace(slot, boxes[slot as usize]);
        }
        if grid.is_worn() {
            grid.rebuild(boxes, solid);
        }
        for Findings { changed, pairs, .. } in findings {
            for &slot in &*changed {
                let old = &old_boxes[slot as usize];
                let _ = grid.search(&boxes[slot as usize], 0, |other| {
                    let others_old = &old_boxes[other as usize];
                    let is_ours = slot < other || *others_old == boxes[other as usize];
                    if is_ours && !old.overlaps(others_old) && bodies.meet(slot, other) {
                        pairs.push([slot, other]);
                    }
                    ControlFlow::Continue(())
                });
                if pairs.len() > most {
                    return;
                }
            }
        }
    }

    /// A box round the rest of a ball's drift.
    #[inline(always)]
    pub fn path(body: &Body, block: Option<&Frame>, substep: &Substep) -> Bounds {
        let end = body.position_at(substep.end);
        match block {
            None => Bounds::around(body.position, end, body.radius * (1.0 + CLEARANCE)),
            Some(frame) => {
                let turn = (body.time, frame.rate * (substep.end - body.time));
                frame.bounds([body.position, end], turn, body.radius * CLEARANCE)
            }
        }
    }

    /// The box that a body needs, if its own does not cover its `path`.
    #[inline(always)]
    pub fn box_needed(
        &self,
        slot: u32,
        bodies: &Bodies,
        path: &Bounds,
        tick: f64,
    ) -> Option<Bounds> {
        let old = &self.boxes[slot as usize];
        let body = &bodies[slot];
        let ahead = || box_ahead(body, bodies.block(slot), body.chord, tick - body.time);
        (!old.contains(path)).then(|| old.union(path).union(&ahead()))
    }

    /// Adds to `found` each solid ball whose box reaches into `area`, near the one in this slot.
    #[inline(always)]
    pub fn search(&mut self, slot: u32, bodies: &Bodies, area: &Bounds, found: &mut Vec<u32>) {
        let before = found.len();
        if self.grid.is_worn() {
            self.grid.rebuild(&self.boxes, &self.solid);
        }
        if self.is_crowded {
            self.search_in_crowd(slot, bodies, area, found);
        } else {
            let _ = self.grid.search(area, 0, |other| {
                found.push(other);
                ControlFlow::Continue(())
            });
        }
        self.budget.pay_for_search(found.len() - before);
    }

    #[cold]
    fn search_in_crowd(&self, slot: u32, bodies: &Bodies, area: &Bounds, found: &mut Vec<u32>) {
        let _ = self.grid.search(area, 0, unless_crowded(slot, bodies, |other| found.push(other)));
    }

    /// Gives a ball a larger box, and the pairs that this adds. All the balls that it reaches must be
    /// among `others`.
    pub fn enlarge(
        &mut self,
        (slot, new): (u32, Bounds),
        others: &[u32],
        bodies: &Bodies,
        walls: &WallSet,
        pairs: &mut Pairs,
    ) {
        let old = std::mem::replace(&mut self.boxes[slot as usize], new);
        let body = &bodies[slot];
        if body.solid {
            self.grid.replace(slot, new);
            for &other in others {
                let bounds = &self.boxes[other as usize];
                if !bounds.overlaps(&old) & bounds.overlaps(&new) && bodies.meet(slot, other) {
                    pairs.add_new(
                        Ends::unordered([slot, other]),
                        body.level.max(bodies[other].level),
                        bodies,
                        walls,
                    );
                }
            }
        }
        walls.for_each_near(&new, bodies.details(slot), |wall| {
            if !walls.is_near(wall, &old) {
                pairs.add_new(Ends::on_wall([slot, wall]), body.level, bodies, walls);
            }
        });
    }
}
