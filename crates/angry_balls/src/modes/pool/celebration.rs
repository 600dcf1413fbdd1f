//! Fireworks for the winner, seen from above.

use super::session::Session;
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

const ROCKETS: usize = 14;

/// Simulated seconds between them.
const INTERVAL: f32 = 0.45;

const BURSTS: [Burst; 4] = [Burst::Star, Burst::Double, Burst::Ring, Burst::Sphere];

pub fn launch(
    mut commands: Commands,
    session: Res<Session>,
    clock: Res<PhysicsClock>,
    mut show: Local<(usize, f64)>,
) {
    let (launched, next) = &mut *show;
    if session.game.standing.winner.is_none() {
        *launched = 0;
        *next = 0.0;
    } else if *launched < ROCKETS && clock.seconds() >= *next {
        *launched += 1;
        *next = clock.seconds() + f64::from(INTERVAL);
        let mut rng = PhysicsRng::seeded(session.game.seed ^ *launched as u64);
        let place = vec2(rng.between(-0.7, 0.7), rng.between(-0.4, 0.4))
            * session.game.table.half_size().as_vec2();
        let rocket = Rocket::new(80, 0.8)
            .with_spark_lifespan(1.5)
            .with_spark_drag(2.5)
            .with_burst(BURSTS[*launched % BURSTS.len()]);
        // With no speed it is at its apex, and bursts at once.
        commands.spawn((
            rocket,
            Ball::new(0.011),
            Ghost,
            Paint::glow(Paint::nth_color(*launched)),
            Transform::from_translation(place.extend(0.0)),
        ));
    }
}
