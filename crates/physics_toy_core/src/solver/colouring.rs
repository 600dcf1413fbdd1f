//! Gives each contact a lane in a batch, where no other lane has either of its balls.
//!
//! A contact's colour is the next after that of every earlier contact of its balls. So solving
//! colour by colour gives the same bits as solving the contacts one by one, in order.

use super::batch::{Batch, Contact};
use crate::{
    common::LANES,
    contacts::{NO_SLOT, Pair},
};
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(super) struct Colouring {
    pub batches: Vec<Batch>,
    /// The balls that it may have. Its batches count motions from the first.
    balls: Range<u32>,
    /// By ball: the first colour that it is free for.
    free_from: Vec<u32>,
    /// By colour: how many pairs have it, and after [`Self::lay_out`] its next free slot.
    colours: Vec<u32>,
    /// The balls of each contact in the last batch, if that was added for pairs with no colour.
    overflow: Vec<[u32; 2]>,
}

impl Colouring {
    /// Starts a tick afresh.
    pub fn clear(&mut self, balls: Range<usize>) {
        self.batches.clear();
        self.free_from.clear();
        self.colours.clear();
        self.overflow.clear();
        self.balls = balls.start as u32..balls.end as u32;
    }

    /// Leaves the pair's colour in its `slot`, until [`Self::assign_slot`].
    #[inline(always)]
    pub fn assign_colour(&mut self, pair: &mut Pair) {
        if self.free_from.is_empty() {
            self.free_from.resize(self.balls.len(), 0);
        }
        let [a, b] = pair.balls().map(|ball| (ball - self.balls.start) as usize);
        let colour = self.free_from[a].max(self.free_from[b]);
        self.free_from[a] = colour + 1;
        self.free_from[b] = colour + 1;
        pair.slot = colour;
        match self.colours.get_mut(colour as usize) {
            Some(count) => *count += 1,
            None => self.colours.push(1),
        }
    }

    /// Makes the batches, once every pair has its colour.
    pub fn lay_out(&mut self) {
        let mut slots = 0;
        for colour in &mut self.colours {
            slots += std::mem::replace(colour, slots).next_multiple_of(LANES as u32);
        }
        self.batches.resize(slots as usize / LANES, Batch::default());
    }

    /// Replaces the colour in the pair's `slot` with the next free slot of that colour.
    #[inline(always)]
    pub fn assign_slot(&mut self, pair: &mut Pair) {
        let next = &mut self.colours[pair.slot as usize];
        pair.slot = *next;
        *next += 1;
        self.set_ends(pair);
    }

    /// Puts a contact in the pair's slot. A pair with no colour gets a slot after all others.
    #[inline(always)]
    pub fn set_contact(&mut self, pair: &mut Pair, contact: &Contact) {
        if pair.slot == NO_SLOT {
            self.add_to_overflow(pair);
        }
        let (batch, lane) = self.place(pair);
        batch.set(lane, contact);
    }

    /// Leaves the pair its slot, with nothing in it.
    pub fn remove_contact(&mut self, pair: &mut Pair) {
        self.set_contact(pair, &Contact::default());
        if pair.is_wall {
            self.join_wall(pair, self.balls.end);
        }
    }

    /// Joins a pair's ball to the motion of a wall.
    pub fn join_wall(&mut self, pair: &Pair, motion: u32) {
        let (batch, lane) = self.place(pair);
        batch.set_second_end(lane, motion);
    }

    /// The normal and friction impulses of a pair that has a slot.
    #[inline(always)]
    pub fn impulses(&self, pair: &Pair) -> (f64, f64) {
        self.batches[pair.slot as usize / LANES].impulses(pair.slot as usize % LANES)
    }

    #[inline(never)]
    fn add_to_overflow(&mut self, pair: &mut Pair) {
        let clashes = self.overflow.as_flattened().iter().any(|ball| pair.balls().contains(ball));
        if clashes || self.overflow.len().is_multiple_of(LANES) {
            self.overflow.clear();
            self.batches.push(Batch::default());
        }
        pair.slot = ((self.batches.len() - 1) * LANES + self.overflow.len()) as u32;
        self.overflow.push(pair.balls());
        self.set_ends(pair);
    }

    #[inline(always)]
    fn set_ends(&mut self, pair: &Pair) {
        // The motion of still walls follows the last ball's.
        let other = if pair.is_wall { self.balls.end } else { pair.other };
        let ends = [pair.ball, other].map(|end| end - self.balls.start);
        let (batch, lane) = self.place(pair);
        batch.set_ends(lane, ends);
    }

    #[inline(always)]
    fn place(&mut self, pair: &Pair) -> (&mut Batch, usize) {
        (&mut self.batches[pair.slot as usize / LANES], pair.slot as usize % LANES)
    }
}
