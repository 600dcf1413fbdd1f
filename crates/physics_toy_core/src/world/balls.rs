//! Adding, reading, changing and removing a world's balls.

use super::World;
use crate::{
    bodies::{Ball, BallHandle, BallState, Body, Details, Forces, Location},
    common::Fault,
};
use glam::DVec2;

fn is_coated(ball: &Ball) -> bool {
    ball.is_hooked || ball.rolling_resistance > 0.0
}

impl World {
    /// Adds a ball, unless it cannot be simulated. It gets an id after those of all the others.
    pub fn add_ball(&mut self, ball: Ball) -> Result<BallHandle, Fault> {
        let id = self.new_id();
        self.insert_ball(&ball.with_id(id))
    }

    /// The same for a ball that keeps its id, whose serial no other may have.
    pub fn insert_ball(&mut self, ball: &Ball) -> Result<BallHandle, Fault> {
        ball.check()?;
        let handle = self.bodies.new_handle();
        let details = Details::new(ball, handle.index() as u32);
        let body = Body::new(ball, &details, &self.surroundings);
        let slot = self.bodies.add(body, details);
        self.next_serial = self.next_serial.max(ball.id.serial.saturating_add(1));
        self.sensors.sensing_balls += usize::from(ball.senses);
        self.counts.coated += usize::from(is_coated(ball));
        self.broad_phase.forget(slot, body.solid);
        self.storage.disorder += usize::from(body.solid);
        self.coasting.forget();
        Ok(handle)
    }

    /// Removes a ball, and returns it. The next step reports that its contacts have ended.
    pub fn remove_ball(&mut self, handle: BallHandle) -> Option<Ball> {
        let ball = self.ball(handle)?;
        let Details { is_block, is_jointed, .. } = *self.find(handle)?.1;
        self.joints.is_stale |= is_jointed;
        self.hopping.set(handle.index() as u32, Default::default());
        self.counts.blocks -= usize::from(is_block);
        self.counts.coated -= usize::from(is_coated(&ball));
        if let Location::Asleep { island, .. } = self.bodies.locate(handle) {
            self.sleep.wake(island, &mut self.bodies, &mut self.ledger);
            self.take_woken();
        }
        if let Location::Awake(slot) = self.bodies.locate(handle) {
            self.forget_pairs_of(slot);
            self.bodies.vacate(slot, Location::Nowhere);
        }
        self.sensors.sensing_balls -= usize::from(ball.senses);
        if let Some(frame) = self.bodies.frames.get_mut(handle.index()) {
            *frame = Default::default();
        }
        Some(ball)
    }

    /// How many balls there are.
    pub fn ball_count(&self) -> usize {
        self.bodies.count()
    }

    /// Those of all the balls, in no set order.
    pub fn handles(&self) -> impl Iterator<Item = BallHandle> {
        self.bodies.handles()
    }

    /// A ball as it is now.
    pub fn ball(&self, handle: BallHandle) -> Option<Ball> {
        self.find(handle).map(|(body, ball)| ball.ball(body))
    }

    /// Just its position and motion, which is much the quicker.
    #[inline(always)]
    pub fn state(&self, handle: BallHandle) -> Option<BallState> {
        self.find(handle).map(|(body, _)| body.state())
    }

    /// The same, unless it slept right through the last step.
    #[inline(always)]
    pub fn moved(&self, handle: BallHandle) -> Option<BallState> {
        match self.bodies.locate(handle) {
            Location::Awake(slot) => Some(self.bodies[slot].state()),
            Location::Asleep { island, .. }
                if self.sleep.islands[island as usize].since != self.steps =>
            {
                None
            }
            _ => self.state(handle),
        }
    }

    /// A sphere's [`roll`](crate::Sphere::roll).
    #[inline]
    pub fn roll(&self, handle: BallHandle) -> Option<DVec2> {
        self.find(handle).and_then(|(_, ball)| ball.is_sphere.then_some(ball.sphere.roll))
    }

    /// Whether there is such a ball.
    #[inline(always)]
    pub fn contains(&self, handle: BallHandle) -> bool {
        self.bodies.locate(handle) != Location::Nowhere
    }

    /// Whether the last step left a ball asleep.
    pub fn is_asleep(&self, handle: BallHandle) -> bool {
        matches!(self.bodies.locate(handle), Location::Asleep { .. })
    }

