//! Leaves still groups of balls out of the step, until something disturbs them.
//!
//! A group is all the balls whose claims overlap. It sleeps on while each ball has the
//! print that it fell asleep with, and no waking ball's claim reaches it. Prints are
//! worked out again only when something may have changed them.

mod drowsiness;
mod groups;
mod print;
mod stiffness;

use crate::{
    bodies::{Body, Layers, Roster, WallSet, roster},
    broad_phase::BroadPhase,
    common::Id,
    contacts::{Pair, Touches},
    geometry::{Bounds, Grid},
};
use drowsiness::Drowsiness;
use std::ops::ControlFlow;
pub(crate) use stiffness::Stiffness;

/// How near a ball is to sleep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rest {
    /// It is awake, and has been still for this many seconds.
    Still(f64),
    /// It sleeps while it and what it touches have this hash.
    Asleep(u64),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sleep {
    pub is_allowed: bool,
    drowsiness: Drowsiness,
    /// In order of serial.
    sleepers: Vec<Sleeper>,
    /// Whether balls have fallen asleep or woken since the last [`Self::check`].
    is_stale: bool,
    // What that check found.
    claims: Grid,
    extent: Bounds,
    /// The walls' revision, and the tick.
    checked_for: (u64, f64),
    is_near_loose_wall: bool,
}

#[derive(Clone, Copy, Debug)]
struct Sleeper {
    id: Id,
    print: u64,
    group: u32,
    /// Which waking balls can wake it.
    layers: Layers,
}

impl Sleep {
    pub fn count(&self) -> usize {
        self.sleepers.len()
    }

    pub fn is_idle(&self) -> bool {
        self.sleepers.is_empty() && self.drowsiness.still.is_empty()
    }

    /// In order of serial.
    pub fn rests(&self) -> Vec<(Id, Rest)> {
        let still = self.drowsiness.still.iter().map(|&(id, seconds)| (id, Rest::Still(seconds)));
        let asleep = self.sleepers.iter().map(|it| (it.id, Rest::Asleep(it.print)));
        let mut rests: Vec<_> = still.chain(asleep).collect();
        rests.sort_by_key(|(id, _)| id.serial);
        rests
    }

    pub fn replace(&mut self, mut rests: Vec<(Id, Rest)>) {
        rests.sort_by_key(|(id, _)| id.serial);
        rests.dedup_by_key(|(id, _)| id.serial);
        *self = Self { is_allowed: self.is_allowed, is_stale: true, ..Self::default() };
        for (id, rest) in rests {
            match rest {
                Rest::Still(seconds) => self.drowsiness.still.push((id, seconds.max(0.0))),
                Rest::Asleep(print) => self.sleepers.push(Sleeper::new(id, print)),
            }
        }
    }

    /// Wakes the groups that have changed, and sets the others' balls and touches aside.
    pub fn check(
        &mut self,
        roster: &mut Roster,
        touches: &mut Touches,
        (walls, walls_changed): (&WallSet, bool),
        tick: f64,
    ) {
        if !self.is_allowed {
            self.drowsiness.still.clear();
            self.wake_all();
        }
        let disturbed = std::mem::take(&mut roster.sleeper_disturbed);
        let may_have_changed = || {
            disturbed
                || self.checked_for != (walls.revision, tick)
                || walls_changed
                    && (self.is_near_loose_wall
                        || walls.loose_bounds().any(|bounds| self.any_within(bounds)))
        };
        if !self.is_stale && (self.sleepers.is_empty() || !may_have_changed()) {
            return;
        }
        let count = self.sleepers.len();
        self.sleepers.retain(|it| roster::find(&roster.ids, it.id.serial).is_some());
        while !self.sleepers.is_empty() && self.wake_changed(roster, touches, walls, tick) {}

        let mut sleepers = self.sleepers.iter().peekable();
        for (id, body) in roster.ids.iter().zip(&mut roster.bodies) {
            body.asleep = sleepers.next_if(|it| it.id.serial == id.serial).is_some();
        }
        if std::mem::take(&mut self.is_stale) || self.sleepers.len() != count {
            touches.replace(touches.in_order(), |id| self.find(id).is_some());
        }
    }

