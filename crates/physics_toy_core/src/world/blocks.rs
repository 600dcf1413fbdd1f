//! Adding blocks, and turning them through a tick, together with the balls that have joints.

use super::World;
use crate::{
    bodies::{Ball, BallHandle, Location, Torque},
    broad_phase::BroadPhase,
    common::{Fault, LEVELS, Substep},
    contacts::{Hook, STIRRING_TRAVEL},
    geometry::BlockShape,
};
use glam::DVec2;
use std::sync::Arc;

/// The slots of the bodies that have a frame in this tick, by level.
#[derive(Clone, Debug, Default)]
pub(super) struct Framed([Vec<u32>; LEVELS]);

impl World {
    /// Adds a block, which `body` describes as [`Ball::of_block`] does. All that takes a ball's handle
    /// takes a block's too.
    pub fn add_block(&mut self, body: Ball, shape: Arc<BlockShape>) -> Result<BallHandle, Fault> {
        let handle = self.add_ball(body)?;
        self.set_shape(handle, Some(shape)).map(|()| handle)
    }

    /// Makes a body a block of this shape, or with none, a ball. Its radius and its inertia are left as
    /// they are, and should be those of [`Ball::of_block`].
    pub fn set_shape(
        &mut self,
        handle: BallHandle,
        shape: Option<Arc<BlockShape>>,
    ) -> Result<(), Fault> {
        let was_block = self.find(handle).ok_or(Fault::Gone)?.1.is_block;
        if self.shape(handle) == shape.as_ref() {
            return Ok(());
        }
        if let Location::Awake(slot) = self.bodies.locate(handle) {
            self.broad_phase.forget(slot, true);
            self.forget_pairs_of(slot);
        }
        self.counts.blocks += usize::from(shape.is_some());
        self.counts.blocks -= usize::from(was_block);
        let surroundings = self.surroundings;
        let (body, details) = self.edit(handle)?;
        details.is_block = shape.is_some();
        body.surround(details, &surroundings);
        let angle = details.angle;
        let frame = self.bodies.open_frame(handle.index());
        frame.shape = shape;
        frame.reach = 0.0;
        frame.set_angle(angle);
        Ok(())
    }

    /// A block's shape.
    pub fn shape(&self, handle: BallHandle) -> Option<&Arc<BlockShape>> {
        self.bodies.frames.get(handle.index()).filter(|_| self.contains(handle))?.shape.as_ref()
    }

    /// Radians that a body has turned, anticlockwise.
    #[inline(always)]
    pub fn angle(&self, handle: BallHandle) -> Option<f64> {
        self.find(handle).map(|(_, details)| details.angle)
    }

    /// Turns a body to an angle at once.
    pub fn set_angle(&mut self, handle: BallHandle, angle: f64) -> Result<(), Fault> {
        Fault::NotFinite("angle").unless(angle.is_finite())?;
        if self.angle(handle) != Some(angle) {
            self.edit(handle)?.1.angle = angle;
            self.bodies
                .frames
                .get_mut(handle.index())
                .into_iter()
                .for_each(|frame| frame.set_angle(angle));
        }
        Ok(())
    }

    /// Sets what turns a block, or a ball while it has a joint, until it is changed.
    pub fn set_torque(&mut self, handle: BallHandle, torque: Torque) -> Result<(), Fault> {
        torque.check()?;
        let old = self.bodies.frames.get(handle.index()).map(|frame| frame.torque);
        if old.unwrap_or_default() != torque {
            self.edit(handle)?;
            self.bodies.open_frame(handle.index()).torque = torque;
        }
        Ok(())
    }

    /// Call once each body has its level. `is_first` says whether the tick begins a step.
    pub(super) fn file_framed(&mut self, is_first: bool) {
        let Self { bodies, framed, .. } = self;
        for slot in 0..bodies.all.len() as u32 {
            if let Some(list) = framed.0.get_mut(usize::from(bodies[slot].level))
                && bodies.details(slot).has_frame()
            {
                list.push(slot);
                let frame = bodies.frame_mut(slot);
                if is_first {
                    frame.start_angle = frame.angle;
                }
            }
        }
        self.joints.file_by_level(&self.bodies);
    }

    /// Gives each frame of a level a substep of its torque.
    pub(super) fn apply_torques(&mut self, substep: &Substep) {
        if !std::mem::take(&mut self.counts.may_have_torques[usize::from(substep.level)]) {
            return;
        }
        for &slot in &self.framed.0[usize::from(substep.level)] {
            let torque = self.bodies.frame(slot).torque;
            if torque != Torque::default() {
                let body = &mut self.bodies[slot];
                let spin = body.turning();
                let change = torque.spin_after(spin, substep.length) - spin;
                body.motion.rim_speed += change * f64::from(body.mass_share) * body.radius;
                self.counts.may_have_torques[usize::from(substep.level)] = true;
            }
        }
    }

    /// Once the bodies of a level are launched, sets their frames turning, and has their boxes cover that.
    pub(super) fn launch_framed(&mut self, substep: &Substep, hook: Hook) {
        let level = usize::from(substep.level);
        let mut uncovered = std::mem::take(&mut self.substepping.ready);
        uncovered.clear();
        let mut any_stirred = false;
        for &slot in &self.framed.0[level] {
            let body = &self.bodies.all[slot as usize];
            let details = &self.bodies.details[slot as usize];
            let frame = &mut self.bodies.frames[details.handle as usize];
            if !details.is_jointed {
                // In flight it turns at the mean of its spins, as it moves at that of its velocities.
                let gained = if body.is_supported() { 0.0 } else { frame.torque.acceleration };
                frame.set_rate(substep.start, body.turning() - 0.5 * gained * substep.length);
            }
            if details.is_block {
                let speed = body.chord.abs().element_sum() + frame.rate.abs() * frame.reach;
                frame.travel += speed * substep.length;
                frame.is_stirred |= frame.travel > STIRRING_TRAVEL * body.radius
                    || details.is_jointed
                    || body.free_acceleration() != DVec2::ZERO;
                any_stirred |= frame.is_stirred;
                if !frame.is_stirred {
                    continue;
                }
            }
            let path = BroadPhase::path(body, details.is_block.then_some(frame), substep);
            if !self.broad_phase.boxes[slot as usize].contains(&path) {
                uncovered.push(slot);
            }
        }
        if any_stirred {
            self.solver.manifolds.stir(substep.level);
        }
        let mut drift = self.drift(hook);
        uncovered.iter().for_each(|&slot| drift.cover(slot));
        self.substepping.ready = uncovered;
    }

    /// Leaves each frame where the tick has turned it.
    pub(super) fn end_framed(&mut self, tick: f64) {
        let Self { bodies, framed, impacts, .. } = self;
        let late = impacts.latecomers.iter().filter(|&&slot| bodies.details(slot).has_frame());
        framed.0[0].extend(late);
        for slot in framed.0.iter_mut().flat_map(|list| list.drain(..)) {
            let frame = bodies.frame_mut(slot);
            let angle = frame.angle_at(tick);
            frame.set_angle(angle);
            bodies.details[slot as usize].angle = angle;
        }
    }
}
