//! Gives an effect's new particles their places, speeds and lives.

use super::{
    Burst, CloudParticles, Effect,
    store::{BEATS_A_SECOND, Lives},
};
use crate::state::PhysicsRng;
use bevy::prelude::*;
use rand::RngExt;

/// How far the tail of a ray spreads, as a share of the pattern's speed.
const RAY_WIDTH: f32 = 0.06;

/// In seconds. It keeps a cloud's ages within half of its clock's range.
const LONGEST_LIFE: f32 = 30_000.0;

/// A ball that is drawn as one of an effect's particles.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[type_path = "bevy_physics_toy::particles::spawning"]
pub(crate) struct ParticleOf {
    #[entities]
    pub effect: Entity,
    pub tint: [u8; 4],
}

/// Particles that start together.
pub(crate) struct Launch {
    /// In world space, like the area and the velocity.
    pub position: Vec2,
    pub area: Vec2,
    pub velocity: Vec2,
    pub pattern: Burst,
    pub pattern_speed: f32,
    /// For most, and for a pattern's core.
    pub tints: [Color; 2],
    /// Whether they leave at once, and not one after another through a tick.
    pub is_burst: bool,
    pub seed: u64,
}

/// How many seconds ago one of a tick's steady flow left its source. With none, a jet would be beads.
pub(crate) fn head_start(index: u32, count: u32, tick: f32) -> f32 {
    tick * index as f32 / count as f32
}

impl Effect {
    /// Adds as many of these particles as there is room for.
    pub(crate) fn fill(&self, cloud: &mut CloudParticles, launch: &Launch, count: u32) {
        let room = if launch.is_burst { cloud.store.room_for_burst() } else { cloud.store.room() };
        let count = count.min(room);
        if count > 0 {
            let (lives, spark) = self.brood(launch, count);
            cloud.store.add(lives, launch.is_burst, spark);
            cloud.newborn = cloud.newborn.saturating_add(count);
            cloud.flowing = if launch.is_burst { 0 } else { count };
        }
    }

    /// The particles' lifespans, and a function that gives each one's motion and tint, in order.
    pub(crate) fn brood(
        &self,
        launch: &Launch,
        count: u32,
    ) -> (Lives, impl FnMut(u32) -> ([f32; 4], [u8; 4])) {
        let mut rng = PhysicsRng::seeded(launch.seed);
        let longest = (f64::from(self.lifespan.min(LONGEST_LIFE)) * BEATS_A_SECOND).ceil() as u32;
        let spread = (f64::from(longest) * f64::from(self.lifespan_spread)) as u32;
        let lives = Lives { count, longest, spread, offset: rng.random_range(0..spread.max(1)) };
        let tints = launch.tints.map(|tint| tint.to_linear().to_u8_array_no_alpha());
        let turn = rng.direction().as_vec2();
        let per_ray = if self.rays == 0 { 1 } else { count.div_ceil(self.rays) };
        let rays = count.div_ceil(per_ray);
        let mut ray = Vec2::ZERO;
        let mut is_core = false;
        let spark = move |index: u32| {
            let mut velocity = launch.velocity;
            if self.fan != 0.0 {
                let (sin, cos) = libm::sincosf(rng.between(-self.fan, self.fan).to_radians());
                velocity = vec2(cos, sin).rotate(velocity);
            }
            if launch.pattern_speed != 0.0 && index.is_multiple_of(per_ray) {
                (ray, is_core) =
                    launch.pattern.spark((index / per_ray) as usize, rays as usize, &mut rng);
                ray = turn.rotate(ray) * launch.pattern_speed;
            }
            velocity += ray;
            let mut lag = rng.between(0.0, 1.0);
            if per_ray > 1 {
                lag *= lag;
                let mut stray = || rng.between(0.0, 1.0) - rng.between(0.0, 1.0);
                velocity +=
                    vec2(stray(), stray()) * (RAY_WIDTH * launch.pattern_speed * (0.2 + lag));
            }
            let nearness = 1.0 - rng.between(0.0, self.depth);
            velocity *= nearness * (1.0 - self.speed_spread * lag);
            let place = launch.area * vec2(rng.between(-0.5, 0.5), rng.between(-0.5, 0.5));
            let position = launch.position + place;
            let [red, green, blue] = tints[usize::from(is_core)];
            (
                [position.x, position.y, velocity.x, velocity.y],
                [red, green, blue, (255.0 * nearness) as u8],
            )
        };
        (lives, spark)
    }
}
