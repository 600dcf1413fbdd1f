//! Energy and momentum.

use crate::{
    behaviours::{Cloth, GRAVITY, Gravity, GravityScale, JOINTS},
    components::{BodyState, Broken, Bulk, Hop, Joint, JointKind, Parked, Roll, fitting::Stance},
    registry::Behaviours,
};
use bevy::{math::DVec2, prelude::*};

/// The energy and momentum of some balls and blocks, with any velocity or spin that the game has set since
/// the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// Of travel and spin together.
    pub kinetic_energy: f64,
    /// In [`Gravity`], from zero at the origin, and in springs.
    pub potential_energy: f64,
    /// Mass times velocity.
    pub momentum: DVec2,
    /// About the origin, anticlockwise, spin included.
    pub angular_momentum: f64,
}

impl Totals {
    /// Of every ball, block and spring whose values are finite, unless it is [`Parked`].
    pub fn of_all(world: &World) -> Self {
        fn all<C: Component>(world: &World) -> Vec<Entity> {
            let query = world.try_query_filtered::<Entity, With<C>>();
            query.map(|mut query| query.iter(world).collect()).unwrap_or_default()
        }
        Self::of(world, all::<BodyState>(world).into_iter().chain(all::<Joint>(world)))
    }

    /// Of those of these entities that are balls, blocks or springs with finite values.
    pub fn of(world: &World, balls: impl IntoIterator<Item = Entity>) -> Self {
        let falling =
            world.get_resource::<Behaviours>().is_some_and(|list| list.is_enabled(GRAVITY));
        let gravity = world.get_resource::<Gravity>().filter(|_| falling);
        let gravity = gravity.map_or(DVec2::ZERO, |gravity| gravity.as_dvec2());
        let downward = world.get_resource::<Cloth>().map_or(0.0, |cloth| cloth.gravity.into());
        let are_joined =
            world.get_resource::<Behaviours>().is_some_and(|list| list.is_enabled(JOINTS));
        let entities = balls.into_iter().filter_map(|entity| world.get_entity(entity).ok());
        let each = entities.filter(|entity| !entity.contains::<Parked>()).filter_map(|entity| {
            Self::of_one(entity, gravity, downward)
                .or_else(|| Self::of_spring(world, entity).filter(|_| are_joined))
        });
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

    fn of_spring(world: &World, entity: EntityRef) -> Option<Self> {
        let Joint { kind, a, b, .. } =
            entity.get::<Joint>().filter(|_| !entity.contains::<Broken>())?;
        let JointKind::Spring { length, stiffness, .. } = *kind else { return None };
        let span =
            a.point(&Stance::of(world, a.body)?).distance(b.point(&Stance::of(world, b.body)?));
        let stretch = span - f64::from(length?);
        Some(Self { potential_energy: 0.5 * f64::from(stiffness) * stretch * stretch, ..default() })
    }

    /// `downward` is what pulls a ball onto the cloth.
    fn of_one(entity: EntityRef, gravity: DVec2, downward: f64) -> Option<Self> {
        let bulk = entity.get_components::<Bulk>().ok()?;
        let mut state = entity.get::<BodyState>()?.clone();
        state.adopt_motion(entity.get()?, entity.get()?);
        let mass = bulk.mass();
        let scale = entity.get::<GravityScale>().map_or(1.0, |scale| scale.0.into());
        let inertia = bulk.inertia();
        let own_turning = inertia * state.spin;
        let rolling = inertia * entity.get::<Roll>().map_or(0.0, |roll| roll.length_squared());
        let Hop { height, climb } = entity.get().copied().unwrap_or_default();
        let momentum = mass * state.velocity;
        Some(Self {
            kinetic_energy: 0.5
                * (momentum.dot(state.velocity)
                    + own_turning * state.spin
                    + rolling
                    + mass * climb * climb),
            potential_energy: mass * downward * height - mass * scale * gravity.dot(state.position),
            momentum,
            angular_momentum: state.position.perp_dot(momentum) + own_turning,
        })
    }
}
