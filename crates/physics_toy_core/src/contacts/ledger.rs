//! Keeps the contacts that have no pair at the moment, and reports which started and ended.

use super::{pair::Touched, peak::Peak, report::Report, shape_pair::RestingManifold};
use crate::common::{Id, spare};

/// A pair that touched during the last step, or that rests.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Two balls in rising order, or a ball and then a wall.
    pub ids: [Id; 2],
    /// Whether the second is a wall.
    pub with_wall: bool,
    /// A resting pair can also be a hair apart.
    pub touches: bool,
    /// The resting force along the normal.
    pub normal_force: f64,
    /// The resting force of friction.
    pub friction_force: f64,
    /// What its springs are made stiff enough for.
    pub peak: Peak,
    /// How many substeps its island takes, or zero unless it rests.
    pub substeps: u32,
    /// Resting pairs of balls are solved in order of this. Those with none come last.
    pub colour: Option<u8>,
}

type Key = (bool, u64, u64);

impl Contact {
    /// Two things that touch, and bear nothing.
    pub fn new(ids: [Id; 2], with_wall: bool) -> Self {
        Self { ids, with_wall, touches: true, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> Key {
        (self.with_wall, self.ids[0].serial, self.ids[1].serial)
    }
}

/// How a pair has touched.
#[derive(Clone, Copy, Debug)]
struct Entry {
    ids: [Id; 2],
    with_wall: bool,
    touched: Touched,
    /// Whether something else will carry that into the next step.
    is_kept: bool,
}

impl Entry {
    #[inline(always)]
    fn key(&self) -> Key {
        (self.with_wall, self.ids[0].serial, self.ids[1].serial)
    }

    /// The same for all parts of one wall.
    fn whole_key(&self) -> Key {
        let other = if self.with_wall { self.ids[1].whole() } else { self.ids[1] };
        (self.with_wall, self.ids[0].serial, other.serial)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    /// Contacts that wait for the broad phase to find their pairs again, and whether each has
    /// touched in this step.
    orphans: Vec<(Contact, bool)>,
    /// The forces of those that rest on manifolds.
    pub manifolds: Vec<RestingManifold>,
    /// Which orphans have been given to a pair.
    is_adopted: Vec<bool>,
    entries: Vec<Entry>,
    /// How many of the entries are in order.
    sorted: usize,
    /// By slot: whether a ball may be in an entry that has touched in this step.
    is_named: Vec<bool>,
}

impl Ledger {
    pub fn orphans(&self) -> impl Iterator<Item = &Contact> + Clone {
        self.orphans.iter().map(|(contact, _)| contact)
    }

    pub fn has_orphans(&self) -> bool {
        !(self.orphans.is_empty() && self.manifolds.is_empty())
    }

    pub fn add_orphan(&mut self, contact: Contact, touches_now: bool) {
        if contact.touches || touches_now || contact.substeps > 0 {
            self.orphans.push((contact, touches_now));
        }
    }

    /// Takes out the orphans that `take` says that it has taken.
    pub fn take_orphans(&mut self, mut take: impl FnMut(&Contact) -> bool) {
        self.orphans.retain(|(contact, _)| !take(contact));
    }

    /// Of two for one pair, it keeps the one that rests.
    pub fn sort_orphans(&mut self) {
        self.orphans.sort_unstable_by_key(|(contact, _)| (contact.key(), contact.substeps == 0));
        self.orphans.dedup_by(|(other, other_now), (kept, now)| {
            let is_same = other.key() == kept.key();
            kept.touches |= is_same & other.touches;
            *now |= is_same & *other_now;
            is_same
        });
        self.manifolds.sort_by_key(|manifold| (manifold.key(), manifold.parts));
        self.manifolds.dedup_by_key(|manifold| (manifold.key(), manifold.parts));
        self.is_adopted.clear();
        self.is_adopted.resize(self.orphans.len(), false);
    }

    /// Hands over a pair's contact, between [`Self::sort_orphans`] and [`Self::end_adoption`].
    pub fn adopt(&mut self, ids: [Id; 2], with_wall: bool) -> Option<(Contact, Touched)> {
        let key = Contact::new(ids, with_wall).key();
        let index = self.orphans.binary_search_by_key(&key, |(contact, _)| contact.key()).ok()?;
        self.is_adopted[index] = true;
        let (contact, now) = self.orphans[index];
        Some((contact, Touched { before: contact.touches, now }))
    }

    /// The same for its manifolds.
    pub fn manifolds_of(&self, key: Key) -> impl Iterator<Item = &RestingManifold> {
        let first = self.manifolds.partition_point(|manifold| manifold.key() < key);
        self.manifolds[first..].iter().take_while(move |manifold| manifold.key() == key)
    }

    pub fn end_adoption(&mut self) {
        self.manifolds.clear();
        spare::release(&mut self.manifolds);
        for (&(contact, now), _) in
            self.orphans.iter().zip(&self.is_adopted).filter(|(_, is_adopted)| !**is_adopted)
        {
            let touched = Touched { before: contact.touches, now };
            let Contact { ids, with_wall, .. } = contact;
            self.entries.push(Entry { ids, with_wall, touched, is_kept: false });
        }
        self.orphans.clear();
        spare::release(&mut self.orphans);
    }

    /// Notes how a pair had touched when its boxes parted.
    pub fn drop_pair(&mut self, ids: [Id; 2], with_wall: bool, touched: Touched) {
        self.entries.push(Entry { ids, with_wall, touched, is_kept: false });
    }

    /// Call for the balls of each impact, and of each pair that is dropped or orphaned after it has
    /// touched in this step.
    #[inline(always)]
    pub fn name(&mut self, slot: u32) {
        if self.is_named.len() <= slot as usize {
            self.is_named.resize(slot as usize + 1, false);
        }
        self.is_named[slot as usize] = true;
    }

    /// Call when the balls have changed slots in mid-step.
    pub fn name_all(&mut self, slots: usize) {
        self.is_named.clear();
        self.is_named.resize(slots, true);
    }

    /// Starts the end of a step. Each pair must then be given to [`Self::settle`].
    pub fn begin_settling(&mut self, report: &Report, slots: usize) {
        self.is_named.resize(slots, false);
        let struck = Touched { before: false, now: true };
        self.entries.extend(report.impacts.iter().map(|impact| Entry {
            ids: impact.ids,
            with_wall: impact.with_wall,
            touched: struck,
            is_kept: false,
        }));
        // These are of islands that have just woken, and nothing has parted them.
        for (contact, _) in self.orphans.iter().filter(|(contact, _)| contact.touches) {
            let touched = Touched { before: true, now: true };
            let Contact { ids, with_wall, .. } = *contact;
            self.entries.push(Entry { ids, with_wall, touched, is_kept: true });
        }
        self.sort_entries();
    }

    #[inline(always)]
    pub fn are_named(&self, [one, another]: [u32; 2]) -> bool {
        self.is_named[one as usize] & self.is_named[another as usize]
    }

    /// Takes in how a pair has touched, and makes that ready for the next step. A pair of balls may
    /// be passed over unless they [are named](Self::are_named) or their touch has changed.
    pub fn settle(&mut self, ids: [Id; 2], with_wall: bool, is_named: bool, touched: &mut Touched) {
        let mut entry = Entry { ids, with_wall, touched: *touched, is_kept: true };
        let known = &mut self.entries[..self.sorted];
        match is_named.then(|| known.binary_search_by_key(&entry.key(), Entry::key)) {
            Some(Ok(index)) => {
                entry.touched.before |= known[index].touched.before;
                entry.touched.now |= known[index].touched.now;
                known[index] = entry;
            }
            _ if touched.before != touched.now || with_wall && touched.now => {
                self.entries.push(entry);
            }
            _ => {}
        }
        *touched = Touched { before: entry.touched.now, now: false };
    }

    pub fn end_settling(&mut self, report: &mut Report) {
        if self.entries.len() > self.sorted {
            self.sort_entries();
        }
        for parts in self.entries.chunk_by(|a, b| a.whole_key() == b.whole_key()) {
            let before = parts.iter().find(|entry| entry.touched.before);
            match (before, parts.iter().find(|entry| entry.touched.now)) {
                (None, Some(entry)) => report.started.push(entry.ids),
                (Some(entry), None) => report.ended.push(entry.ids),
                _ => {}
            }
        }
        for entry in self.entries.iter().filter(|entry| entry.touched.now && !entry.is_kept) {
            self.orphans.push((Contact::new(entry.ids, entry.with_wall), false));
        }
        self.orphans.iter_mut().for_each(|(_, touches_now)| *touches_now = false);
        spare::release(&mut self.entries);
        self.entries.clear();
        self.is_named.fill(false);
    }

    fn sort_entries(&mut self) {
        self.entries.sort_unstable_by_key(Entry::key);
        self.entries.dedup_by(|other, kept| {
            let is_same = other.key() == kept.key();
            kept.touched.before |= is_same & other.touched.before;
            kept.touched.now |= is_same & other.touched.now;
            kept.is_kept |= is_same & other.is_kept;
            is_same
        });
        self.sorted = self.entries.len();
    }
}
