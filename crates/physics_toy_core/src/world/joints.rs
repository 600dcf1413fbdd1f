//! Adding, reading, changing and removing a world's joints.

use super::World;
use crate::{
    bodies::Location,
    common::Fault,
    contacts::Breakage,
    joints::{Joint, JointHandle, JointLoad},
};
use std::collections::BTreeSet;

impl World {
    /// Adds a joint, unless it cannot be simulated. It gets an id after those of all the others.
    ///
    /// If its bodies are not where it wants them, the next step first moves them there. It does nothing
    /// once either has been removed.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointHandle, Fault> {
        let id = self.new_id();
        self.insert_joint(&joint.with_id(id))
    }

    /// The same for a joint that keeps its id, whose serial no other joint may have.
    pub fn insert_joint(&mut self, joint: &Joint) -> Result<JointHandle, Fault> {
        self.check_joint(joint)?;
        self.next_serial = self.next_serial.max(joint.id.serial.saturating_add(1));
        Ok(self.joints.insert(*joint))
    }

    /// Changes all about a joint but its id, and mends it if it has broken. If the new one cannot be
    /// simulated, nothing changes.
    pub fn set_joint(&mut self, handle: JointHandle, joint: &Joint) -> Result<(), Fault> {
        self.check_joint(joint)?;
        self.joints.set(handle, joint)
    }

    /// Removes a joint, and returns it.
    pub fn remove_joint(&mut self, handle: JointHandle) -> Option<Joint> {
        self.joints.remove(handle)
    }

    /// How many joints there are.
    pub fn joint_count(&self) -> usize {
        self.joints.count()
    }

    /// Those of all the joints, in no set order.
    pub fn joint_handles(&self) -> impl Iterator<Item = JointHandle> {
        self.joints.handles()
    }

    /// A joint as it was last set.
    #[inline(always)]
    pub fn joint(&self, handle: JointHandle) -> Option<&Joint> {
        self.joints.get(handle)
    }

    /// What a joint bore when it was last awake, or what broke it.
    #[inline(always)]
    pub fn joint_load(&self, handle: JointHandle) -> Option<JointLoad> {
        self.joints.load(handle)
    }

    /// Whether there is such a joint, and it has not broken.
    #[inline(always)]
    pub fn joint_is_whole(&self, handle: JointHandle) -> bool {
        self.joints.is_whole(handle)
    }

    /// Whether a joint is left out, because it cannot hold together with the older ones. It gets another
    /// try when any joint is changed or removed.
    #[inline(always)]
    pub fn is_contradictory(&self, handle: JointHandle) -> bool {
        self.joints.is_contradictory(handle)
    }

    /// Whether every joint is in use as the last step began with it: none is new, has broken, has lost a
    /// body, or is contradictory.
    pub fn joints_are_steady(&self) -> bool {
        !(self.joints.is_stale || self.joints.any_contradictory)
    }

    /// Moves the bodies until every joint is whole or is found contradictory, as a step would first do.
    pub fn close_joints(&mut self, step: f64) {
        self.take_in_joints();
        self.joints.close_open_joints(&mut self.bodies, step);
    }

    fn check_joint(&mut self, joint: &Joint) -> Result<(), Fault> {
        joint.check()?;
        self.coasting.forget();
        Fault::Gone.unless(joint.handles().all(|body| self.contains(body)))
    }

    /// Tells the bodies of any change in their joints.
    pub(super) fn take_in_joints(&mut self) {
        if self.joints.is_stale {
            return self.rebuild_joints();
        }
        while let Some((handle, change)) = self.joints.rehashed.pop() {
            if self.edit(handle).is_ok() {
                let hash = &mut self.bodies.frames[handle.index()].joints_hash;
                *hash = hash.wrapping_add(change);
            }
        }
    }

    fn rebuild_joints(&mut self) {
        let mut joints = std::mem::take(&mut self.joints);
        for (handle, _) in joints.members() {
            if let Ok((_, details)) = self.edit(handle) {
                details.is_jointed = false;
                self.bodies.frames[handle.index()].joints_hash = 0;
            }
        }
        joints.rebuild(|handle| Some(self.find(handle)?.1.id.serial));
        for (handle, member) in joints.members() {
            if let Ok((_, details)) = self.edit(handle) {
                details.is_jointed = true;
                let angle = details.angle;
                let frame = self.bodies.open_frame(handle.index());
                frame.member = member;
                frame.set_angle(angle);
            }
        }
        let mut joined = BTreeSet::new();
        for joint in joints.in_use() {
            let own = joint.hash();
            for handle in joint.handles() {
                let hash = &mut self.bodies.frames[handle.index()].joints_hash;
                *hash = hash.wrapping_add(own);
            }
            if let Some(other) = joint.other.filter(|_| !joint.collides) {
                let [one, another] = [joint.body, other].map(|body| body.index() as u32);
                joined.insert([one.min(another), one.max(another)]);
            }
        }
        let old = std::mem::take(&mut self.bodies.joined);
        for &handle in old.symmetric_difference(&joined).flatten() {
            if let Location::Awake(slot) = self.bodies.locate_index(handle) {
                self.forget_pairs_of(slot);
            }
        }
        self.bodies.joined = joined;
        self.joints = joints;
    }

    pub(super) fn report_breakages(&mut self) {
        while let Some((joint, JointLoad { force, .. })) = self.joints.broken.pop() {
            let body = self.find(joint.body).map(|(_, details)| details.id);
            self.report.broken.extend(body.map(|body| Breakage { ids: [joint.id, body], force }));
        }
        self.report.broken.sort_unstable_by_key(|breakage| breakage.ids[0].serial);
    }

    /// An assembly sleeps or wakes whole.
    pub(super) fn wake_joined(&mut self) {
        if self.sleep.count() == 0 {
            return;
        }
        loop {
            let left = self.joints.left_asleep(&self.bodies);
            if left.is_empty() {
                return;
            }
            for handle in left {
                if let Location::Asleep { island, .. } = self.bodies.locate(handle) {
                    self.sleep.wake(island, &mut self.bodies, &mut self.ledger);
                }
            }
        }
    }
}
