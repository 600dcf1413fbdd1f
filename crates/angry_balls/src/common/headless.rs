//! Runs a scene with no window, the same way on the desktop and in a browser.

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_physics_toy::{checksum, prelude::*};
use std::time::Duration;
use xxhash_rust::xxh3::Xxh3;

/// The first update of this app only starts its clock, and each later one runs one tick.
pub fn app(task_pool_options: TaskPoolOptions, physics: PhysicsToyPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(TaskPoolPlugin { task_pool_options }), physics))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::MAX));
    app.finish();
    app.cleanup();
    app
}

/// The plugin's checksum leaves clouds out, since they may be on a GPU. Here they never are.
pub fn hash(world: &mut World) -> String {
    let mut clouds = world.query::<&CloudParticles>();
    let of_clouds = clouds.iter(world).map(hash_of_cloud).fold(0, u64::wrapping_add);
    format!("{:016x}", checksum(world) ^ of_clouds)
}

fn hash_of_cloud(cloud: &CloudParticles) -> u64 {
    let mut hasher = Xxh3::new();
    for Particle { position, velocity, age, .. } in cloud.iter().into_iter().flatten() {
        let numbers = [position.x, position.y, velocity.x, velocity.y, age];
        hasher.update(numbers.map(f32::to_le_bytes).as_flattened());
    }
    hasher.digest()
}
