//! Breakout: a sliding paddle, bricks that observe their hits, a drain sensor, and layers.

pub(crate) mod screen;

use bevy::prelude::*;
use bevy_physics_toy::prelude::*;
use screen::{Controls, Screen};

const LIVES: u32 = 3;
const SPEED: f32 = 480.0;
const PADDLE_Y: f32 = -310.0;
const PADDLE_REACH: f32 = 55.0;

// Balls pass through each other, and a prize meets only the paddle and the drain.
const LEVEL: u32 = Layers::FIRST;
const CATCHER: u32 = 1 << 1;
const BALL: u32 = 1 << 2;
const PRIZE: u32 = 1 << 3;

#[derive(Resource)]
pub(crate) struct Game {
    pub score: u32,
    pub lives: u32,
}

#[derive(Component)]
pub(crate) struct Brick;

#[derive(Component)]
pub(crate) struct Prize;

type Balls = (With<Ball>, Without<Prize>);

fn main() {
    let help = "Move with the mouse or the arrows. Catch a gold prize for more balls.";
    App::new().add_plugins((screen::window("Breakout", help), plugin)).run();
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(PhysicsToyPlugin::default())
        .insert_resource(Gravity(Vec2::ZERO))
        .insert_resource(Game { score: 0, lives: LIVES })
        .init_resource::<Screen>()
        .add_systems(Startup, build_court)
        .add_systems(FixedUpdate, keep_balls_lively)
        .add_systems(Update, (steer, serve));
}

fn build_court(mut commands: Commands) {
    let court = Arena::new(Rect::new(-360.0, -350.0, 360.0, 345.0), Surface::ELASTIC);
    commands.spawn((court.with_bottom(None), WallPaint::new(Srgba::gray(0.45), 6.0)));
    commands
        .spawn((
            Wall::capsule(vec2(-PADDLE_REACH, 0.0), vec2(PADDLE_REACH, 0.0), 9.0),
            Transform::from_xyz(0.0, PADDLE_Y, 0.0),
            SlideTo { position: vec2(0.0, PADDLE_Y), speed: 2500.0 },
            Layers::new(CATCHER, Layers::ALL),
            WallPaint::new(Color::hsl(200.0, 0.9, 0.7), 0.0),
        ))
        .observe(bat);
    lay_bricks(&mut commands);
    let drain = Wall::new(vec2(-400.0, -370.0), vec2(400.0, -370.0));
    commands.spawn((drain, Sensor, Layers::new(CATCHER, Layers::ALL))).observe(
        |entered: On<SensorEntered>, mut commands: Commands| {
            commands.entity(entered.body).despawn()
        },
    );
}

fn lay_bricks(commands: &mut Commands) {
    for (row, column) in (0..6_u8).flat_map(|row| (0..11_u8).map(move |column| (row, column))) {
        let place = vec2(64.0 * (f32::from(column) - 5.0), 270.0 - 28.0 * f32::from(row));
        let looks = WallPaint::new(Color::hsl(40.0 * f32::from(row), 0.75, 0.58), 0.0);
        let shape =
            (Wall::rectangle(vec2(60.0, 24.0)), Transform::from_translation(place.extend(0.0)));
        commands.spawn((Brick, shape, looks)).observe(smash);
    }
}

fn ball(position: Vec2, heading: f32) -> impl Bundle {
    (
        (
            Ball::new(9.0),
            Layers::new(BALL, LEVEL | CATCHER),
            Paint::solid(Color::WHITE),
            Trail::new(0.15),
        ),
        Transform::from_translation(position.extend(0.0)),
        Velocity(SPEED * Vec2::from_angle(heading).perp()),
    )
}

fn smash(hit: On<Hit>, mut commands: Commands, mut game: ResMut<Game>) {
    commands.entity(hit.entity).despawn();
    game.score += 10;
    if game.score.is_multiple_of(90) {
        commands.spawn((
            (
                Prize,
                Ball::new(12.0),
                Layers::new(PRIZE, CATCHER),
                Paint::solid(Color::hsl(48.0, 1.0, 0.55)),
            ),
            (Transform::from_translation(hit.point.extend(0.0)), Velocity(vec2(0.0, -200.0))),
        ));
    }
}

/// A ball leaves the paddle at an angle that says where it was hit.
fn bat(
    hit: On<Hit>,
    mut commands: Commands,
    paddle: Single<&Transform, With<SlideTo>>,
    mut balls: Query<&mut Velocity, Balls>,
) {
    let Ok(mut velocity) = balls.get_mut(hit.body) else {
        commands.entity(hit.body).despawn();
        for heading in [-0.4, 0.4] {
            commands.spawn(ball(hit.point.with_y(PADDLE_Y + 20.0), heading));
        }
        return;
    };
    let offset = (hit.point.x - paddle.translation.x) / PADDLE_REACH;
    velocity.0 = SPEED * Vec2::from_angle(-offset.clamp(-1.0, 1.0)).perp();
}

/// No ball is left crossing the court for ever.
fn keep_balls_lively(mut balls: Query<&mut Velocity, Balls>) {
    for mut velocity in balls.iter_mut().filter(|velocity| velocity.y.abs() < 0.25 * SPEED) {
        velocity.0 = SPEED * velocity.with_y((0.3 * SPEED).copysign(velocity.y)).normalize();
    }
}

fn steer(
    mut paddle: Single<&mut SlideTo>,
    controls: Controls,
    screen: Res<Screen>,
    time: Res<Time>,
) {
    let [left, right] = controls.sides().map(f32::from);
    let by_keys = paddle.position.x + (right - left) * 750.0 * time.delta_secs();
    paddle.position.x = screen.pointer.map_or(by_keys, |pointer| pointer.x).clamp(-296.0, 296.0);
}

fn serve(
    mut commands: Commands,
    (balls, bricks): (Query<Entity, With<Ball>>, Query<Entity, With<Brick>>),
    paddle: Single<&Transform, With<SlideTo>>,
    (mut game, mut screen): (ResMut<Game>, ResMut<Screen>),
    controls: Controls,
) {
    screen.status = format!("Score {}     Spare balls {}", game.score, game.lives);
    let is_over = bricks.is_empty() || game.lives == 0;
    screen.banner = match (bricks.is_empty(), balls.is_empty()) {
        (true, _) => "Cleared! Click or press Space for more",
        (false, false) => return screen.banner = "",
        (false, true) if is_over => "Game over. Click or press Space",
        (false, true) => "Click or press Space to serve",
    };
    if !controls.fires() {
        return;
    }
    if is_over {
        *game = Game { score: if bricks.is_empty() { game.score } else { 0 }, lives: LIVES };
        balls.iter().chain(&bricks).for_each(|entity| commands.entity(entity).despawn());
        return lay_bricks(&mut commands);
    }
    game.lives -= 1;
    commands.spawn(ball(paddle.translation.truncate() + vec2(0.0, 20.0), 0.3));
}
