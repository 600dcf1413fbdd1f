//! The world's joints, and the assemblies that they make.

use super::{
    assembly::{Assembly, Link},
    joint::{Joint, JointLoad},
    laws::{MOST_ROWS, Pose},
    rattle::Scratch,
};
use crate::{
    bodies::BallHandle,
    common::{Fault, Id, LEVELS, UnionFind},
};
use glam::DVec2;
use std::collections::BTreeMap;

/// Finds a joint in the [`World`](crate::World) that gave it out, or in a clone of that. The default
/// finds none, and nor does one whose joint has been removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct JointHandle {
    index: u32,
    generation: u32,
}

impl JointHandle {
    /// A small number that no other joint of the world has at the same time.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// What a joint carries from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointMemory {
    /// What each of its equations bore last.
    pub forces: [f64; MOST_ROWS],
    /// Whether it is left out, since it cannot hold together with the others.
    pub is_contradictory: bool,
}

#[derive(Clone, Debug, Default)]
struct Entry {
    generation: u32,
    joint: Option<Joint>,
    /// While it has a place, its forces are there.
    memory: JointMemory,
    /// What broke it, if anything has.
    broken_by: Option<JointLoad>,
    /// Its assembly, and its link in that.
    place: Option<[u32; 2]>,
}

/// Where the load of a joint with one equation is read. It spares reading its entry and its link.
#[derive(Clone, Copy, Debug, Default)]
struct Gauge {
    /// It is zero for any other joint.
    generation: u32,
    assembly: u32,
    row: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    entries: Vec<Entry>,
    /// As the entries, unless the assemblies are stale.
    gauges: Vec<Gauge>,
    free: Vec<u32>,
    /// In order of their first joints' serials.
    pub(super) assemblies: Vec<Assembly>,
    /// Whether the assemblies must be made afresh.
    pub is_stale: bool,
    pub any_contradictory: bool,
    /// What replaces all joints' memories in the next step, in order of serial.
    remembered: Option<Vec<(Id, JointMemory)>>,
    /// Bodies whose joints have changed in place, and what that adds to their hashes.
    pub rehashed: Vec<(BallHandle, u64)>,
    /// The length of this step, or of the last.
    pub(super) step: f64,
    /// Those that have broken in it.
    pub broken: Vec<(Joint, JointLoad)>,
    /// By level: the assemblies that are awake.
    pub(super) awake: [Vec<u32>; LEVELS],
    pub(super) scratch: Scratch,
}

impl Joints {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    pub fn handles(&self) -> impl Iterator<Item = JointHandle> {
        let used = (0..).zip(&self.entries).filter(|(_, entry)| entry.joint.is_some());
        used.map(|(index, entry)| JointHandle { index, generation: entry.generation })
    }

    #[inline(always)]
    fn entry(&self, handle: JointHandle) -> Option<&Entry> {
        let entry = self.entries.get(handle.index())?;
        (entry.generation == handle.generation && entry.joint.is_some()).then_some(entry)
    }

    #[inline(always)]
    pub fn get(&self, handle: JointHandle) -> Option<&Joint> {
        self.entry(handle)?.joint.as_ref()
    }

