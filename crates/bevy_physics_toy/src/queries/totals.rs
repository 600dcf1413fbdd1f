//! Energy and momentum.

use crate::{
    behaviours::{GRAVITY, Gravity, GravityScale},
    components::{Ball, BodyState, Mass, Parked, Roll, body::INERTIA},
    registry::Behaviours,
};
use bevy::{math::DVec2, prelude::*};

/// The energy and momentum of some balls, with any velocity or spin that the game has set since
/// the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// Of travel and spin together.
    pub kinetic_energy: f64,
    /// In [`Gravity`] alone, from zero at the origin.
    pub potential_energy: f64,
    /// Mass times velocity.
    pub momentum: DVec2,
    /// About the origin, anticlockwise, spin included.
    pub angular_momentum: f64,
}

impl Totals {
    /// Of every ball whose values are finite, unless it is [`Parked`].
    pub fn of_all(world: &World) -> Self {
        let Some(mut balls) = world.try_query_filtered::<Entity, With<Ball>>() else {
            return Self::default();
        };
        Self::of(world, balls.iter(world))
    }

    /// Of those of these entities that are balls with finite values.
    pub fn of(world: &World, balls: impl IntoIterator<Item = Entity>) -> Self {
        let falling =
            world.get_resource::<Behaviours>().is_some_and(|list| list.is_enabled(GRAVITY));
        let gravity = world.get_resource::<Gravity>().filter(|_| falling);
        let gravity = gravity.map_or(DVec2::ZERO, |gravity| gravity.as_dvec2());
        let each = balls
            .into_iter()
            .filter_map(|ball| Self::of_one(world.get_entity(ball).ok()?, gravity));
        each.filter(|one| one.energy().is_finite()).fold(Self::default(), |sum, one| Self {
            kinetic_energy: sum.kinetic_energy + one.kinetic_energy,
            potential_energy: sum.potential_energy + one.potential_energy,
            momentum: sum.momentum + one.momentum,
            angular_momentum: sum.angular_momentum + one.angular_momentum,
        })
    }

    /// Kinetic and potential together.
    pub fn energy(&self) -> f64 {
        self.kinetic_energy + self.potential_energy
    }

    fn of_one(entity: EntityRef, gravity: DVec2) -> Option<Self> {
        let ball = entity.get::<Ball>().filter(|_| !entity.contains::<Parked>())?;
        let mut state = entity.get::<BodyState>()?.clone();
        state.adopt_motion(entity.get()?, entity.get()?);
        let mass = ball.mass(entity.get::<Mass>());
        let scale = entity.get::<GravityScale>().map_or(1.0, |scale| scale.0.into());
        let inertia = INERTIA * mass * f64::from(ball.radius).powi(2);
        let own_turning = inertia * state.spin;
        let rolling = inertia * entity.get::<Roll>().map_or(0.0, |roll| roll.length_squared());
        let momentum = mass * state.velocity;
        Some(Self {
            kinetic_energy: 0.5
                * (momentum.dot(state.velocity) + own_turning * state.spin + rolling),
            potential_energy: -mass * scale * gravity.dot(state.position),
            momentum,
            angular_momentum: state.position.perp_dot(momentum) + own_turning,
        })
    }
}
