//! The part of a step in which spheres are off the cloth. A world with no slate runs none of it.

use super::World;
use crate::{
    bodies::{BallHandle, Body, Cushioning, Layers, Location},
    common::Fault,
    slate::{Flight, Groups, Hop, Slate},
};

/// What a sphere has while its group stands in for it.
const NO_LAYERS: Layers = Layers { member: 0, mask: 0 };

#[derive(Clone, Debug, Default)]
pub(super) struct Hopping {
    pub slate: Option<Slate>,
    /// By handle, as far as the last that has left the cloth.
    hops: Vec<Hop>,
    /// How many of those are off it.
    pub count: usize,
    groups: Groups,
    /// The handles of the spheres that groups followed in the last step, or are following in this one.
    lifted: Vec<u32>,
}

impl Hopping {
    #[inline(always)]
    pub fn hop(&self, handle: u32) -> Hop {
        self.hops.get(handle as usize).copied().unwrap_or_default()
    }

    pub fn set(&mut self, handle: u32, hop: Hop) {
        let old = self.hop(handle);
        if hop != old {
            self.count += usize::from(old == Hop::default());
            self.count -= usize::from(hop == Hop::default());
            self.hops.resize(self.hops.len().max(handle as usize + 1), Hop::default());
            self.hops[handle as usize] = hop;
        }
    }

    #[inline(always)]
    pub fn is_lifted(&self, handle: u32) -> bool {
        self.lifted.binary_search(&handle).is_ok()
    }

    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.count == 0 && self.lifted.is_empty()
    }
}

impl World {
    /// Gives spheres something to leave and to land on. With none, which is how a world starts, or with
    /// one that cannot be simulated, all are on the cloth.
    pub fn set_slate(&mut self, slate: Option<Slate>) -> Result<(), Fault> {
        let checked = slate.iter().try_for_each(Slate::check);
        self.hopping.slate = slate.filter(|_| checked.is_ok());
        if self.hopping.slate.is_none() {
            self.hopping.hops.clear();
            self.hopping.count = 0;
        }
        checked
    }

    /// As it was last set.
    pub fn slate(&self) -> Option<&Slate> {
        self.hopping.slate.as_ref()
    }

    /// Sets what the table adds to each impact of a sphere on a wall that has a [nose](crate::Wall::nose).
    /// A value that is negative or not finite counts as zero.
    pub fn set_cushioning(&mut self, Cushioning { cloth_friction, fade }: Cushioning) {
        let usable = |value: f64| if value.is_finite() { value.max(0.0) } else { 0.0 };
        self.bodies.cushioning =
            Cushioning { cloth_friction: usable(cloth_friction), fade: usable(fade) };
    }

    /// How a ball is off the cloth.
    #[inline]
    pub fn hop(&self, handle: BallHandle) -> Hop {
        if self.contains(handle) { self.hopping.hop(handle.index() as u32) } else { Hop::default() }
    }

    /// Lifts a sphere, or throws it up or down. It does nothing to another ball, or if there is no slate.
    #[inline]
    pub fn set_hop(&mut self, handle: BallHandle, hop: Hop) -> Result<(), Fault> {
        hop.check()?;
        let (_, details) = self.find(handle).ok_or(Fault::Gone)?;
        let may_hop = details.is_sphere && self.hopping.slate.is_some();
        self.hopping.set(handle.index() as u32, if may_hop { hop } else { Hop::default() });
        Ok(())
    }

    /// Before the rest of a step: follows the groups through all of it, and other spheres through half.
    #[inline]
    pub(super) fn take_off(&mut self, seconds: f64) {
        let Some(slate) = &self.hopping.slate else {
            return self.note_lifted();
        };
        let may_drop = |slot| {
            self.bodies.details(slot).is_sphere && slate.may_drop(&self.bodies[slot], seconds)
        };
        if self.hopping.count > 0 || slate.has_drops() && self.bodies.slots().any(may_drop) {
            self.follow_groups(seconds);
        }
        self.note_lifted();
        self.fly(0.5 * seconds);
    }

    #[inline(never)]
    fn follow_groups(&mut self, seconds: f64) {
        if self.sleep.count() > 0 {
            self.sleep.wake_all(&mut self.bodies, &mut self.ledger);
            self.take_woken();
        }
        self.walls.index_early(seconds);
        let mut groups = std::mem::take(&mut self.hopping.groups);
        if let Some(slate) = &self.hopping.slate {
            groups.follow(
                (slate, &self.walls),
                &self.bodies,
                |handle| self.hopping.hop(handle),
                seconds,
            );
        }
        self.hopping.groups = groups;
    }

    #[inline]
    fn note_lifted(&mut self) {
        let Hopping { groups, lifted, .. } = &mut self.hopping;
        let is_known = |handle| lifted.binary_search(&handle).is_ok();
        if lifted.len() != groups.orbs.len() || !groups.orbs.iter().all(|orb| is_known(orb.handle))
        {
            lifted.clear();
            lifted.extend(groups.orbs.iter().map(|orb| orb.handle));
            lifted.sort_unstable();
            self.coasting.forget();
        }
    }

    /// Has a step that takes the long way pass over the spheres of groups.
    pub(super) fn hide_lifted(&mut self) {
        for index in 0..self.hopping.lifted.len() {
            if let Location::Awake(slot) = self.bodies.locate_index(self.hopping.lifted[index]) {
                self.bodies.has_layers = true;
                self.bodies.details[slot as usize].layers = NO_LAYERS;
                self.forget_pairs_of(slot);
            }
        }
    }

    /// After the rest of a step.
    #[inline]
    pub(super) fn land(&mut self, seconds: f64) {
        if self.hopping.is_idle() {
            return;
        }
        self.fly(0.5 * seconds);
        while let Some(orb) = self.hopping.groups.orbs.pop() {
            let Location::Awake(slot) = self.bodies.locate_index(orb.handle) else { continue };
            let was_hidden = self.bodies.details(slot).layers != orb.layers;
            let hop = orb
                .land(&mut self.bodies.all[slot as usize], &mut self.bodies.details[slot as usize]);
            self.hopping.set(orb.handle, hop);
            if was_hidden {
                self.forget_pairs_of(slot);
            }
        }
        self.report.impacts.append(&mut self.hopping.groups.impacts);
    }

    /// Lets the spheres that are in no group rise and fall.
    #[inline]
    fn fly(&mut self, seconds: f64) {
        let handles = if self.hopping.count > 0 { self.hopping.hops.len() as u32 } else { 0 };
        for handle in 0..handles {
            let mut hop = self.hopping.hop(handle);
            if hop != Hop::default()
                && !self.hopping.is_lifted(handle)
                && let Location::Awake(slot) = self.bodies.locate_index(handle)
                && let Some(slate) = &self.hopping.slate
            {
                let Body { motion, radius, .. } = &mut self.bodies.all[slot as usize];
                let details = &mut self.bodies.details[slot as usize];
                let flight = Flight {
                    hop: &mut hop,
                    velocity: &mut motion.velocity,
                    roll: &mut details.sphere.roll,
                    radius: *radius,
                    rim_response: details.rim_response,
                };
                slate.fly(seconds, flight);
                self.hopping.set(handle, hop);
            }
        }
    }
}
