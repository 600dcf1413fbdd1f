//! A step in a random direction at every tick.

use crate::{
    common::{ranges, serial::Serial},
    components::{Parked, Steering},
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::{KeepState, PhysicsRng},
};
use bevy::prelude::*;

/// Sends each ball that has a [`RandomWalk`] in a new direction at every tick.
pub const RANDOM_WALK: BehaviourId = BehaviourId::new("random-walk");

/// A ball whose mean squared distance from its start is 4·D·t, at any tick rate.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct RandomWalk {
    /// D, in square lengths a second.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub diffusion: f32,
}

impl Default for RandomWalk {
    fn default() -> Self {
        Self { diffusion: 0.1 }
    }
}

pub(super) fn plugin(app: &mut App) {
    let summary = "Takes a step in a random direction at every tick.";
    let behaviour = Behaviour::new(RANDOM_WALK, PhysicsSystems::Launch, summary)
        .only_with::<RandomWalk>()
        .with_parameter(Parameter::of_components::<RandomWalk, (), f32>(
            "diffusion",
            ranges::NOT_NEGATIVE,
            |walk| Some(&mut walk.diffusion),
        ));
    app.keep_component::<RandomWalk>().add_behaviour(behaviour, take_steps);
}

fn take_steps(
    mut walkers: Query<(&Serial, Steering, &RandomWalk), Without<Parked>>,
    mut rng: ResMut<PhysicsRng>,
    time: Res<Time>,
) {
    for (_, mut ball, walk) in walkers.iter_mut().sort::<&Serial>() {
        // Squared steps add up, so each must be 4·D·dt.
        let speed = (4.0 * f64::from(walk.diffusion) / time.delta_secs_f64()).sqrt();
        ball.set_velocity(rng.direction() * speed);
    }
}
