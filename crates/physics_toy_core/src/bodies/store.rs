//! The balls that are awake, in slots whose order changes no result, and the handles of all.

use super::{
    body::{Body, Details},
    frame::Frame,
};
use crate::common::Level;
use std::{
    collections::BTreeSet,
    ops::{Index, IndexMut},
};

/// A pass over fewer balls than this does not repay a thread.
pub(crate) const BODIES_A_THREAD: usize = 1500;

/// The level of a slot that has no ball.
pub(crate) const VACANT: Level = Level::MAX;

/// Finds a ball or a block in the [`World`](crate::World) that gave it out, or in a clone of that. The default
/// finds none, and nor does one whose ball has been removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BallHandle {
    index: u32,
    generation: u32,
}

impl BallHandle {
    /// A small number that no other ball of the world has at the same time.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Nowhere,
    Awake(u32),
    Asleep { island: u32, index: u32 },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    /// By slot.
    pub all: Vec<Body>,
    pub details: Vec<Details>,
    /// Whether any ball has ever been on other layers than the default.
    pub has_layers: bool,
    /// Whether any body is more than a plain ball, or there is any joint.
    pub is_mixed: bool,
    /// Whether balls are solid only so that they meet blocks.
    pub balls_pass: bool,
    /// By handle, as far as the last body that has one.
    pub frames: Vec<Frame>,
    /// The handles, in rising order, of each two bodies that are joined and do not collide.
    pub joined: BTreeSet<[u32; 2]>,
    vacant: Vec<u32>,
    /// Slots that have been left since the last step. Pairs may still name them.
    leaving: Vec<u32>,
    /// By handle, with its generation.
    pub cushioning: super::Cushioning,
    locations: Vec<(u32, Location)>,
    free_handles: Vec<u32>,
}

impl Index<u32> for Bodies {
    type Output = Body;

    #[inline(always)]
    fn index(&self, slot: u32) -> &Body {
        &self.all[slot as usize]
    }
}

impl IndexMut<u32> for Bodies {
    #[inline(always)]
    fn index_mut(&mut self, slot: u32) -> &mut Body {
        &mut self.all[slot as usize]
    }
}

impl Bodies {
    #[inline(always)]
    pub fn details(&self, slot: u32) -> &Details {
        &self.details[slot as usize]
    }

    #[inline(always)]
    pub fn serial(&self, slot: u32) -> u64 {
        self.details(slot).id.serial
    }

    /// Two slots, in the order of their balls' serials.
    #[inline(always)]
    pub fn in_order(&self, [one, another]: [u32; 2]) -> [u32; 2] {
        if self.serial(one) < self.serial(another) { [one, another] } else { [another, one] }
    }

    /// Whether two solid bodies collide.
    #[inline(always)]
    pub fn meet(&self, one: u32, another: u32) -> bool {
        let layers_meet = || self.details(one).layers.meets(self.details(another).layers);
        (!self.has_layers || layers_meet()) && !(self.is_mixed && self.pass(one, another))
    }

    #[inline(never)]
    fn pass(&self, one: u32, another: u32) -> bool {
        let [a, b] = [one, another].map(|slot| self.details(slot));
        let handles = [a.handle.min(b.handle), a.handle.max(b.handle)];
        self.balls_pass && !a.is_block && !b.is_block
            || a.is_jointed && b.is_jointed && self.joined.contains(&handles)
    }

    /// The frame of the body in this slot, if it is a block.
    #[inline(always)]
    pub fn block(&self, slot: u32) -> Option<&Frame> {
        (self.is_mixed && self.details(slot).is_block).then(|| self.frame(slot))
    }

    /// That of a body that [has one](Details::has_frame).
    #[inline(always)]
    pub fn frame(&self, slot: u32) -> &Frame {
        &self.frames[self.details(slot).handle as usize]
    }

    #[inline(always)]
    pub fn frame_mut(&mut self, slot: u32) -> &mut Frame {
        &mut self.frames[self.details[slot as usize].handle as usize]
    }

    /// Makes room for the frame of a body with this handle.
    pub fn open_frame(&mut self, handle: usize) -> &mut Frame {
        self.frames.resize_with(self.frames.len().max(handle + 1), Frame::default);
        &mut self.frames[handle]
    }

