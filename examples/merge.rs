//! Equal fruit merge in a jar: contact observers, a parked ball, a circle cast, and `AtRest`.

pub(crate) mod screen;

use bevy::prelude::*;
use bevy_physics_toy::prelude::*;
use screen::{Controls, Screen};

pub(crate) const RADII: [f32; 11] =
    [10.0, 16.0, 23.0, 31.0, 40.0, 50.0, 61.0, 74.0, 88.0, 103.0, 120.0];
pub(crate) const JAR: Rect = Rect { min: vec2(-230.0, -350.0), max: vec2(230.0, 220.0) };
const HAND_Y: f32 = 300.0;

/// Its index in [`RADII`].
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Fruit(pub usize);

#[derive(Resource, Default)]
pub(crate) struct Game {
    pub score: usize,
    pub is_over: bool,
    hand_x: f32,
    /// Seconds until the next fruit is in hand.
    wait: f32,
}

fn main() {
    let help = "Aim with the mouse or arrows. Click or Space drops. Stay below the line.";
    App::new()
        .add_plugins((screen::window("Merge", help), plugin))
        .add_systems(Update, draw_aim)
        .run();
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(PhysicsToyPlugin::default())
        .insert_resource(Gravity(vec2(0.0, -1400.0)))
        .init_resource::<Game>()
        .init_resource::<Screen>()
        .add_systems(Startup, build_jar)
        .add_systems(Update, (play, judge).chain())
        .add_observer(merge);
}

fn build_jar(mut commands: Commands) {
    let jar = Arena::new(JAR, Surface::new(0.2, 0.3)).with_top(None);
    commands.spawn((jar, WallPaint::new(Color::hsl(35.0, 0.4, 0.7), 8.0)));
    let brim = Wall::new(JAR.max.with_x(JAR.min.x), JAR.max);
    commands.spawn((brim, Sensor, WallPaint::new(Color::hsla(0.0, 0.9, 0.6, 0.5), 2.0)));
}

pub(crate) fn fruit(size: usize, position: Vec2) -> impl Bundle {
    (
        (Fruit(size), Ball::new(RADII[size]), Surface::new(0.2, 0.3), AirDrag::linear(0.6)),
        (Paint::solid(Color::hsl(size as f32 * 98.0 % 360.0, 0.75, 0.58)), ShowSpin),
        Transform::from_translation(position.extend(0.0)),
    )
}

/// Of three that touch, the first two merge. The third's contact then names a fruit that has gone.
fn merge(
    contact: On<ContactStarted>,
    mut commands: Commands,
    fruits: Query<(&Fruit, &Transform, &Velocity)>,
    mut game: ResMut<Game>,
) {
    let Ok([one, other]) = fruits.get_many([contact.body, contact.other]) else { return };
    // Both fruit hear of it, and one is enough.
    if one.0 != other.0 || !contact.is_first {
        return;
    }
    commands.entity(contact.body).despawn();
    commands.entity(contact.other).despawn();
    let (size, middle) = (one.0.0 + 1, one.1.translation.midpoint(other.1.translation).truncate());
    game.score += size * size;
    if size < RADII.len() {
        let room = JAR.max.x - RADII[size];
        let place = vec2(middle.x.clamp(-room, room), middle.y.max(JAR.min.y + RADII[size]));
        commands.spawn((fruit(size, place), Velocity(one.2.midpoint(other.2.0))));
    }
}

fn play(
    mut commands: Commands,
    in_hand: Option<Single<(Entity, &Ball, &mut Transform), With<Parked>>>,
    (mut game, mut rng): (ResMut<Game>, ResMut<PhysicsRng>),
    (controls, screen, time): (Controls, Res<Screen>, Res<Time>),
) {
    let [left, right] = controls.sides().map(f32::from);
    let by_keys = game.hand_x + (right - left) * 400.0 * time.delta_secs();
    game.hand_x = screen.pointer.map_or(by_keys, |pointer| pointer.x).clamp(JAR.min.x, JAR.max.x);
    game.wait -= time.delta_secs();
    let Some((entity, ball, mut transform)) = in_hand.map(Single::into_inner) else {
        if game.wait <= 0.0 {
            commands
                .spawn((fruit(rng.between(0.0, 4.9) as usize, vec2(game.hand_x, HAND_Y)), Parked));
        }
        return;
    };
    // A hair to one side, or fruit would balance in towers.
    let x = game.hand_x + rng.between(-0.1, 0.1);
    transform.translation.x = x.clamp(JAR.min.x + ball.radius, JAR.max.x - ball.radius);
    if controls.fires() && !game.is_over {
        commands.entity(entity).remove::<Parked>();
        game.wait = 0.4;
    }
}

/// The game is over when a fruit comes to rest across the brim.
fn judge(
    mut commands: Commands,
    (fruits, brim): (Query<(Entity, Has<AtRest>), With<Fruit>>, Single<Entity, With<Sensor>>),
    (mut game, mut screen): (ResMut<Game>, ResMut<Screen>),
    (physics, controls): (PhysicsQuery, Controls),
) {
    if game.is_over && controls.fires() {
        fruits.iter().for_each(|(fruit, _)| commands.entity(fruit).despawn());
        *game = default();
    } else {
        game.is_over |= fruits.iter_many(physics.inside(*brim)).any(|(_, is_at_rest)| is_at_rest);
    }
    screen.status = format!("Score {}", game.score);
    screen.banner = if game.is_over { "The jar is full. Click or press Space" } else { "" };
}

fn draw_aim(
    in_hand: Single<(&Ball, &Transform), With<Parked>>,
    physics: PhysicsQuery,
    mut gizmos: Gizmos,
) {
    let (radius, from) = (in_hand.0.radius, in_hand.1.translation.truncate());
    if let Some(found) = physics.cast_circle(from, radius, Dir2::NEG_Y, f32::INFINITY, Among::ALL) {
        let (landing, faint) = (from - Vec2::Y * found.distance, Color::WHITE.with_alpha(0.12));
        gizmos.line_2d(from - Vec2::Y * radius, landing + Vec2::Y * radius, faint);
        gizmos.circle_2d(landing, radius, faint);
    }
}
