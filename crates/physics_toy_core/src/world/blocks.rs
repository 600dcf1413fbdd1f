//! Adding blocks, and what only they and the balls that have joints can be given.

use super::World;
use crate::{
    bodies::{Ball, BallHandle, Location, Torque},
    common::Fault,
    geometry::BlockShape,
};
use std::sync::Arc;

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
}
