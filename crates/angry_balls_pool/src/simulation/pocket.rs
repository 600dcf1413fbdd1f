//! Pockets: a behaviour of the game's own.

use super::setup::Number;
use crate::table::HOLE_RADIUS;
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::prelude::*;

/// Stops and [parks](Parked) each ball whose centre is over a pocket's hole.
pub const POCKETS: BehaviourId = BehaviourId::new("pockets");

/// Adds [`POCKETS`]. Add it after `PhysicsToyPlugin`.
#[derive(Clone, Debug, Default)]
pub struct PoolPlugin;

/// The middles of the holes.
#[derive(Resource, Clone, Copy, Reflect)]
pub(crate) struct Holes(pub [DVec2; 6]);

impl Holes {
    /// Whether a ball drops. One that lies still does not.
    #[inline]
    pub fn swallow(&self, centre: DVec2, velocity: DVec2) -> bool {
        velocity != DVec2::ZERO
            && self.0.iter().any(|hole| hole.distance_squared(centre) < HOLE_RADIUS * HOLE_RADIUS)
    }
}

impl Plugin for PoolPlugin {
    fn build(&self, app: &mut App) {
        let behaviour =
            Behaviour::new(POCKETS, PhysicsSystems::Report, "Drops balls into the pockets.");
        app.configure_sets(PhysicsTick, POCKETS.after(CLOTH))
            .keep_resource::<Holes>()
            .keep_component::<Number>()
            .add_behaviour(behaviour.only_with::<Holes>(), pot_balls);
    }
}

fn pot_balls(
    mut commands: Commands,
    holes: Option<Res<Holes>>,
    mut balls: Query<(Entity, Steering), (Without<Parked>, Without<Lifespan>)>,
) {
    let Some(holes) = holes else { return };
    for (entity, mut ball) in &mut balls {
        if holes.swallow(ball.position(), ball.velocity()) {
            ball.set_velocity(DVec2::ZERO);
            ball.set_spin(0.0);
            commands.entity(entity).try_insert((Parked, Roll::default()));
        }
    }
}
