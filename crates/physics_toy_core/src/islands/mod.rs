//! Leaves still islands of balls out of the step, until something disturbs them.
//!
//! An island is all the balls whose swept boxes overlap. It sleeps on while each ball has the
//! fingerprint that it fell asleep with, and no waking ball's box reaches it. Fingerprints are
//! worked out again only when something may have changed them.

mod fingerprint;
mod sleep_timers;
mod substeps;
mod union_find;

use crate::{
    bodies::{Body, BodyStore, Layers, WallSet, store},
    broad_phase::BroadPhase,
    common::Id,
    contacts::{Pair, Touches},
    geometry::{Bounds, Grid},
};
use sleep_timers::SleepTimers;
use std::ops::ControlFlow;
pub(crate) use substeps::Substeps;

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
    sleep_timers: SleepTimers,
    /// In order of serial.
    sleepers: Vec<Sleeper>,
    /// Whether balls have fallen asleep or woken since the last [`Self::check`].
    is_stale: bool,
    // What that check found.
    boxes: Grid,
    extent: Bounds,
    /// The walls' revision, and the tick.
    checked_for: (u64, f64),
    is_near_loose_wall: bool,
}

#[derive(Clone, Copy, Debug)]
struct Sleeper {
    id: Id,
    fingerprint: u64,
    island: u32,
    /// Which waking balls can wake it.
    layers: Layers,
}

impl Sleep {
    pub fn count(&self) -> usize {
        self.sleepers.len()
    }

    pub fn is_idle(&self) -> bool {
        self.sleepers.is_empty() && self.sleep_timers.still.is_empty()
    }

