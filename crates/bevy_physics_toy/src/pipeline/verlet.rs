//! Lets a force that depends on where a ball is keep its energy.
//!
//! A force is sampled at the start of a tick, and held through it. Velocity Verlet would have used
//! the mean of that and the next sample, so half of each change is added to the velocity afterwards.
//! A force that is switched on or off has no such mean. So a change counts only as part of a smooth
//! run, and a steady force, a pulse or a step stays exact.

use crate::{
    components::{Bulk, BulkItem, Forces, Parked, Steering},
    schedule::{PhysicsSystems, PhysicsTick},
    state::KeepState,
};
use bevy::prelude::*;

/// A run goes on while each change is within this many times the larger of the last two. Those of a
/// spring grow by up to three times, just after it turns.
const MOST_GROWTH: f32 = 4.0;

/// A run begins with two changes the same way, if the second is at least this share of the first.
/// A force that dies faster than that would be made to ring.
const LEAST_GROWTH: f32 = 0.5;

/// What a ball's [`Forces`] have been, as accelerations. It has none while they are steadily zero.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[component(storage = "SparseSet")]
pub(crate) struct ForceHistory {
    pub last: Vec2,
    /// The last change, and the one before.
    pub changes: [Vec2; 2],
    /// Whether the last was part of a smooth run.
    pub is_smooth: bool,
}

pub(crate) fn plugin(app: &mut App) {
    let systems = (correct, begin_histories).chain_ignore_deferred();
    app.keep_component::<ForceHistory>().add_systems(
        PhysicsTick,
        systems.after(PhysicsSystems::Forces).before(PhysicsSystems::Contacts),
    );
}

impl ForceHistory {
    /// Takes in a sample, and returns the sum of the changes that now count.
    fn follow(&mut self, sample: Vec2) -> Vec2 {
        let change = sample - self.last;
        let [last, earlier] = self.changes;
        let counted = if self.is_smooth {
            let zigzags = change.dot(last) < 0.0 && last.dot(earlier) < 0.0;
            let most = MOST_GROWTH * last.length().max(earlier.length());
            (!zigzags && most > 0.0 && change.length() <= most).then_some(change)
        } else {
            let begins = change.dot(last) > 0.0 && change.length() >= LEAST_GROWTH * last.length();
            begins.then_some(change + last)
        };
        *self = Self { last: sample, changes: [change, last], is_smooth: counted.is_some() };
        counted.unwrap_or_default()
    }
}

fn sample(forces: &Forces, bulk: &BulkItem) -> Vec2 {
    // The step names a bad value.
    Some(forces.to_core(bulk.mass()).acceleration.as_vec2())
        .filter(|sample| sample.is_finite())
        .unwrap_or_default()
}

fn correct(
    mut commands: Commands,
    mut balls: Query<(Entity, &mut ForceHistory, Steering, &Forces, Bulk), Without<Parked>>,
    time: Res<Time>,
) {
    for (entity, mut history, mut steering, forces, bulk) in &mut balls {
        let change = history.follow(sample(forces, &bulk));
        if change != Vec2::ZERO && change.is_finite() {
            steering.set_velocity(
                steering.velocity() + change.as_dvec2() * (0.5 * time.delta_secs_f64()),
            );
        }
        if *history == ForceHistory::default() {
            commands.entity(entity).try_remove::<ForceHistory>();
        }
    }
}

fn begin_histories(
    mut commands: Commands,
    balls: Query<(Entity, Ref<Forces>, Bulk), Without<Parked>>,
    known: Query<(), With<ForceHistory>>,
) {
    balls.iter().for_each(|(entity, forces, bulk)| {
        if forces.is_changed()
            && (forces.acceleration, forces.force) != default()
            && !known.contains(entity)
        {
            let mut history = ForceHistory::default();
            history.follow(sample(&forces, &bulk));
            commands.entity(entity).try_insert(history);
        }
    });
}
