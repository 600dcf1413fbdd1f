//! One try at a level: its shots, its score, and how it ends.

use super::{
    debris::{self, Debris},
    levels::Course,
    wear::Wear,
};
use crate::shell::sound::{Sound, Voice};
use bevy::prelude::*;
use bevy_physics_toy::{prelude::*, scene::RunningScene};

/// The points for each shot that a win leaves unused.
pub const SPARE_SHOT: u32 = 2000;
/// Seconds from a shot until the next ball is in the sling.
const RELOAD: f32 = 1.0;
/// A ball that has been shot is taken away after this many seconds, or once it has come to rest.
const LONGEST_FLIGHT: f32 = 7.0;
/// After the last target has gone, things get this many seconds to fall and add to the score.
const VICTORY_DELAY: f32 = 2.0;
/// After the last shot, the level is lost once nothing has moved faster than this many metres a second
/// for a second, or after this many seconds.
const QUIET: f32 = 0.25;
const LONGEST_WAIT: f32 = 10.0;
/// A bomb goes off this many seconds after it first hits something, and reaches this many metres. What
/// is right beside it is thrown at this many metres a second.
pub const FUSE: f32 = 0.8;
const BOMB_REACH: f32 = 4.0;
const BOMB_SPEED: f32 = 15.0;

#[derive(Resource, Clone, Debug, Default, Reflect)]
pub struct Round {
    pub score: u32,
    pub outcome: Option<Outcome>,
    /// In seconds, like the next two.
    pub since_shot: Option<f32>,
    since_cleared: f32,
    since_motion: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub enum Outcome {
    /// One star, and one more for each of up to two spare shots.
    Won {
        stars: u8,
    },
    Lost,
}

#[derive(Component, Clone, Copy, Reflect)]
pub struct Target;

/// A ball that has yet to be shot, with its place in the queue.
#[derive(Component, Clone, Copy, Reflect)]
pub struct Waiting(pub usize);

#[derive(Component, Clone, Copy, Default, Reflect)]
pub struct Flying {
    pub seconds: f32,
    /// When it first hit something.
    pub landed: Option<f32>,
}

#[derive(Component, Clone, Copy, Reflect)]
pub struct Bomb;

pub fn plugin(app: &mut App) {
    app.keep_resource::<Round>()
        .keep_component::<Target>()
        .keep_component::<Waiting>()
        .keep_component::<Flying>()
        .keep_component::<Bomb>();
}

impl Flying {
    /// Seconds since it first hit something.
    pub fn since_landing(self) -> Option<f32> {
        self.landed.map(|landed| self.seconds - landed)
    }
}

/// The ball that is in the sling, if one may be shot now.
pub fn loaded(world: &World) -> Option<Entity> {
    let round = world.resource::<Round>();
    let is_ready =
        round.since_cleared == 0.0 && round.since_shot.is_none_or(|seconds| seconds >= RELOAD);
    let mut queue = world.try_query::<(Entity, &Waiting)>().filter(|_| is_ready)?;
    queue.iter(world).min_by_key(|(_, waiting)| waiting.0).map(|(ball, _)| ball)
}

pub fn burn_fuses(
    mut commands: Commands,
    mut hits: MessageReader<Hit>,
    mut flying: Query<(Entity, &mut Flying, &BodyState, Has<Bomb>)>,
    mut brittle: Query<(&mut Wear, &BodyState)>,
    mut sounds: MessageWriter<Sound>,
    time: Res<Time>,
) {
    for ball in hits.read().flat_map(|hit| [hit.body, hit.other]) {
        if let Ok((_, mut flight, ..)) = flying.get_mut(ball) {
            flight.landed = flight.landed.or(Some(flight.seconds));
        }
    }
    for (ball, mut flight, state, is_bomb) in &mut flying {
        flight.seconds += time.delta_secs();
        if is_bomb && flight.since_landing().is_some_and(|seconds| seconds >= FUSE) {
            let centre = state.position().as_vec2();
            for (mut wear, state) in &mut brittle {
                wear.take(
                    BOMB_SPEED * (1.0 - centre.distance(state.position().as_vec2()) / BOMB_REACH),
                );
            }
            commands.spawn(Blast::with_speed(centre, BOMB_REACH, BOMB_SPEED));
            commands.entity(ball).despawn();
            debris::sparks(&mut commands, centre, Color::srgb(1.0, 0.55, 0.1), 90, 14.0);
            sounds.write(Sound { voice: Voice::Boom, speed: BOMB_SPEED });
        }
    }
}

/// Takes away spent balls. A target that leaves the level, or sinks below the ground, is done for.
pub fn tidy(
    mut commands: Commands,
    spent: Query<(Entity, &Flying, &BodyState, Has<AtRest>)>,
    mut targets: Query<(&mut Wear, &BodyState), With<Target>>,
    running: Res<RunningScene>,
    course: Res<Course>,
) {
    for (ball, flight, state, is_at_rest) in &spent {
        if is_at_rest || flight.seconds >= LONGEST_FLIGHT {
            commands.entity(ball).try_despawn();
            debris::sparks(&mut commands, state.position().as_vec2(), Color::WHITE, 10, 2.5);
        }
    }
    let view = running.scene().view();
    for (mut wear, state) in &mut targets {
        let Vec2 { x, y } = state.position().as_vec2();
        if !(view.min.x..view.max.x).contains(&x) || y < view.min.y.min(course.ground) {
            wear.take(f32::INFINITY);
        }
    }
}

pub fn judge(
    mut round: ResMut<Round>,
    targets: Query<(), With<Target>>,
    waiting: Query<(), With<Waiting>>,
    bodies: Query<&Velocity, (With<BodyState>, Without<Debris>)>,
    mut sounds: MessageWriter<Sound>,
    time: Res<Time>,
) {
    let seconds = time.delta_secs();
    round.since_shot = round.since_shot.map(|since| since + seconds);
    let is_quiet = bodies.iter().all(|velocity| velocity.length() < QUIET);
    round.since_motion = if is_quiet { round.since_motion + seconds } else { 0.0 };
    if matches!(round.outcome, Some(Outcome::Won { .. })) {
        return;
    }
    let spare = waiting.count() as u32;
    if targets.is_empty() {
        // A target that falls late still wins a level that was given up for lost.
        round.outcome = None;
        round.since_cleared += seconds;
        if round.since_cleared >= VICTORY_DELAY {
            round.score += SPARE_SHOT * spare;
            round.outcome = Some(Outcome::Won { stars: 1 + spare.min(2) as u8 });
            sounds.write(Sound { voice: Voice::Chime, speed: 5.0 });
        }
    } else if spare == 0
        && round
            .since_shot
            .is_none_or(|since| round.since_motion.min(since) >= 1.0 || since >= LONGEST_WAIT)
    {
        round.outcome = Some(Outcome::Lost);
    }
}