    /// Indexes the sleepers, and says whether that woke any, which calls for another try.
    fn wake_changed(
        &mut self,
        roster: &Roster,
        touches: &Touches,
        walls: &WallSet,
        tick: f64,
    ) -> bool {
        let index = |it: &Sleeper| roster::find(&roster.ids, it.id.serial);
        let mut bodies: Vec<_> =
            self.sleepers.iter().filter_map(index).map(|index| roster.bodies[index]).collect();
        let (found, prints) = survey(&mut bodies, walls, tick);
        let mut groups = Vec::new();
        groups::find(&mut groups, bodies.len(), &found.pairs);

        let mut changed = Vec::new();
        for (((sleeper, body), group), print) in
            self.sleepers.iter_mut().zip(&bodies).zip(groups).zip(prints)
        {
            sleeper.group = group;
            sleeper.layers = if body.solid { body.layers } else { Layers { member: 0, mask: 0 } };
            changed.extend((sleeper.print != print).then_some(group));
        }
        // A wall that is replaced by its like changes no print, but its contact must end.
        let lost = touches.iter().filter(|it| it.with_wall && walls.index_of(it.ids[1]).is_none());
        changed.extend(lost.filter_map(|touch| Some(self.find(touch.ids[0])?.group)));

        self.claims.rebuild(&found.claims, &Vec::from_iter(0..bodies.len() as u32));
        self.extent = found.claims.iter().fold(Bounds::EMPTY, |all, claim| all.union(claim));
        self.checked_for = (walls.revision, tick);
        self.is_near_loose_wall =
            found.pairs.iter().any(|pair| pair.is_wall && walls.is_loose(pair.other as usize));
        self.wake(changed)
    }

    /// Wakes the groups that waking balls with these claims can meet, and says whether there were any.
    pub fn wake_reached(&mut self, bodies: &[Body], claims: &[Bounds]) -> bool {
        let mut reached = Vec::new();
        for (body, claim) in bodies.iter().zip(claims) {
            if body.solid && claim.overlaps(&self.extent) {
                let _ = self.claims.search(claim, 0, |index| {
                    let Sleeper { group, layers, .. } = self.sleepers[index as usize];
                    if layers.meets(body.layers) && reached.last() != Some(&group) {
                        reached.push(group);
                    }
                    ControlFlow::Continue(())
                });
            }
        }
        self.wake(reached)
    }

    pub fn wake_all(&mut self) {
        self.is_stale |= !self.sleepers.is_empty();
        self.sleepers.clear();
    }

    /// Call before a step of these balls.
    pub fn note_starts(&mut self, bodies: &[Body]) {
        self.drowsiness.note_starts(bodies);
    }

    /// After that step, stops the groups that have been still for long enough. `pairs` are the
    /// step's, if anything rested in it.
    pub fn lull(
        &mut self,
        (ids, bodies): (&[Id], &mut [Body]),
        pairs: Option<&[Pair]>,
        walls: &WallSet,
        tick: f64,
    ) {
        let Some(pairs) = pairs.filter(|_| self.is_allowed) else {
            return self.drowsiness.still.clear();
        };
        if !self.drowsiness.watch(ids, bodies, tick) {
            return;
        }
        let ready = self.drowsiness.ready(bodies, pairs, walls);
        if ready.is_empty() {
            return;
        }
        ready.iter().for_each(|&index| bodies[index].fall_asleep());
        let mut stopped: Vec<_> = ready.iter().map(|&index| bodies[index]).collect();
        let (_, prints) = survey(&mut stopped, walls, tick);
        let sleepers =
            ready.iter().zip(prints).map(|(&index, print)| Sleeper::new(ids[index], print));
        self.sleepers.extend(sleepers);
        self.sleepers.sort_by_key(|it| it.id.serial);
        let is_awake = |id: Id| roster::find(ids, id.serial).is_some_and(|it| !bodies[it].asleep);
        self.drowsiness.still.retain(|&(id, _)| is_awake(id));
        self.is_stale = true;
    }

    fn wake(&mut self, mut groups: Vec<u32>) -> bool {
        if groups.is_empty() {
            return false;
        }
        groups.sort_unstable();
        groups.dedup();
        self.sleepers.retain(|it| groups.binary_search(&it.group).is_err());
        self.is_stale = true;
        true
    }

    fn find(&self, id: Id) -> Option<&Sleeper> {
        let index = self.sleepers.binary_search_by_key(&id.serial, |it| it.id.serial).ok()?;
        Some(&self.sleepers[index])
    }

    fn any_within(&self, area: &Bounds) -> bool {
        self.claims.search(area, 0, |_| ControlFlow::Break(())).is_break()
    }
}

impl Sleeper {
    fn new(id: Id, print: u64) -> Self {
        Self { id, print, group: 0, layers: Layers::default() }
    }
}

/// The claims, pairs and prints of these balls, as if there were no others.
fn survey(bodies: &mut [Body], walls: &WallSet, tick: f64) -> (BroadPhase, Vec<u64>) {
    let mut found = BroadPhase::default();
    found.find_pairs(bodies, walls, tick);
    let prints = print::of_all(bodies, &found.pairs, walls);
    (found, prints)
}