    /// Whether the body in this slot is a block, is jointed or is hooked.
    #[inline(always)]
    pub fn is_special(&self, slot: u32) -> bool {
        self.is_mixed && (self.details(slot).has_frame() | self.details(slot).is_hooked)
    }

    pub fn awake_count(&self) -> usize {
        self.all.len() - self.vacant.len() - self.leaving.len()
    }

    /// With those that sleep.
    pub fn count(&self) -> usize {
        self.locations.len() - self.free_handles.len()
    }

    /// The slots that have a ball.
    pub fn slots(&self) -> impl Iterator<Item = u32> + Clone {
        (0..).zip(&self.all).filter(|(_, body)| body.level != VACANT).map(|(slot, _)| slot)
    }

    pub fn handles(&self) -> impl Iterator<Item = BallHandle> {
        let used = (0..).zip(&self.locations).filter(|(_, entry)| entry.1 != Location::Nowhere);
        used.map(|(index, &(generation, _))| BallHandle { index, generation })
    }

    #[inline(always)]
    pub fn locate(&self, handle: BallHandle) -> Location {
        match self.locations.get(handle.index()) {
            Some(&(generation, location)) if generation == handle.generation => location,
            _ => Location::Nowhere,
        }
    }

    /// The same, by a handle's index alone.
    pub fn locate_index(&self, handle: u32) -> Location {
        self.locations[handle as usize].1
    }

    /// The slot of a body that is awake.
    #[inline(always)]
    pub fn slot_of(&self, handle: BallHandle) -> Option<u32> {
        match self.locate(handle) {
            Location::Awake(slot) => Some(slot),
            _ => None,
        }
    }

    /// It must be given a location at once.
    pub fn new_handle(&mut self) -> BallHandle {
        let index = self.free_handles.pop().unwrap_or_else(|| {
            self.locations.push((0, Location::Nowhere));
            self.locations.len() as u32 - 1
        });
        let generation = &mut self.locations[index as usize].0;
        *generation = generation.wrapping_add(1).max(1);
        BallHandle { index, generation: *generation }
    }

    pub fn relocate(&mut self, handle: u32, location: Location) {
        self.locations[handle as usize].1 = location;
        if location == Location::Nowhere {
            self.free_handles.push(handle);
        }
    }

    /// Returns its slot.
    pub fn add(&mut self, body: Body, details: Details) -> u32 {
        debug_assert_ne!(body.level, VACANT);
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.all.push(body);
            self.details.push(details);
            self.all.len() as u32 - 1
        });
        self.replace(slot, body, details);
        self.relocate(details.handle, Location::Awake(slot));
        slot
    }

    pub fn replace(&mut self, slot: u32, body: Body, details: Details) {
        self.has_layers |= details.layers != Default::default();
        self[slot] = body;
        self.details[slot as usize] = details;
    }

    /// Sends a slot's ball elsewhere. The slot keeps its details until [`Self::recycle`].
    pub fn vacate(&mut self, slot: u32, to: Location) {
        debug_assert_ne!(self[slot].level, VACANT);
        self[slot].level = VACANT;
        self[slot].solid = false;
        self.leaving.push(slot);
        self.relocate(self.details(slot).handle, to);
    }

    /// Call when no pair names a vacant slot.
    pub fn recycle(&mut self) {
        self.vacant.append(&mut self.leaving);
    }

    /// Puts the balls of these slots, which are all that have one, in this order. It leaves each
    /// one's new slot in `new_slots`.
    pub fn rearrange(&mut self, order: &mut Vec<u32>, new_slots: &mut Vec<u32>) {
        debug_assert!(self.leaving.is_empty() && order.len() == self.awake_count());
        let count = order.len();
        order.append(&mut self.vacant);
        new_slots.resize(order.len(), 0);
        (0..).zip(&*order).for_each(|(new, &old)| new_slots[old as usize] = new);
        // In place, one cycle of the permutation at a time.
        for first in 0..order.len() {
            let mut slot = first;
            loop {
                let from = std::mem::replace(&mut order[slot], slot as u32) as usize;
                if from == first || from == slot {
                    break;
                }
                self.all.swap(slot, from);
                self.details.swap(slot, from);
                slot = from;
            }
        }
        self.all.truncate(count);
        self.details.truncate(count);
        for (slot, details) in (0..).zip(&self.details) {
            self.locations[details.handle as usize].1 = Location::Awake(slot);
        }
    }
}
