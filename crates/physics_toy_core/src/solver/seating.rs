//! Gives each contact a lane in a batch, where no other lane has either of its balls.
//!
//! A contact's colour is the next after that of every earlier contact of its balls. So solving
//! colour by colour gives the same bits as solving the contacts one by one, in order.

use super::batch::{Batch, Contact};
use crate::{
    common::LANES,
    contacts::{NO_SEAT, Pair},
};
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(super) struct Seating {
    pub batches: Vec<Batch>,
    /// The balls that it may have. Its batches count motions from the first.
    balls: Range<u32>,
    /// By ball: the first colour that it is free for.
    free_from: Vec<u32>,
    /// By colour: how many have booked it, and then its next seat.
    colours: Vec<u32>,
    /// The balls of each contact in the last batch, if that was added for latecomers.
    latecomers: Vec<[u32; 2]>,
}

impl Seating {
    /// Starts a tick afresh.
    pub fn clear(&mut self, balls: Range<usize>) {
        self.batches.clear();
        self.free_from.clear();
        self.colours.clear();
        self.latecomers.clear();
        self.balls = balls.start as u32..balls.end as u32;
    }

    /// Leaves the pair's colour in its `seat`, until [`Self::confirm`].
    #[inline(always)]
    pub fn book(&mut self, pair: &mut Pair) {
        if self.free_from.is_empty() {
            self.free_from.resize(self.balls.len(), 0);
        }
        let [a, b] = pair.balls().map(|ball| (ball - self.balls.start) as usize);
        let colour = self.free_from[a].max(self.free_from[b]);
        (self.free_from[a], self.free_from[b], pair.seat) = (colour + 1, colour + 1, colour);
        match self.colours.get_mut(colour as usize) {
            Some(count) => *count += 1,
            None => self.colours.push(1),
        }
    }

    /// Makes the batches, once all have booked.
    pub fn lay_out(&mut self) {
        let mut seats = 0;
        for colour in &mut self.colours {
            seats += std::mem::replace(colour, seats).next_multiple_of(LANES as u32);
        }
        self.batches.resize(seats as usize / LANES, Batch::default());
    }

    /// Then turns a booking into a seat.
    #[inline(always)]
    pub fn confirm(&mut self, pair: &mut Pair) {
        let next = &mut self.colours[pair.seat as usize];
        (pair.seat, *next) = (*next, *next + 1);
        self.take_seat(pair);
    }

    /// Puts a contact in the pair's seat. One that has not booked is seated after all others.
    #[inline(always)]
    pub fn seat(&mut self, pair: &mut Pair, contact: &Contact) {
        if pair.seat == NO_SEAT {
            self.seat_latecomer(pair);
        }
        let (batch, lane) = self.place(pair);
        batch.set(lane, contact);
    }

    /// Leaves the pair its seat, with nothing in it.
    pub fn vacate(&mut self, pair: &mut Pair) {
        self.seat(pair, &Contact::default());
        if pair.is_wall {
            self.join_wall(pair, self.balls.end);
        }
    }

    /// Joins a seated ball to the motion of a wall.
    pub fn join_wall(&mut self, pair: &Pair, motion: u32) {
        let (batch, lane) = self.place(pair);
        batch.set_second_end(lane, motion);
    }

    /// The push and rub of a seated pair.
    #[inline(always)]
    pub fn impulses(&self, pair: &Pair) -> (f64, f64) {
        self.batches[pair.seat as usize / LANES].impulses(pair.seat as usize % LANES)
    }

    #[inline(never)]
    fn seat_latecomer(&mut self, pair: &mut Pair) {
        let clashes = self.latecomers.as_flattened().iter().any(|it| pair.balls().contains(it));
        if clashes || self.latecomers.len().is_multiple_of(LANES) {
            self.latecomers.clear();
            self.batches.push(Batch::default());
        }
        pair.seat = ((self.batches.len() - 1) * LANES + self.latecomers.len()) as u32;
        self.latecomers.push(pair.balls());
        self.take_seat(pair);
    }

    #[inline(always)]
    fn take_seat(&mut self, pair: &Pair) {
        // The motion of still walls follows the last ball's.
        let other = if pair.is_wall { self.balls.end } else { pair.other };
        let ends = [pair.ball, other].map(|end| end - self.balls.start);
        let (batch, lane) = self.place(pair);
        batch.set_ends(lane, ends);
    }

    #[inline(always)]
    fn place(&mut self, pair: &Pair) -> (&mut Batch, usize) {
        (&mut self.batches[pair.seat as usize / LANES], pair.seat as usize % LANES)
    }
}
