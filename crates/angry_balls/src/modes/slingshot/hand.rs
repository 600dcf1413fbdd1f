//! Pulling back the sling, by a pointer or by keys, and letting go.

use super::{
    levels::Course,
    round::{self, Flying, Round, Waiting},
};
use crate::shell::{
    sound::{Sound, Voice},
    view::View,
};
use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_physics_toy::{inspector::Gesture, prelude::*};

/// At a full pull, the ball is this many metres behind the sling, and leaves at this many a second.
const DRAW: f32 = 1.7;
const TOP_SPEED: f32 = 17.0;
/// A full pull takes at least this many pixels, so that a finger can aim finely on a small screen.
const LEAST_DRAG: f32 = 90.0;
/// A weaker pull than this is taken back.
pub const SLACK: f32 = 0.15;
/// How much of a shot's path is shown, in seconds.
const FORESIGHT: f64 = 0.55;

#[derive(Resource, Default)]
pub struct Hand {
    /// The way that the ball would go. A full pull has length 1.
    pub pull: Vec2,
    /// That of the last shot, which the keys start from.
    last_pull: Option<Vec2>,
    /// Where a press that is down began. It may be anywhere, so that a finger need not hide the ball.
    press: Option<Vec2>,
    /// Where the ball would be after each of its first ticks, and the pull that that is for.
    pub path: Vec<Vec2>,
    foreseen: Vec2,
    /// Where the last shot has been until it hit something.
    pub trace: Vec<Vec2>,
}

impl Hand {
    pub fn is_drawn(&self) -> bool {
        self.pull.length() >= SLACK
    }

    /// Turns the aim by some degrees, and changes the pull by a share of a full one.
    pub fn adjust(&mut self, degrees: f32, share: f32) {
        let start = self.last_pull.unwrap_or(0.8 * Vec2::from_angle(0.6));
        let pull = if self.is_drawn() { self.pull } else { start };
        let strength = (pull.length() + share).clamp(1.01 * SLACK, 1.0);
        self.pull = Vec2::from_angle(pull.to_angle() + degrees.to_radians()) * strength;
    }

    pub fn let_down(&mut self) {
        self.pull = Vec2::ZERO;
        self.press = None;
    }

    /// Where the ball is held. It is never pulled into the ground.
    pub fn pouch(&self, course: &Course, radius: f32) -> Vec2 {
        let place = course.sling - self.pull * DRAW;
        place.with_y(place.y.max(course.ground + radius))
    }
}

pub fn follow_gestures(world: &mut World, mut cursor: Local<MessageCursor<Gesture>>) {
    let gestures = Vec::from_iter(cursor.read(world.resource()).copied());
    let full = (LEAST_DRAG * world.resource::<View>().lengths_per_pixel).max(1.5 * DRAW);
    for gesture in gestures {
        let mut hand = world.resource_mut::<Hand>();
        match (gesture, hand.press) {
            (Gesture::Press { at, secondary: false }, _) => hand.press = Some(at),
            (Gesture::Move { to }, Some(from)) => {
                hand.pull = ((from - to) / full).clamp_length_max(1.0)
            }
            (Gesture::Release { at }, Some(from)) => {
                hand.pull = ((from - at) / full).clamp_length_max(1.0);
                shoot(world);
            }
            (Gesture::Cancel, _) => hand.let_down(),
            _ => {}
        }
    }
}

/// The ball in the sling, with where it would start and how fast, if the sling is drawn.
fn launch(world: &World) -> Option<(Entity, Transform, Velocity)> {
    let hand = Some(world.resource::<Hand>()).filter(|hand| hand.is_drawn())?;
    let ball = round::loaded(world)?;
    let place = hand.pouch(world.resource(), world.get::<Ball>(ball)?.radius);
    Some((ball, Transform::from_translation(place.extend(0.0)), Velocity(hand.pull * TOP_SPEED)))
}

pub fn shoot(world: &mut World) {
    if let Some((ball, place, velocity)) = launch(world) {
        world.entity_mut(ball).remove::<(Parked, Waiting)>().insert((
            place,
            velocity,
            Flying::default(),
        ));
        world.resource_mut::<Round>().since_shot = Some(0.0);
        world.write_message(Sound { voice: Voice::Twang, speed: 0.4 * velocity.length() });
        let mut hand = world.resource_mut::<Hand>();
        hand.last_pull = Some(hand.pull);
        hand.trace.clear();
    }
    world.resource_mut::<Hand>().let_down();
}

pub fn trace(mut hand: ResMut<Hand>, flying: Query<(&Flying, &BodyState)>) {
    let newest = flying.iter().min_by(|one, other| one.0.seconds.total_cmp(&other.0.seconds));
    let place = newest
        .filter(|(flight, _)| flight.landed.is_none())
        .map(|(_, state)| state.position().as_vec2());
    let is_further =
        |place: &Vec2| hand.trace.last().is_none_or(|last| last.distance(*place) > 0.6);
    if let Some(place) = place.filter(is_further) {
        hand.trace.push(place);
    }
}

/// Puts the next ball in the pouch.
pub fn hold_ball(world: &mut World) {
    let Some(ball) = round::loaded(world) else { return };
    let radius = world.get::<Ball>(ball).map_or(0.0, |ball| ball.radius);
    let pouch = world.resource::<Hand>().pouch(world.resource(), radius);
    if let Some(mut place) = world.get_mut::<Transform>(ball) {
        place.set_if_neq(Transform::from_translation(pouch.extend(0.0)));
    }
}

/// The path comes from the real systems, so it is true whatever has been switched or edited.
pub fn foresee(world: &mut World, mut gravity_then: Local<Vec2>) {
    let Some((ball, place, velocity)) = launch(world) else {
        return world.resource_mut::<Hand>().path.clear();
    };
    let gravity = world.resource::<Gravity>().0;
    let hand = world.resource::<Hand>();
    if std::mem::replace(&mut *gravity_then, gravity) == gravity
        && hand.foreseen == hand.pull
        && !hand.path.is_empty()
    {
        return;
    }
    let Some(mut forecast) = Forecast::of(world) else { return };
    forecast.remove::<Parked>(ball);
    forecast.insert(ball, place);
    forecast.insert(ball, velocity);
    let ticks = (FORESIGHT / forecast.tick_seconds()) as usize;
    let mut hand = world.resource_mut::<Hand>();
    hand.path = forecast.path_of(ball).take(ticks.min(200)).collect();
    hand.foreseen = hand.pull;
}