    pub fn insert(&mut self, joint: Joint) -> JointHandle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            self.entries.len() as u32 - 1
        });
        let entry = &mut self.entries[index as usize];
        let generation = entry.generation.wrapping_add(1).max(1);
        *entry = Entry { generation, joint: Some(joint), ..Entry::default() };
        self.is_stale = true;
        JointHandle { index, generation }
    }

    pub fn remove(&mut self, handle: JointHandle) -> Option<Joint> {
        self.entry(handle)?;
        self.free.push(handle.index);
        self.is_stale = true;
        self.forgive();
        self.entries[handle.index()].joint.take()
    }

    /// One that has broken is whole again.
    pub fn set(&mut self, handle: JointHandle, joint: &Joint) -> Result<(), Fault> {
        let old = *self.get(handle).ok_or(Fault::Gone)?;
        let joint = joint.with_id(old.id);
        if joint == old && self.entries[handle.index()].broken_by.is_none() {
            return Ok(());
        }
        self.forgive();
        let entry = &mut self.entries[handle.index()];
        entry.joint = Some(joint);
        self.is_stale |= entry.broken_by.take().is_some();
        let build =
            |joint: &Joint| (joint.body, joint.other, joint.collides, joint.turns_with_bodies());
        if !joint.kind.has_rows_of(&old.kind) {
            entry.place = None;
            entry.memory = JointMemory::default();
        }
        match entry.place.filter(|_| build(&joint) == build(&old)) {
            Some([assembly, link]) if !self.is_stale => {
                let assembly = &mut self.assemblies[assembly as usize];
                assembly.links[link as usize].joint = joint;
                assembly.has_laws = false;
                let change = joint.hash().wrapping_sub(old.hash());
                self.rehashed.extend(joint.handles().map(|body| (body, change)));
            }
            _ => self.is_stale = true,
        }
        Ok(())
    }

    /// Gives the joints that were left out another try, since what they contradicted may have changed.
    fn forgive(&mut self) {
        if std::mem::take(&mut self.any_contradictory) {
            self.entries.iter_mut().for_each(|entry| entry.memory.is_contradictory = false);
            self.is_stale = true;
        }
    }

    pub(super) fn mark_contradictory(&mut self, index: u32) {
        self.entries[index as usize].memory.is_contradictory = true;
        self.any_contradictory = true;
        self.is_stale = true;
    }

    /// Call once its link has been left out.
    pub(super) fn mark_broken(&mut self, index: u32, load: JointLoad) {
        let entry = &mut self.entries[index as usize];
        entry.broken_by = Some(load);
        self.broken.extend(entry.joint.map(|joint| (joint, load)));
        self.is_stale = true;
    }

    #[inline(always)]
    pub fn is_contradictory(&self, handle: JointHandle) -> bool {
        self.any_contradictory
            && self.entry(handle).is_some_and(|entry| entry.memory.is_contradictory)
    }

    #[inline(always)]
    pub fn is_whole(&self, handle: JointHandle) -> bool {
        self.entry(handle).is_some_and(|entry| entry.broken_by.is_none())
    }

    #[inline(always)]
    pub fn load(&self, handle: JointHandle) -> Option<JointLoad> {
        if let Some(gauge) = self.gauges.get(handle.index()).filter(|_| !self.is_stale)
            && gauge.generation == handle.generation
            && gauge.generation != 0
        {
            let bond = &self.assemblies[gauge.assembly as usize].bonds[gauge.row as usize];
            return Some(JointLoad { force: (bond.passed / self.step).abs(), torque: 0.0 });
        }
        let entry = self.entry(handle)?;
        let borne = || {
            let [assembly, link] = entry.place?;
            let Assembly { links, bonds, .. } = &self.assemblies[assembly as usize];
            Some(Assembly::load(&links[link as usize], bonds, self.step))
        };
        Some(entry.broken_by.or_else(borne).unwrap_or_default())
    }

    /// Its mean force on each end through the last step, if its bodies have these places and headings.
    pub fn forces(&self, handle: JointHandle, ends: [(DVec2, DVec2); 2]) -> Option<[DVec2; 2]> {
        let [assembly, link] = self.entry(handle)?.place?;
        let Assembly { links, bonds, .. } = self.assemblies.get(assembly as usize)?;
        let link = links.get(link as usize)?;
        let poses = ends.map(|(position, heading)| Pose { position, heading, angle: 0.0 });
        let mut rows = bonds[link.rows.clone()].iter();
        let mut forces = [DVec2::ZERO; 2];
        // What either limit has passed is signed as the upper one's is.
        link.joint.equations(
            poses.each_ref(),
            |_| true,
            |equation| {
                let force = rows.next().map_or(0.0, |bond| bond.passed / self.step);
                for (sum, way) in forces.iter_mut().zip(equation.jacobian.linear) {
                    *sum += way * force;
                }
            },
        );
        Some(forces)
    }

    fn memory_of(&self, entry: &Entry) -> JointMemory {
        let mut memory = entry.memory;
        if let Some([assembly, link]) = entry.place {
            let Assembly { links, bonds, .. } = &self.assemblies[assembly as usize];
            memory.forces = [0.0; MOST_ROWS];
            let bonds = &bonds[links[link as usize].rows.clone()];
            memory.forces.iter_mut().zip(bonds).for_each(|(force, bond)| *force = bond.force);
        }
        memory
    }

    /// Of those that have any, in order of serial.
    pub fn memory(&self) -> Vec<(Id, JointMemory)> {
        self.remembered.clone().unwrap_or_else(|| {
            let whole = self.entries.iter().filter(|entry| entry.broken_by.is_none());
            let each = whole.filter_map(|entry| Some((entry.joint?.id, self.memory_of(entry))));
            let mut all: Vec<_> =
                each.filter(|(_, memory)| *memory != JointMemory::default()).collect();
            all.sort_unstable_by_key(|(id, _)| id.serial);
            all
        })
    }

    pub fn remember(&mut self, mut memories: Vec<(Id, JointMemory)>) {
        memories.retain(|(_, memory)| memory.forces.iter().all(|force| force.is_finite()));
        memories.sort_by_key(|(id, _)| id.serial);
        self.remembered = Some(memories);
        self.is_stale = true;
    }

    /// Each body that has a joint, with its assembly and its index there.
    pub fn members(&self) -> impl Iterator<Item = (BallHandle, [u32; 2])> {
        (0..).zip(&self.assemblies).flat_map(|(place, assembly)| {
            let members = (0..).zip(&assembly.members).skip(1);
            members.map(move |(index, member)| (member.handle, [place, index]))
        })
    }

    /// Those that are in assemblies.
    pub fn in_use(&self) -> impl Iterator<Item = &Joint> {
        self.assemblies.iter().flat_map(|assembly| &assembly.links).map(|link| &link.joint)
    }

    pub fn begin_step(&mut self, seconds: f64) {
        self.step = seconds;
        self.broken.clear();
    }

    /// Makes the assemblies afresh. A joint is in none if `serial_of` does not find its bodies.
    pub fn rebuild(&mut self, serial_of: impl Fn(BallHandle) -> Option<u64>) {
        self.take_memories();
        let is_in_use = |entry: &Entry| entry.broken_by.is_none() && !entry.memory.is_contradictory;
        let entries = (0..).zip(&self.entries).filter(|(_, entry)| is_in_use(entry));
        let mut joints: Vec<(u32, Joint)> = entries
            .filter_map(|(index, entry)| Some((index, entry.joint?)))
            .filter(|(_, joint)| joint.handles().all(|body| serial_of(body).is_some()))
            .collect();
        joints.sort_unstable_by_key(|(_, joint)| joint.id.serial);
        let mut bodies: Vec<_> = joints.iter().flat_map(|(_, joint)| joint.handles()).collect();
        bodies.sort_by_cached_key(|&body| serial_of(body));
        bodies.dedup();

        let mut sets = UnionFind::default();
        let handles = bodies.iter().map(|body| body.index() + 1).max().unwrap_or(0);
        sets.reset(handles);
        for (_, joint) in &joints {
            sets.unite(
                [joint.body, joint.other.unwrap_or(joint.body)].map(|body| body.index() as u32),
            );
        }
        let mut places = BTreeMap::new();
        let mut groups: Vec<(Vec<BallHandle>, Vec<Link>)> = Vec::new();
        for (_, joint) in &joints {
            places.entry(sets.root(joint.body.index() as u32)).or_insert_with(|| {
                groups.push(Default::default());
                groups.len() - 1
            });
        }
        let mut ends = vec![0; handles];
        for body in bodies {
            let members = &mut groups[places[&sets.root(body.index() as u32)]].0;
            members.push(body);
            ends[body.index()] = members.len() as u32;
        }
        for (index, joint) in joints {
            let place = places[&sets.root(joint.body.index() as u32)];
            let ends =
                [Some(joint.body), joint.other].map(|end| end.map_or(0, |body| ends[body.index()]));
            let links = &mut groups[place].1;
            self.entries[index as usize].place = Some([place as u32, links.len() as u32]);
            links.push(Link { joint, index, ends, rows: 0..0, is_high: true, is_out: false });
        }
        let assemble = |(members, links): (Vec<_>, _)| Assembly::new(members.into_iter(), links);
        self.assemblies = groups.into_iter().map(assemble).collect();
        self.gauges.clear();
        self.gauges.resize(self.entries.len(), Gauge::default());
        for (assembly, Assembly { links, bonds, .. }) in (0..).zip(&mut self.assemblies) {
            for link in links {
                let Entry { generation, memory: JointMemory { forces, .. }, .. } =
                    self.entries[link.index as usize];
                if link.rows.len() == 1 {
                    self.gauges[link.index as usize] =
                        Gauge { generation, assembly, row: link.rows.start as u32 };
                }
                for (bond, force) in bonds[link.rows.clone()].iter_mut().zip(forces) {
                    bond.force = force;
                    bond.passed = force * self.step;
                }
            }
        }
        self.is_stale = false;
        self.rehashed.clear();
    }

    /// Moves each joint's memory out of its assembly.
    fn take_memories(&mut self) {
        let remembered = self.remembered.take();
        for index in 0..self.entries.len() {
            let entry = &self.entries[index];
            let memory = match (&remembered, entry.joint) {
                (_, None) => JointMemory::default(),
                (None, _) => self.memory_of(entry),
                (Some(all), Some(joint)) => all
                    .binary_search_by_key(&joint.id.serial, |(id, _)| id.serial)
                    .map_or(JointMemory::default(), |found| all[found].1),
            };
            self.any_contradictory |= memory.is_contradictory;
            self.entries[index].memory = memory;
            self.entries[index].place = None;
        }
    }
}
