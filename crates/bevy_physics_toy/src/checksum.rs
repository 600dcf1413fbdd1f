//! One number for the whole simulated state.

use crate::{Ball, Behaviours, BodyState, Mass, PhysicsRng, serial::Serial, step::Simulation};
use bevy::prelude::*;
use rand::Rng;

/// Hashes every bit that changes as the simulation runs: balls, contact forces, the random
/// generator, and the timers of the built-in behaviours.
///
/// Two runs with the same input agree, whatever their entity ids or frame rates.
pub fn checksum(world: &World) -> u64 {
    let mut sum = Checksum::default();
    if let Some(mut query) = world.try_query::<(Entity, &Serial, &Ball, &BodyState)>() {
        let mut balls: Vec<_> = query.iter(world).collect();
        balls.sort_by_key(|(_, serial, ..)| serial.order());
        for (entity, _, ball, state) in balls {
            let (position, velocity) = (state.position, state.velocity);
            sum.add_floats([position.x, position.y, velocity.x, velocity.y, state.spin]);
            sum.add_floats([ball.radius.into(), ball.mass(world.get::<Mass>(entity))]);
        }
    }
    if let Some(simulation) = world.get_resource::<Simulation>() {
        sum.add(simulation.report().substeps.into());
        for touch in simulation.touches() {
            sum.add_floats([touch.push, touch.rub]);
        }
    }
    if let Some(mut rng) = world.get_resource::<PhysicsRng>().cloned() {
        sum.add(rng.next_u64());
    }
    for behaviour in world.get_resource::<Behaviours>().into_iter().flat_map(Behaviours::iter) {
        for hash_state in &behaviour.state_hashers {
            sum.add(hash_state(world));
        }
    }
    sum.0
}

/// Hashes the changing values of every `C`, in a way that the order of entities cannot affect.
pub(crate) fn of_components<C: Component, const N: usize>(
    world: &World,
    values: fn(&C) -> [f64; N],
) -> u64 {
    let Some(mut query) = world.try_query::<&C>() else { return 0 };
    let hashes = query.iter(world).map(|component| {
        let mut sum = Checksum::default();
        sum.add_floats(values(component));
        sum.0
    });
    hashes.fold(0, u64::wrapping_add)
}

/// Unlike the standard hashers, this is the same on every platform and Rust version.
#[derive(Default)]
struct Checksum(u64);

impl Checksum {
    fn add(&mut self, word: u64) {
        const ODD_NOISE: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(ODD_NOISE);
        self.0 = mixed ^ (mixed >> 29);
    }

    fn add_floats(&mut self, values: impl IntoIterator<Item = f64>) {
        values.into_iter().for_each(|value| self.add(value.to_bits()));
    }
}
