//! Reading and steering a ball in a forecast.

use crate::components::{BodyState, Steering, body::true_state};
use bevy::prelude::*;
use physics_toy_core::BallState;
use std::ops::{Deref, DerefMut};

/// With whatever has been set since the last tick.
pub(super) fn state_of(world: &World, ball: Entity) -> Option<BallState> {
    let (state, _) = true_state(world, ball)?;
    Some(BallState { position: state.position, velocity: state.velocity, spin: state.spin })
}

/// A ball in a [`Forecast`](super::Forecast). It takes any change when this is dropped.
pub struct BallMut<'a> {
    world: &'a mut World,
    entity: Entity,
    state: BallState,
}

impl<'a> BallMut<'a> {
    pub(super) fn new(world: &'a mut World, entity: Entity) -> Option<Self> {
        let state = state_of(world, entity)?;
        Some(Self { world, entity, state })
    }
}

impl Deref for BallMut<'_> {
    type Target = BallState;

    fn deref(&self) -> &BallState {
        &self.state
    }
}

impl DerefMut for BallMut<'_> {
    fn deref_mut(&mut self) -> &mut BallState {
        &mut self.state
    }
}

impl Drop for BallMut<'_> {
    fn drop(&mut self) {
        let mut ball = self.world.entity_mut(self.entity);
        let translation = ball.get::<Transform>().map(|transform| transform.translation.truncate());
        if let Some((mut state, shown)) = ball.get_mut::<BodyState>().zip(translation) {
            // Or a move that the `Transform` still has to tell would undo this one.
            state.shown = shown;
        }
        if let Ok(mut steering) = ball.get_components_mut::<Steering>() {
            steering.jump_to(self.state.position);
            steering.set_velocity(self.state.velocity);
            steering.set_spin(self.state.spin);
        }
    }
}