    /// Changes all about a ball but its id. If the new one cannot be simulated, nothing changes.
    pub fn set_ball(&mut self, handle: BallHandle, ball: &Ball) -> Result<(), Fault> {
        ball.check()?;
        let old = self.ball(handle).ok_or(Fault::Gone)?;
        let ball = ball.with_id(old.id);
        if ball == old {
            return Ok(());
        }
        let pairing = |ball: &Ball| {
            (
                ball.radius,
                ball.inertia,
                ball.surface,
                ball.layers,
                ball.room,
                ball.solid,
                is_coated(ball),
            )
        };
        if let Location::Awake(slot) = self.bodies.locate(handle)
            && pairing(&ball) != pairing(&old)
        {
            self.broad_phase.forget(slot, ball.solid);
            self.forget_pairs_of(slot);
        }
        self.bodies.has_layers |= ball.layers != Default::default();
        self.sensors.sensing_balls += usize::from(ball.senses);
        self.sensors.sensing_balls -= usize::from(old.senses);
        self.counts.coated += usize::from(is_coated(&ball));
        self.counts.coated -= usize::from(is_coated(&old));
        if let Some(frame) = self.bodies.frames.get_mut(handle.index()) {
            frame.set_angle(ball.angle);
        }
        self.coasting.forget();
        let surroundings = self.surroundings;
        let (body, details) = self.edit(handle)?;
        *details = Details {
            still_seconds: details.still_seconds,
            is_block: details.is_block,
            is_jointed: details.is_jointed,
            ..Details::new(&ball, details.handle)
        };
        *body = Body { support: body.support, ..Body::new(&ball, details, &surroundings) };
        Ok(())
    }

    /// Puts a ball somewhere, with a velocity and a spin.
    #[inline]
    pub fn set_state(&mut self, handle: BallHandle, state: BallState) -> Result<(), Fault> {
        state.check()?;
        if self.state(handle) != Some(state) {
            self.edit(handle)?.0.set_state(state);
        }
        Ok(())
    }

    /// Sets a sphere's [`roll`](crate::Sphere::roll).
    #[inline]
    pub fn set_roll(&mut self, handle: BallHandle, roll: DVec2) -> Result<(), Fault> {
        Fault::NotFinite("roll").unless(roll.is_finite())?;
        if self.roll(handle) != Some(roll) {
            self.edit(handle)?.1.sphere.roll = roll;
        }
        Ok(())
    }

    /// Sets what acts on a ball beside gravity, and its [`gravity_scale`](Ball::gravity_scale).
    #[inline]
    pub fn set_forces(
        &mut self,
        handle: BallHandle,
        forces: Forces,
        gravity_scale: f64,
    ) -> Result<(), Fault> {
        forces.check()?;
        Fault::NotFinite("gravity scale").unless(gravity_scale.is_finite())?;
        let (body, ball) = self.find(handle).ok_or(Fault::Gone)?;
        let old = Forces { acceleration: ball.own_acceleration, ..body.forces };
        if old != forces || ball.gravity_scale != gravity_scale {
            self.coasting.forget();
            let surroundings = self.surroundings;
            let (body, ball) = self.edit(handle)?;
            ball.own_acceleration = forces.acceleration;
            ball.gravity_scale = gravity_scale;
            body.forces = forces;
            body.surround(ball, &surroundings);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn find(&self, handle: BallHandle) -> Option<(&Body, &Details)> {
        match self.bodies.locate(handle) {
            Location::Nowhere => None,
            Location::Awake(slot) => Some((&self.bodies[slot], self.bodies.details(slot))),
            Location::Asleep { island, index } => {
                let island = &self.sleep.islands[island as usize];
                Some((&island.bodies[index as usize], &island.details[index as usize]))
            }
        }
    }

    #[inline(always)]
    pub(super) fn edit(&mut self, handle: BallHandle) -> Result<(&mut Body, &mut Details), Fault> {
        match self.bodies.locate(handle) {
            Location::Nowhere => Err(Fault::Gone),
            Location::Awake(slot) => {
                Ok((&mut self.bodies.all[slot as usize], &mut self.bodies.details[slot as usize]))
            }
            Location::Asleep { island, index } => Ok(self.sleep.edit(island, index)),
        }
    }
}
