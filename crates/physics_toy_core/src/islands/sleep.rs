//! Sets still islands aside whole, with their contacts, until something disturbs them.
//!
//! An island here is a set of balls that contacts link. It sleeps on while each ball has the
//! fingerprint that it fell asleep with, and no waking ball's box reaches it. Fingerprints are worked
//! out again only when something may have changed them.

use super::fingerprint;
use crate::common::UnionFind;
use crate::{
    bodies::{Bodies, Body, Details, Frame, Location, Support, Surroundings, WallSet},
    broad_phase::box_ahead,
    common::Id,
    contacts::{Contact, Ledger, RestingManifold},
    geometry::{Bounds, Grid},
};
use glam::DVec2;
use std::{collections::BTreeMap, ops::ControlFlow};

/// An island with more balls than this has a grid of its own.
const FEW: usize = 16;

/// How near a ball is to sleep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rest {
    /// It is awake, and has been still for this many seconds.
    Still(f64),
    /// It sleeps while it and what it touches have this hash.
    Asleep(u64),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SleepingIsland {
    /// These four are in order of serial.
    pub bodies: Vec<Body>,
    pub details: Vec<Details>,
    pub fingerprints: Vec<u64>,
    boxes: Vec<Bounds>,
    /// Of each ball, with other balls.
    contact_counts: Vec<u32>,
    pub contacts: Vec<Contact>,
    pub manifolds: Vec<RestingManifold>,
    pub bounds: Bounds,
    grid: Option<Box<Grid>>,
    /// The number of the step that ended with its falling asleep.
    pub since: u64,
    is_near_loose_wall: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sleep {
    /// Those with no balls are free places.
    pub islands: Vec<SleepingIsland>,
    free: Vec<u32>,
    count: usize,
    /// The islands that may have changed since the last step.
    suspects: Vec<u32>,
    /// Of the islands' bounds, unless `is_stale`.
    grid: Grid,
    is_stale: bool,
    extent: Bounds,
    /// The revision of the walls when they were last looked at.
    walls_seen: u64,
    /// The slots of balls that have woken, for the caller to take.
    pub woken: Vec<u32>,
    reached: Vec<u32>,
}

impl Sleep {
    /// How many balls sleep.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Moves out these balls, which have no pairs, and takes their contacts from the orphans. With
    /// no fingerprint, a ball is stopped, and gets one now.
    pub fn put_to_sleep(
        &mut self,
        sleepers: &mut [(u32, Option<u64>)],
        (bodies, ledger): (&mut Bodies, &mut Ledger),
        walls: &WallSet,
        step: u64,
    ) {
        sleepers.sort_unstable_by_key(|&(slot, _)| bodies.serial(slot));
        let serials: Vec<_> = sleepers.iter().map(|&(slot, _)| bodies.serial(slot)).collect();
        let find = |id: Id| Some(serials.binary_search(&id.serial).ok()? as u32);
        let mut sets = UnionFind::default();
        sets.reset(sleepers.len());
        let mut contacts = Vec::new();
        let mut counts = vec![0; sleepers.len()];
        ledger.sort_orphans();
        ledger.take_orphans(|contact| {
            let other = contact.ids[usize::from(!contact.with_wall)];
            let Some((one, another)) = find(contact.ids[0]).zip(find(other)) else { return false };
            sets.unite([one, another]);
            for ball in [one, another].into_iter().filter(|_| !contact.with_wall) {
                counts[ball as usize] += 1;
            }
            contacts.push((one, *contact));
            true
        });

        let mut assemblies = BTreeMap::new();
        for (order, &(slot, _)) in (0..).zip(&*sleepers) {
            if bodies.details(slot).is_jointed {
                sets.unite([
                    order,
                    *assemblies.entry(bodies.frame(slot).member[0]).or_insert(order),
                ]);
            }
        }

        let mut places = vec![0; sleepers.len()];
        for ((order, &(slot, known)), count) in (0..).zip(&*sleepers).zip(counts) {
            let root = sets.root(order);
            if root == order as usize {
                places[root] = self.open_island(step);
                self.suspects.extend(known.map(|_| places[root]));
            }
            let island = &mut self.islands[places[root] as usize];
            let location =
                Location::Asleep { island: places[root], index: island.bodies.len() as u32 };
            island.add(
                (bodies[slot], *bodies.details(slot)),
                count,
                known,
                (&bodies.frames, walls),
            );
            if bodies.details(slot).has_frame() {
                bodies.frame_mut(slot).start_angle = bodies.details(slot).angle;
            }
            bodies.vacate(slot, location);
        }
        for (ball, contact) in contacts {
            self.islands[places[sets.root(ball)] as usize].contacts.push(contact);
        }
        ledger.manifolds.retain(|manifold| {
            let Some(body) = find(manifold.ids[0]) else { return true };
            self.islands[places[sets.root(body)] as usize].manifolds.push(*manifold);
            false
        });
        for (order, &place) in (0..).zip(&places) {
            if sets.root(order) == order as usize {
                self.islands[place as usize].index();
            }
        }
        self.count += sleepers.len();
        self.is_stale = true;
    }

    fn open_island(&mut self, since: u64) -> u32 {
        let place = self.free.pop().unwrap_or_else(|| {
            self.islands.push(SleepingIsland::default());
            self.islands.len() as u32 - 1
        });
        self.islands[place as usize] =
            SleepingIsland { bounds: Bounds::EMPTY, since, ..Default::default() };
        place
    }

    /// A ball to change. Its island will wake in the next step, if the change matters.
    pub fn edit(&mut self, island: u32, index: u32) -> (&mut Body, &mut Details) {
        if self.suspects.last() != Some(&island) {
            self.suspects.push(island);
        }
        let SleepingIsland { bodies, details, .. } = &mut self.islands[island as usize];
        (&mut bodies[index as usize], &mut details[index as usize])
    }

    pub fn surround(&mut self, surroundings: &Surroundings) {
        for (place, island) in (0..).zip(&mut self.islands) {
            let balls = island.bodies.iter_mut().zip(&island.details);
            balls.for_each(|(body, ball)| body.surround(ball, surroundings));
            self.suspects.push(place);
        }
    }

    /// Wakes the islands that have changed since the last step.
    pub fn wake_changed(
        &mut self,
        (bodies, ledger): (&mut Bodies, &mut Ledger),
        walls: &WallSet,
        walls_changed: bool,
    ) {
        let is_revised = std::mem::replace(&mut self.walls_seen, walls.revision) != walls.revision;
        if self.count > 0 && (walls_changed || is_revised) {
            self.refile();
            let places = (0..).zip(&self.islands);
            let near = places.filter(|(_, island)| is_revised || island.is_near_loose_wall);
            self.suspects.extend(near.map(|(place, _)| place));
            for bounds in walls.loose_bounds().filter(|_| !is_revised) {
                let _ = self.grid.search(bounds, 0, |place| {
                    let is_reached = self.islands[place as usize].any_within(bounds, |_| true);
                    self.suspects.extend(is_reached.then_some(place));
                    ControlFlow::Continue(())
                });
            }
        }
        self.suspects.sort_unstable();
        self.suspects.dedup();
        while let Some(place) = self.suspects.pop() {
            if !self.islands[place as usize].is_intact(&bodies.frames, walls) {
                self.wake(place, bodies, ledger);
            }
        }
    }

    /// Whether a box may reach a sleeping ball.
    #[inline(always)]
    pub fn may_reach(&self, area: &Bounds) -> bool {
        self.count > 0 && (self.is_stale || self.extent.overlaps(area))
    }

    /// Wakes the islands that the solid ball in this slot can meet within `area`.
    pub fn wake_reached(
        &mut self,
        slot: u32,
        area: &Bounds,
        bodies: &mut Bodies,
        ledger: &mut Ledger,
    ) {
        self.refile();
        let Self { islands, grid, reached, .. } = self;
        let layers = bodies.details(slot).layers;
        let _ = grid.search(area, 0, |place| {
            let island = &islands[place as usize];
            let meets = |index: usize| {
                island.bodies[index].solid && island.details[index].layers.meets(layers)
            };
            reached.extend(island.any_within(area, meets).then_some(place));
            ControlFlow::Continue(())
        });
        reached.sort_unstable_by_key(|&place| islands[place as usize].details[0].id.serial);
        while let Some(place) = self.reached.pop() {
            self.wake(place, bodies, ledger);
        }
    }

    pub fn wake_all(&mut self, bodies: &mut Bodies, ledger: &mut Ledger) {
        for place in 0..self.islands.len() as u32 {
            self.wake(place, bodies, ledger);
        }
        self.islands.clear();
        self.free.clear();
        self.suspects.clear();
        self.is_stale = true;
    }

    /// Its balls come back as new ones, and its contacts as orphans.
    pub fn wake(&mut self, place: u32, bodies: &mut Bodies, ledger: &mut Ledger) {
        let island = std::mem::take(&mut self.islands[place as usize]);
        if island.bodies.is_empty() {
            return;
        }
        self.count -= island.bodies.len();
        self.free.push(place);
        let balls = island.bodies.into_iter().zip(island.details);
        self.woken.extend(balls.map(|(body, ball)| bodies.add(body, ball)));
        island.contacts.into_iter().for_each(|contact| ledger.add_orphan(contact, false));
        ledger.manifolds.extend(island.manifolds);
    }

    /// An island that has woken since stays in the grid, with no balls to find.
    fn refile(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            let boxes: Vec<_> = self.islands.iter().map(|island| island.bounds).collect();
            let used = (0..).zip(&self.islands).filter(|(_, island)| !island.bodies.is_empty());
            let places: Vec<_> = used.map(|(place, _)| place).collect();
            self.grid.rebuild(&boxes, &places);
            self.extent =
                places.iter().fold(Bounds::EMPTY, |all, &place| all.union(&boxes[place as usize]));
        }
    }
}

