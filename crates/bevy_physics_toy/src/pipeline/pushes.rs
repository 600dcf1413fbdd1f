//! Makes a force that the game adds once in each update act once in each tick, however many ticks
//! that update has.

use crate::components::Forces;
use bevy::{ecs::entity::EntityHashMap, prelude::*};

/// What the last tick's own systems and observers added after its step. It belongs to the next tick
/// alone, whenever that comes.
#[derive(Resource, Default)]
pub(crate) struct Leftovers(EntityHashMap<Forces>);

impl Forces {
    /// Adds a multiple of all that lasts for a tick, which an impulse does not.
    fn add_steady(&mut self, other: &Self, factor: f32) {
        self.acceleration += other.acceleration * factor;
        self.force += other.force * factor;
        self.linear_drag += other.linear_drag * factor;
        self.quadratic_drag += other.quadratic_drag * factor;
        self.torque += other.torque * factor;
    }
}

fn pushed(balls: Query<(Entity, &Forces)>) -> Vec<(Entity, Forces)> {
    let pushed = balls.iter().filter(|(_, forces)| **forces != Forces::default());
    pushed.map(|(ball, &forces)| (ball, forces)).collect()
}

/// What the game has added since the last tick.
pub(crate) fn of_game(world: &mut World) -> Vec<(Entity, Forces)> {
    let mut pushes = world.run_system_cached(pushed).unwrap_or_default();
    let leftovers = world.get_resource_or_init::<Leftovers>();
    for (ball, forces) in &mut pushes {
        if let Some(leftover) = leftovers.0.get(ball) {
            forces.add_steady(leftover, -1.0);
        }
    }
    pushes
}

/// Adds those again, for another tick of the same update.
pub(crate) fn repeat(world: &mut World, pushes: &[(Entity, Forces)]) {
    for (ball, push) in pushes {
        if let Some(mut forces) = world.get_mut::<Forces>(*ball) {
            forces.add_steady(push, 1.0);
        }
    }
}

/// Call after an update's last tick. If each update has one, no search is needed.
pub(crate) fn note_leftovers(world: &mut World, is_steady: bool) {
    let found = if is_steady { None } else { world.run_system_cached(pushed).ok() };
    world.get_resource_or_init::<Leftovers>().0 = found.into_iter().flatten().collect();
}

/// For an update with no tick. A game that pushes all through a pause must not build up one great shove.
pub(crate) fn drop_those_of_game(world: &mut World) {
    world.init_resource::<Leftovers>();
    let _ = world.run_system_cached(drop_all_but_leftovers);
}

fn drop_all_but_leftovers(mut balls: Query<(Entity, &mut Forces)>, leftovers: Res<Leftovers>) {
    for (ball, mut forces) in &mut balls {
        let kept = leftovers.0.get(&ball).copied().unwrap_or_default();
        forces.set_if_neq(Forces {
            impulse: forces.impulse,
            angular_impulse: forces.angular_impulse,
            ..kept
        });
    }
}
