//! Notices when a ball has come to rest.

use super::{Bulk, Parked, Spin, Velocity};
use crate::{
    schedule::{PhysicsSystems, PhysicsTick},
    state::{KeepState, keep_looks},
};
use bevy::prelude::*;

/// A ball is still while its centre and its rim are both slower than this, in radii a second.
const STILL_SPEED: f32 = 0.05;

/// How long it must stay still to be at rest, in seconds. The top of a flight is much shorter.
const REST_SECONDS: f32 = 0.25;

/// The plugin puts this on a ball or a block that has been slower than 0.05 radii a second for a quarter of a
/// second, and takes it off in the first tick in which it is not.
///
/// Filter by it, or observe `On<Add, AtRest>` and `On<Remove, AtRest>`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(storage = "SparseSet")]
#[reflect(Component)]
#[type_path = "bevy_physics_toy::rest"]
pub struct AtRest;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[type_path = "bevy_physics_toy::rest"]
pub(crate) struct Stillness {
    /// How long it has been still, up to [`REST_SECONDS`].
    pub seconds: f32,
    /// Whether it has an [`AtRest`].
    #[reflect(ignore)]
    is_marked: bool,
}

impl Stillness {
    #[cfg(feature = "scene")]
    pub fn new(seconds: f32) -> Self {
        Self { seconds, is_marked: false }
    }

    pub fn is_at_rest(&self) -> bool {
        self.seconds >= REST_SECONDS
    }

    /// Takes in how a tick has left the ball.
    #[inline]
    pub fn watch(&mut self, velocity: Vec2, spin: f32, radius: f32, tick: f32) {
        let is_still = (velocity.length_squared() < (STILL_SPEED * radius).powi(2))
            & (spin.abs() < STILL_SPEED);
        self.seconds = if is_still { (self.seconds + tick).min(REST_SECONDS) } else { 0.0 };
    }
}

pub(crate) fn plugin(app: &mut App) {
    keep_looks::<AtRest>(app);
    app.keep_component::<Stillness>().add_systems(
        PhysicsTick,
        mark_resting.after(PhysicsSystems::Step).before(PhysicsSystems::Report),
    );
}

fn mark_resting(
    mut commands: Commands,
    mut balls: Query<(Entity, &mut Stillness, Bulk, &Velocity, &Spin), Without<Parked>>,
    time: Res<Time>,
) {
    balls.iter_mut().for_each(|(entity, mut stillness, bulk, velocity, spin)| {
        let stillness = stillness.bypass_change_detection();
        stillness.watch(velocity.0, spin.0, bulk.size() as f32, time.delta_secs());
        if stillness.is_marked != stillness.is_at_rest() {
            stillness.is_marked = stillness.is_at_rest();
            let mut ball = commands.entity(entity);
            if stillness.is_marked {
                ball.try_insert(AtRest)
            } else {
                ball.try_remove::<AtRest>()
            };
        }
    });
}
