//! Particles that fade and die.

use crate::{
    common::ranges,
    components::Parked,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Ages every [`Lifespan`], and despawns its entity at the tick nearest to its end.
pub const LIFESPAN: BehaviourId = BehaviourId::new("lifespan");

/// Makes any entity a particle: it fades, then despawns. It does not age while it is [`Parked`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Lifespan {
    #[reflect(@ranges::POSITIVE)]
    pub(crate) seconds: f32,
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub(crate) age: f64,
}

impl Default for Lifespan {
    fn default() -> Self {
        Self::new(5.0)
    }
}

impl Lifespan {
    /// A life this long. One that is not above zero ends in the first tick.
    pub const fn new(seconds: f32) -> Self {
        Self { seconds, age: 0.0 }
    }

    /// Seconds left to live.
    pub fn remaining(&self) -> f32 {
        (self.seconds - self.age as f32).max(0.0)
    }

    /// Falls evenly from 1 at birth to 0 at death. Fade your own sprites by this.
    pub fn opacity(&self) -> f32 {
        if self.seconds > 0.0 { (1.0 - self.age as f32 / self.seconds).max(0.0) } else { 0.0 }
    }
}

/// How particles age, and how many there may be.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct LifespanConfig {
    /// Seconds of age per simulated second. The default is 1.
    pub ageing_rate: f32,
    /// Rockets and emitters wait while more would make more entities with a [`Lifespan`] than this.
    /// The default is 10,000.
    pub max_particles: u32,
}

impl Default for LifespanConfig {
    fn default() -> Self {
        Self { ageing_rate: 1.0, max_particles: 10_000 }
    }
}

impl LifespanConfig {
    /// The world's, or the default if the game has removed that.
    pub(crate) fn or_default(config: Option<Res<Self>>) -> Self {
        config.as_deref().cloned().unwrap_or_default()
    }
}

pub(super) fn plugin(app: &mut App) {
    let behaviour =
        Behaviour::new(LIFESPAN, PhysicsSystems::Report, "Fades particles, then removes them.")
            .with_parameter(Parameter::of_resource(
                "ageing rate",
                0.0..=4.0,
                |config: &mut LifespanConfig| &mut config.ageing_rate,
            ))
            .with_parameter(Parameter::of_resource(
                "particle cap",
                0..=100_000,
                |config: &mut LifespanConfig| &mut config.max_particles,
            ));
    app.init_resource::<LifespanConfig>()
        .keep_resource::<LifespanConfig>()
        .keep_component::<Lifespan>()
        .add_behaviour(behaviour, age_particles);
}

fn age_particles(
    mut commands: Commands,
    mut particles: Query<(Entity, &mut Lifespan), Without<Parked>>,
    config: Option<Res<LifespanConfig>>,
    time: Res<Time>,
) {
    let ageing_rate = LifespanConfig::or_default(config).ageing_rate.max(0.0);
    let ageing = time.delta_secs_f64() * f64::from(ageing_rate);
    for (entity, mut lifespan) in &mut particles {
        lifespan.age += ageing;
        if f64::from(lifespan.remaining()) <= 0.5 * ageing {
            commands.entity(entity).try_despawn();
        }
    }
}
