//! The balls in order of serial, however they are handed in.
//!
//! A ball that comes back takes its old place, so a step sorts only newcomers.

use super::{ball::Ball, body::Body};
use crate::common::{Fault, Id};

#[derive(Clone, Debug, Default)]
pub(crate) struct BodyStore {
    /// In order of serial, but for newcomers, who are at the end until [`Self::finish`].
    pub ids: Vec<Id>,
    pub bodies: Vec<Body>,
    /// Whether a sleeping ball has changed or gone.
    pub sleeper_disturbed: bool,
    /// The index of each ball, in the order that they were handed in.
    order: Vec<u32>,
    /// The same of the last round, as a guess for this one.
    last_order: Vec<u32>,
    /// Whether each of the last round's balls has been handed in again.
    is_back: Vec<bool>,
    newcomers: Vec<(Id, Body, u32)>,
    new_indices: Vec<u32>,
}

impl BodyStore {
    /// Starts a new round of adding. Balls that are not added again will be dropped.
    pub fn begin(&mut self) {
        if self.ids.len() > self.is_back.len() {
            self.finish();
        }
        std::mem::swap(&mut self.order, &mut self.last_order);
        self.order.clear();
        self.is_back.fill(false);
    }

    #[inline(always)]
    pub fn add(&mut self, ball: &Ball) -> Result<(), Fault> {
        let Some(index) = self.old_place(ball.id.serial) else {
            ball.check()?;
            self.order.push(self.ids.len() as u32);
            self.ids.push(ball.id);
            self.bodies.push(Body::new(ball));
            return Ok(());
        };
        let body = &mut self.bodies[index];
        if !(body.asleep && body.lies_as(ball)) {
            ball.check()?;
            self.sleeper_disturbed |= body.asleep;
            *body = Body::new(ball);
        }
        self.ids[index].owner = ball.id.owner;
        self.is_back[index] = true;
        self.order.push(index as u32);
        Ok(())
    }

    #[inline(always)]
    fn old_place(&self, serial: u64) -> Option<usize> {
        let known = &self.ids[..self.is_back.len()];
        let has_it = |&index: &usize| known.get(index).is_some_and(|id| id.serial == serial);
        let as_before = self.last_order.get(self.order.len()).map(|&index| index as usize);
        let next = || self.order.last().map(|&index| index as usize + 1).filter(has_it);
        as_before.filter(has_it).or_else(next).or_else(|| find(known, serial))
    }

    /// Drops the balls that did not come back, and files the newcomers.
    pub fn finish(&mut self) {
        let known = self.is_back.len();
        if self.ids.len() == known && self.is_back.iter().fold(true, |all, &is_back| all & is_back)
        {
            return;
        }
        let Self { ids, bodies, newcomers, new_indices, .. } = self;
        newcomers.extend((known..ids.len()).map(|index| (ids[index], bodies[index], index as u32)));
        newcomers.sort_unstable_by_key(|(id, ..)| id.serial);
        new_indices.resize(ids.len(), 0);

        let mut kept = 0;
        let mut first = 0;
        for run in self.is_back.chunk_by(|a, b| a == b) {
            let indices = first..first + run.len();
            first = indices.end;
            if !run[0] {
                self.sleeper_disturbed |= bodies[indices].iter().any(|body| body.asleep);
                continue;
            }
            new_indices[indices.clone()]
                .iter_mut()
                .zip(kept as u32..)
                .for_each(|(to, index)| *to = index);
            if kept != indices.start {
                ids.copy_within(indices.clone(), kept);
                bodies.copy_within(indices, kept);
            }
            kept += run.len();
        }
        let count = kept + newcomers.len();
        ids.truncate(count);
        bodies.truncate(count);

        // A merge from the back, which moves no old ball unless a newcomer is older than it.
        let mut old = known;
        while let Some((id, body, index)) = newcomers.pop() {
            while kept > 0 && ids[kept - 1].serial > id.serial {
                kept -= 1;
                old = self.is_back[..old].iter().rposition(|&is_back| is_back).unwrap_or_default();
                let place = kept + newcomers.len() + 1;
                ids[place] = ids[kept];
                bodies[place] = bodies[kept];
                new_indices[old] = place as u32;
            }
            let place = kept + newcomers.len();
            ids[place] = id;
            bodies[place] = body;
            new_indices[index as usize] = place as u32;
        }
        // The first round is all newcomers, and that much room will not be needed again.
        newcomers.shrink_to(count / 16);
        self.order.iter_mut().for_each(|index| *index = new_indices[*index as usize]);
        self.is_back.clear();
        self.is_back.resize(count, true);
    }

    /// The index of a ball, which is likely to be the one that was handed in after `added_after` others.
    #[inline(always)]
    pub fn index_of(&self, serial: u64, added_after: usize) -> Option<usize> {
        let guess = self.order.get(added_after).map(|&index| index as usize);
        guess.filter(|&index| self.ids[index].serial == serial).or_else(|| find(&self.ids, serial))
    }
}

/// The index of a serial among ids that are in order.
#[inline(never)]
pub(crate) fn find(ids: &[Id], serial: u64) -> Option<usize> {
    if ids.last()?.serial < serial {
        return None;
    }
    ids.binary_search_by_key(&serial, |id| id.serial).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec2;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn holds_just_the_last_round_in_order_whoever_comes_and_goes() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut store = BodyStore::default();
        for round in 0..500 {
            let share = rng.random_range(0.0..1.0);
            let mut serials: Vec<u64> = (0..40).filter(|_| rng.random_bool(share)).collect();
            let expected = serials.clone();
            serials.sort_by_cached_key(|&serial| serial + rng.random_range(0..=round % 50));
            store.begin();
            for &serial in &serials {
                let position = DVec2::new(serial as f64, round as f64);
                store.add(&Ball::new(Id { serial, owner: 0 }, position, 1.0)).unwrap();
            }
            store.finish();

            assert_eq!(Vec::from_iter(store.ids.iter().map(|id| id.serial)), expected);
            for (&serial, &index) in serials.iter().zip(&store.order) {
                let position = store.bodies[index as usize].position;
                assert_eq!(position, DVec2::new(serial as f64, round as f64));
            }
        }
    }
}