    /// In order of serial.
    pub fn rests(&self) -> Vec<(Id, Rest)> {
        let still = self.sleep_timers.still.iter().map(|&(id, seconds)| (id, Rest::Still(seconds)));
        let asleep =
            self.sleepers.iter().map(|sleeper| (sleeper.id, Rest::Asleep(sleeper.fingerprint)));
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
                Rest::Still(seconds) => self.sleep_timers.still.push((id, seconds.max(0.0))),
                Rest::Asleep(fingerprint) => self.sleepers.push(Sleeper::new(id, fingerprint)),
            }
        }
    }

    /// Wakes the islands that have changed, and sets the others' balls and touches aside.
    pub fn check(
        &mut self,
        store: &mut BodyStore,
        touches: &mut Touches,
        (walls, walls_changed): (&WallSet, bool),
        tick: f64,
    ) {
        if !self.is_allowed {
            self.sleep_timers.still.clear();
            self.wake_all();
        }
        let disturbed = std::mem::take(&mut store.sleeper_disturbed);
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
        self.sleepers.retain(|sleeper| store::find(&store.ids, sleeper.id.serial).is_some());
        while !self.sleepers.is_empty() && self.wake_changed(store, touches, walls, tick) {}

        let mut sleepers = self.sleepers.iter().peekable();
        for (id, body) in store.ids.iter().zip(&mut store.bodies) {
            body.asleep = sleepers.next_if(|sleeper| sleeper.id.serial == id.serial).is_some();
        }
        if std::mem::take(&mut self.is_stale) || self.sleepers.len() != count {
            touches.replace(touches.in_order(), |id| self.find(id).is_some());
        }
    }

    /// Indexes the sleepers, and says whether that woke any, which calls for another try.
    fn wake_changed(
        &mut self,
        store: &BodyStore,
        touches: &Touches,
        walls: &WallSet,
        tick: f64,
    ) -> bool {
        let index = |sleeper: &Sleeper| store::find(&store.ids, sleeper.id.serial);
        let mut bodies: Vec<_> =
            self.sleepers.iter().filter_map(index).map(|index| store.bodies[index]).collect();
        let (found, fingerprints) = survey(&mut bodies, walls, tick);
        let mut islands = Vec::new();
        union_find::find(&mut islands, bodies.len(), &found.pairs);

        let mut changed = Vec::new();
        for (((sleeper, body), island), fingerprint) in
            self.sleepers.iter_mut().zip(&bodies).zip(islands).zip(fingerprints)
        {
            sleeper.island = island;
            sleeper.layers = if body.solid { body.layers } else { Layers { member: 0, mask: 0 } };
            changed.extend((sleeper.fingerprint != fingerprint).then_some(island));
        }
        // A wall that is replaced by its like changes no fingerprint, but its contact must end.
        let lost = touches
            .iter()
            .filter(|touch| touch.with_wall && walls.index_of(touch.ids[1]).is_none());
        changed.extend(lost.filter_map(|touch| Some(self.find(touch.ids[0])?.island)));

        self.boxes.rebuild(&found.boxes, &Vec::from_iter(0..bodies.len() as u32));
        self.extent = found.boxes.iter().fold(Bounds::EMPTY, |all, swept_box| all.union(swept_box));
        self.checked_for = (walls.revision, tick);
        self.is_near_loose_wall =
            found.pairs.iter().any(|pair| pair.is_wall && walls.is_loose(pair.other as usize));
        self.wake(changed)
    }

    /// Wakes the islands that waking balls with these boxes can meet, and says whether there were any.
    pub fn wake_reached(&mut self, bodies: &[Body], boxes: &[Bounds]) -> bool {
        let mut reached = Vec::new();
        for (body, swept_box) in bodies.iter().zip(boxes) {
            if body.solid && swept_box.overlaps(&self.extent) {
                let _ = self.boxes.search(swept_box, 0, |index| {
                    let Sleeper { island, layers, .. } = self.sleepers[index as usize];
                    if layers.meets(body.layers) && reached.last() != Some(&island) {
                        reached.push(island);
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
        self.sleep_timers.note_starts(bodies);
    }

    /// After that step, stops the islands that have been still for long enough. `pairs` are the
    /// step's, if anything rested in it.
    pub fn put_to_sleep(
        &mut self,
        (ids, bodies): (&[Id], &mut [Body]),
        pairs: Option<&[Pair]>,
        walls: &WallSet,
        tick: f64,
    ) {
        let Some(pairs) = pairs.filter(|_| self.is_allowed) else {
            return self.sleep_timers.still.clear();
        };
        if !self.sleep_timers.watch(ids, bodies, tick) {
            return;
        }
        let ready = self.sleep_timers.ready(bodies, pairs, walls);
        if ready.is_empty() {
            return;
        }
        ready.iter().for_each(|&index| bodies[index].fall_asleep());
        let mut stopped: Vec<_> = ready.iter().map(|&index| bodies[index]).collect();
        let (_, fingerprints) = survey(&mut stopped, walls, tick);
        let sleepers = ready
            .iter()
            .zip(fingerprints)
            .map(|(&index, fingerprint)| Sleeper::new(ids[index], fingerprint));
        self.sleepers.extend(sleepers);
        self.sleepers.sort_by_key(|sleeper| sleeper.id.serial);
        let is_awake =
            |id: Id| store::find(ids, id.serial).is_some_and(|index| !bodies[index].asleep);
        self.sleep_timers.still.retain(|&(id, _)| is_awake(id));
        self.is_stale = true;
    }

    fn wake(&mut self, mut islands: Vec<u32>) -> bool {
        if islands.is_empty() {
            return false;
        }
        islands.sort_unstable();
        islands.dedup();
        self.sleepers.retain(|sleeper| islands.binary_search(&sleeper.island).is_err());
        self.is_stale = true;
        true
    }

    fn find(&self, id: Id) -> Option<&Sleeper> {
        let index =
            self.sleepers.binary_search_by_key(&id.serial, |sleeper| sleeper.id.serial).ok()?;
        Some(&self.sleepers[index])
    }

    fn any_within(&self, area: &Bounds) -> bool {
        self.boxes.search(area, 0, |_| ControlFlow::Break(())).is_break()
    }
}

impl Sleeper {
    fn new(id: Id, fingerprint: u64) -> Self {
        Self { id, fingerprint, island: 0, layers: Layers::default() }
    }
}

/// The boxes, pairs and fingerprints of these balls, as if there were no others.
fn survey(bodies: &mut [Body], walls: &WallSet, tick: f64) -> (BroadPhase, Vec<u64>) {
    let mut found = BroadPhase::default();
    found.find_pairs(bodies, walls, tick);
    let fingerprints = fingerprint::of_all(bodies, &found.pairs, walls);
    (found, fingerprints)
}