impl SleepingIsland {
    fn add(
        &mut self,
        (mut body, mut ball): (Body, Details),
        contacts: u32,
        known: Option<u64>,
        (frames, walls): (&[Frame], &WallSet),
    ) {
        if known.is_none() {
            body.motion.velocity = DVec2::ZERO;
            body.spin = 0.0;
        }
        // If it is woken in mid-tick, it stands as it is until it is struck.
        let forces = std::mem::take(&mut body.forces);
        body.begin_tick(0.0);
        let block = ball.is_block.then(|| &frames[ball.handle as usize]);
        let area = box_ahead(&body, block, DVec2::ZERO, 0.0);
        body.forces = forces;
        body.support = Support::Walls;
        ball.start = body.position;
        ball.still_seconds = 0.0;
        let (fingerprint, is_near) =
            fingerprint::of((&body, &ball), frames, &area, contacts, walls);
        self.is_near_loose_wall |= is_near;
        self.bounds = self.bounds.union(&area);
        self.bodies.push(body);
        self.details.push(ball);
        self.fingerprints.push(known.unwrap_or(fingerprint));
        self.boxes.push(area);
        self.contact_counts.push(contacts);
    }

    fn index(&mut self) {
        if self.boxes.len() > FEW {
            let all = Vec::from_iter(0..self.boxes.len() as u32);
            self.grid.insert(Box::default()).rebuild(&self.boxes, &all);
        }
    }

    /// Whether `area` reaches a ball whose index passes a test.
    fn any_within(&self, area: &Bounds, test: impl Fn(usize) -> bool) -> bool {
        let Some(grid) = &self.grid else {
            return self
                .boxes
                .iter()
                .enumerate()
                .any(|(index, bounds)| bounds.overlaps(area) && test(index));
        };
        let stop = |index| {
            if test(index as usize) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        grid.search(area, 0, stop).is_break()
    }

    fn is_intact(&mut self, frames: &[Frame], walls: &WallSet) -> bool {
        self.is_near_loose_wall = false;
        // A wall that is replaced by its like changes no fingerprint, but its contact must end.
        let is_lost =
            |contact: &Contact| contact.with_wall && walls.index_of(contact.ids[1]).is_none();
        (0..self.bodies.len()).all(|index| {
            let ball = (&self.bodies[index], &self.details[index]);
            let (fingerprint, is_near) = fingerprint::of(
                ball,
                frames,
                &self.boxes[index],
                self.contact_counts[index],
                walls,
            );
            self.is_near_loose_wall |= is_near;
            fingerprint == self.fingerprints[index]
        }) && !self.contacts.iter().any(is_lost)
    }
}
