//! Pinball: flippers that turn to an angle, bumpers, a curved lane, and a one-way gate.

pub(crate) mod screen;

use bevy::prelude::*;
use bevy_physics_toy::prelude::*;
use screen::{Controls, Screen};
use std::f32::consts::PI;

/// The middle of the table's round top.
pub(crate) const DOME: Vec2 = vec2(18.0, 120.0);
const PLUNGER: Vec2 = vec2(218.0, -329.0);
const STEEL: Color = Color::srgb(0.6, 0.67, 0.78);

#[derive(Resource)]
pub(crate) struct Game {
    pub score: u32,
    pub spare_balls: u32,
}

const NEW_GAME: Game = Game { score: 0, spare_balls: 3 };

/// Which side it is on: −1 for the left, and 1 for the right.
#[derive(Component)]
struct Flipper(f32);

fn main() {
    let help = "The arrows, or A and D, work the flippers. Space launches.";
    App::new().add_plugins((screen::window("Pinball", help), plugin)).run();
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(PhysicsToyPlugin::default())
        .insert_resource(Gravity(vec2(0.0, -750.0)))
        .insert_resource(NEW_GAME)
        .init_resource::<Screen>()
        .add_systems(Startup, (build_table, build_toys))
        .add_systems(Update, (flip, launch, dim_bumpers));
}

fn build_table(mut commands: Commands) {
    let rail = (Surface::new(0.45, 0.0), WallPaint::new(STEEL, 4.0));
    let gate_way = Vec2::from_angle(1.0);
    commands.spawn_batch(
        [
            Chain::open([vec2(-200.0, -200.0), vec2(-200.0, DOME.y)]),
            Chain::arc(DOME, 218.0, 0.0, PI),
            Chain::open([
                vec2(236.0, DOME.y),
                vec2(236.0, -340.0),
                vec2(200.0, -340.0),
                vec2(200.0, DOME.y),
            ]),
            Chain::arc(DOME, 182.0, 0.0, 1.0),
            // It turns a ball that has come round the top back into play.
            Chain::open([vec2(-200.0, 40.0), vec2(-165.0, -10.0), vec2(-200.0, -60.0)]),
        ]
        .map(|chain| (chain, rail)),
    );
    commands.spawn((
        Wall::new(DOME + 182.0 * gate_way, DOME + 218.0 * gate_way),
        OneWay(Dir2::new_unchecked(gate_way.perp())),
        (Surface::new(0.4, 0.0), WallPaint::new(Color::hsl(130.0, 0.8, 0.55), 3.0)),
    ));

    for side in [-1.0, 1.0] {
        let pivot = vec2(88.0 * side, -270.0);
        let slope = Wall::capsule(vec2(196.0 * side, -205.0), pivot, 8.0);
        commands.spawn((slope, Surface::new(0.2, 0.0), WallPaint::new(STEEL, 0.0)));
        commands.spawn((
            (Flipper(side), Wall::capsule(Vec2::ZERO, vec2(-70.0 * side, 0.0), 8.0)),
            (Transform::from_translation(pivot.extend(0.1)), TurnTo { angle: 0.0, speed: 16.0 }),
            (Surface::new(0.25, 0.1), WallPaint::new(Color::hsl(15.0, 0.95, 0.6), 0.0)),
        ));
    }
    commands.spawn((Wall::new(vec2(-900.0, -350.0), vec2(900.0, -350.0)), Sensor)).observe(
        |entered: On<SensorEntered>, mut commands: Commands| {
            commands.entity(entered.body).despawn()
        },
    );
}

fn build_toys(mut commands: Commands) {
    let bumpers = [vec2(-75.0, 175.0), vec2(65.0, 185.0), vec2(0.0, 85.0)];
    let slings = [-1.0, 1.0]
        .map(|side| Wall::capsule(vec2(150.0 * side, -110.0), vec2(108.0 * side, -195.0), 7.0));
    for wall in bumpers.map(|centre| Wall::circle(centre, 26.0)).into_iter().chain(slings) {
        commands
            .spawn((Bumper(0.0), wall, Surface::new(0.6, 0.0), WallPaint::new(STEEL, 0.0)))
            .observe(bump);
    }
}

/// How brightly it is lit, from 0 to 1.
#[derive(Component)]
struct Bumper(f32);

fn bump(
    hit: On<Hit>,
    mut balls: Query<&mut Forces>,
    mut bumpers: Query<&mut Bumper>,
    mut game: ResMut<Game>,
) -> Result {
    balls.get_mut(hit.body)?.impulse -= 300.0 * hit.normal;
    bumpers.get_mut(hit.entity)?.0 = 1.0;
    game.score += 100;
    Ok(())
}

fn dim_bumpers(mut bumpers: Query<(&mut Bumper, &mut WallPaint)>, time: Res<Time>) {
    for (mut bumper, mut outline) in &mut bumpers {
        bumper.0 = (bumper.0 - 4.0 * time.delta_secs()).max(0.0);
        outline.set_if_neq(WallPaint::new(Color::hsl(315.0, 0.8, 0.5 + 0.45 * bumper.0), 0.0));
    }
}

fn flip(mut flippers: Query<(&Flipper, &mut TurnTo)>, controls: Controls) {
    for (&Flipper(side), mut turn_to) in &mut flippers {
        let is_held = controls.sides()[usize::from(side > 0.0)];
        turn_to.angle = side * if is_held { -0.45 } else { 0.54 };
    }
}

fn launch(
    mut commands: Commands,
    ball: Option<Single<(&mut Velocity, &Transform), With<Ball>>>,
    (mut game, mut screen, mut rng): (ResMut<Game>, ResMut<Screen>, ResMut<PhysicsRng>),
    controls: Controls,
) {
    screen.status = format!("Score {}     Spare balls {}", game.score, game.spare_balls);
    screen.banner = "";
    match ball.map(Single::into_inner) {
        Some((mut velocity, at)) if at.translation.truncate().distance(PLUNGER) < 12.0 => {
            screen.banner = "Press Space";
            if controls.fires() {
                velocity.0 = vec2(0.0, rng.between(990.0, 1075.0));
            }
        }
        Some(_) => {}
        None if game.spare_balls > 0 => {
            game.spare_balls -= 1;
            commands.spawn((
                (
                    Ball::new(11.0),
                    Mass(1.0),
                    SpeedCap(1400.0),
                    Paint::solid(Color::WHITE),
                    Trail::new(0.2),
                ),
                Transform::from_translation(PLUNGER.extend(1.0)),
            ));
        }
        None if controls.fires() => *game = NEW_GAME,
        None => screen.banner = "Game over",
    }
}
