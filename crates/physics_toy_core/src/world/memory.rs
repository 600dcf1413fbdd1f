//! All that a world carries from one step to the next, beside its balls and walls.

use super::{World, awake, pairing};
use crate::{
    common::Id,
    contacts::{Contact, Ledger, RestingManifold},
    islands::Rest,
    joints::JointMemory,
    queries::sensors,
};
use glam::DVec2;

/// With this, and the same balls and walls, another [`World`] carries on to the same bits.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Memory {
    /// The pairs that touch or rest, in an order that their serials fix.
    pub contacts: Vec<Contact>,
    /// The forces of those that rest on manifolds, in the same order.
    pub manifolds: Vec<RestingManifold>,
    /// The joints that bear anything or are left out, in order of serial.
    pub joints: Vec<(Id, JointMemory)>,
    /// Each sensor and a ball that is in it.
    pub inside: Vec<[Id; 2]>,
    /// The balls that are still or asleep, in order of serial.
    pub rests: Vec<(Id, Rest)>,
}

impl World {
    /// The pairs that touched during the last step or that rest, awake or asleep, in no set order.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> + Clone {
        let bodies = &self.bodies;
        let resting = self.solver.graph.iter().map(|filed| pairing::of_constraint(&filed, bodies));
        let of_balls = self.pairs.of_balls().filter(|pair| pair.touched.before);
        let on_walls = self
            .pairs
            .on_walls()
            .filter(|(_, pair)| pair.touched.before || pair.normal_force > 0.0);
        let on_walls = on_walls.map(|(level, pair)| pairing::of_wall_pair(pair, level, bodies));
        let of_shapes = self.pairs.of_shapes.all.iter().filter(|pair| pair.touched.before);
        let asleep = self.sleep.islands.iter().flat_map(|island| &island.contacts);
        resting
            .chain(of_balls.map(|pair| pairing::of_pair(pair, bodies)))
            .chain(on_walls)
            .chain(of_shapes.map(pairing::of_shape_pair))
            .chain(self.ledger.orphans().chain(asleep).copied())
    }

    /// Each point at which a waking manifold bears a force, with its normal and that force.
    pub fn manifold_forces(&self) -> impl Iterator<Item = (DVec2, DVec2, f64)> + Clone {
        let contacts = self.pairs.of_shapes.all.iter().flat_map(|pair| &pair.contacts);
        let points = contacts.flat_map(|contact| {
            let forces = contact
                .manifold
                .points
                .into_iter()
                .zip(self.solver.manifolds.bearing(contact).normal_forces);
            forces.map(|(point, force)| (point, contact.manifold.normal, force))
        });
        points.filter(|&(.., force)| force > 0.0)
    }

    /// What the next step will start from.
    pub fn memory(&self) -> Memory {
        let mut ledger = Ledger::default();
        self.contacts().for_each(|contact| ledger.add_orphan(contact, false));
        let bearing_of = |contact: &_| self.solver.manifolds.bearing(contact);
        ledger
            .manifolds
            .extend(self.pairs.of_shapes.all.iter().flat_map(|pair| pair.resting(bearing_of)));
        ledger.manifolds.extend(&self.ledger.manifolds);
        ledger.manifolds.extend(self.sleep.islands.iter().flat_map(|island| &island.manifolds));
        ledger.sort_orphans();
        let mut rests = self.rests.clone();
        let timed =
            awake(&self.bodies).map(|(_, ball)| ball).filter(|ball| ball.still_seconds > 0.0);
        rests.extend(timed.map(|ball| (ball.id, Rest::Still(ball.still_seconds))));
        for island in &self.sleep.islands {
            let sleepers = island.details.iter().zip(&island.fingerprints);
            rests.extend(sleepers.map(|(ball, &fingerprint)| (ball.id, Rest::Asleep(fingerprint))));
        }
        rests.sort_by_key(|(id, _)| id.serial);
        Memory {
            contacts: ledger.orphans().copied().collect(),
            manifolds: ledger.manifolds,
            joints: self.joints.memory(),
            inside: self.sensors.inside.clone(),
            rests,
        }
    }

    /// Replaces its memory. The balls and walls that this names may still be added before the next
    /// step. Forces that no contact could bear are dropped.
    pub fn remember(&mut self, memory: Memory) {
        self.sleep.wake_all(&mut self.bodies, &mut self.ledger);
        self.take_woken();
        self.forget_pairs();
        self.orphan_forgotten();
        self.ledger = Ledger::default();
        let is_sound = |contact: &Contact| {
            contact.normal_force >= 0.0
                && (contact.peak.force + contact.peak.age).is_finite()
                && (contact.normal_force + contact.friction_force).is_finite()
        };
        for contact in memory.contacts.into_iter().filter(is_sound) {
            self.ledger.add_orphan(contact, false);
        }
        self.ledger.manifolds = memory.manifolds;
        self.ledger.manifolds.retain(|manifold| manifold.bearing.is_sound());
        if self.joints.count() + memory.joints.len() > 0 {
            self.joints.remember(memory.joints);
        }
        self.bodies.details.iter_mut().for_each(|ball| ball.still_seconds = 0.0);
        self.rests = memory.rests;
        self.rests.sort_by_key(|(id, _)| id.serial);
        self.rests.dedup_by_key(|(id, _)| id.serial);
        self.sensors.inside = memory.inside;
        self.sensors.inside.sort_by_key(sensors::order);
    }

    /// Gives the balls the rests that were remembered for them.
    pub(super) fn recall_rests(&mut self) {
        let rests = std::mem::take(&mut self.rests);
        if rests.is_empty() || !self.may_sleep {
            return;
        }
        let mut sleepers = Vec::new();
        for slot in Vec::from_iter(self.bodies.slots()) {
            let ball = &mut self.bodies.details[slot as usize];
            match rests
                .binary_search_by_key(&ball.id.serial, |(id, _)| id.serial)
                .map(|index| rests[index].1)
            {
                Ok(Rest::Still(seconds)) => ball.still_seconds = seconds.max(0.0),
                Ok(Rest::Asleep(fingerprint)) => sleepers.push((slot, Some(fingerprint))),
                Err(_) => {}
            }
        }
        self.stillness.is_timing = true;
        self.set_aside(&mut sleepers, 0);
    }
}
