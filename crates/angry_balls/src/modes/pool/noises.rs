//! Which sounds a tick makes.

use super::session::{Phase, Session};
use crate::shell::sound::{Sound, Voice};
use angry_balls_pool::BALLS;
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// A ball that comes down on the slate more slowly than this, in metres a second, is not heard.
const SOFT_LANDING: f32 = 0.3;

pub fn listen(
    mut sounds: MessageWriter<Sound>,
    mut hits: MessageReader<Hit>,
    session: Res<Session>,
    parked: Query<(), With<Parked>>,
    mut speeds: Local<[f32; BALLS]>,
    mut climbs: Local<[f32; BALLS]>,
    velocities: Query<&Velocity>,
    hops: Query<&Hop>,
) {
    if matches!(session.phase, Phase::Rolling(_, 0)) {
        sounds.write(Sound { voice: Voice::Cue, speed: session.shot.speed });
    }
    for hit in hits.read().filter(|hit| session.pieces.number_of(hit.body).is_some()) {
        sounds.write(Sound {
            voice: session.pieces.number_of(hit.other).map_or(Voice::Rail, |_| Voice::Ball),
            speed: hit.speed,
        });
    }
    for (climb, &ball) in climbs.iter_mut().zip(&session.pieces.balls) {
        let now = hops.get(ball).map_or(0.0, |hop| hop.climb as f32);
        if *climb < -SOFT_LANDING && now > 0.0 {
            sounds.write(Sound { voice: Voice::Stone, speed: -*climb });
        }
        *climb = now;
    }
    // A potted ball has been stopped by now, so its speed is that of the tick before.
    for (speed, &ball) in speeds.iter_mut().zip(&session.pieces.balls) {
        if *speed > 0.0 && parked.contains(ball) {
            // Even one that trickles in falls with a thud.
            sounds.write(Sound { voice: Voice::Pocket, speed: *speed + 1.0 });
        }
        *speed = velocities.get(ball).map_or(0.0, |velocity| velocity.length());
    }
}
