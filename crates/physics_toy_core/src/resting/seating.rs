//! Gives each contact a lane in a batch, where no other lane has either of its balls.
//!
//! A contact's colour is the next after that of every earlier contact of its balls. So solving
//! colour by colour gives the same bits as solving the contacts one by one, in order.

use super::batch::{Batch, Contact};
use crate::{lanes::LANES, pair::Pair};

/// The seat of a pair that has none. Other seats count lanes from the first batch.
pub(crate) const NO_SEAT: u32 = u32::MAX;

/// The contacts between balls, or those on walls.
#[derive(Clone, Debug, Default)]
pub(super) struct Seating {
    pub batches: Vec<Batch>,
    /// The index of the motion that stands for all still walls.
    still: u32,
    /// By ball: the first colour that it is free for.
    free_from: Vec<u32>,
    /// By colour: how many have booked it, and then its next seat.
    colours: Vec<u32>,
    /// The balls of each contact in the last batch, if that was added for latecomers.
    latecomers: Vec<[u32; 2]>,
}

impl Seating {
    /// Starts a tick afresh.
    pub fn clear(&mut self, ball_count: usize) {
        self.batches.clear();
        self.free_from.clear();
        self.colours.clear();
        self.latecomers.clear();
        self.still = ball_count as u32;
    }

    /// Leaves the pair's colour in its `seat`, until [`Self::confirm`].
    #[inline(always)]
    pub fn book(&mut self, pair: &mut Pair) {
        if self.free_from.is_empty() {
            self.free_from.resize(self.still as usize, 0);
        }
        let [a, b] = pair.balls().map(|ball| ball as usize);
        let colour = self.free_from[a].max(self.free_from[b]);
        (self.free_from[a], self.free_from[b], pair.seat) = (colour + 1, colour + 1, colour);
        match self.colours.get_mut(colour as usize) {
            Some(count) => *count += 1,
            None => self.colours.push(1),
        }
    }

    /// Makes the batches, and turns each booking into a seat.
    pub fn confirm(&mut self, pairs: &mut [Pair]) {
        let mut seats = 0;
        for colour in &mut self.colours {
            seats += std::mem::replace(colour, seats).next_multiple_of(LANES as u32);
        }
        self.batches.resize(seats as usize / LANES, Batch::idle(self.still));
        for pair in pairs {
            if let Some(next) = self.colours.get_mut(pair.seat as usize) {
                (pair.seat, *next) = (*next, *next + 1);
            }
        }
    }

    /// Puts a contact in the pair's seat. One that has not booked is seated after all others.
    #[inline(always)]
    pub fn seat(&mut self, pair: &mut Pair, contact: &Contact) {
        if pair.seat == NO_SEAT {
            pair.seat = self.seat_latecomer(pair.balls());
        }
        self.batches[pair.seat as usize / LANES].set(pair.seat as usize % LANES, contact);
    }

    #[inline(always)]
    pub fn vacate(&mut self, pair: &mut Pair) {
        self.seat(pair, &Contact { ends: [self.still; 2], ..Contact::default() });
    }

    /// The push and rub of a seated pair.
    #[inline(always)]
    pub fn impulses(&self, pair: &Pair) -> (f64, f64) {
        self.batches[pair.seat as usize / LANES].impulses(pair.seat as usize % LANES)
    }

    #[inline(never)]
    fn seat_latecomer(&mut self, balls: [u32; 2]) -> u32 {
        let clashes = self.latecomers.as_flattened().iter().any(|ball| balls.contains(ball));
        if clashes || self.latecomers.len().is_multiple_of(LANES) {
            self.latecomers.clear();
            self.batches.push(Batch::idle(self.still));
        }
        self.latecomers.push(balls);
        ((self.batches.len() - 1) * LANES + self.latecomers.len() - 1) as u32
    }
}
