//! A car on hills: a concave block, wheels on sprung sliders, motors, and a load that can fall off.

pub(crate) mod screen;

use bevy::prelude::*;
use bevy_physics_toy::prelude::*;
use screen::{Controls, Screen};

pub(crate) const FINISH: f32 = 9000.0;
/// Radians a second, and the most that a motor gives to reach that.
const WHEEL_SPEED: f32 = 24.0;
const TORQUE: f32 = 2.2e5;

#[derive(Component)]
pub(crate) struct Body;

/// The hinge of a wheel.
#[derive(Component)]
struct Axle;

/// Everything that a new start replaces. Joints go with their bodies.
#[derive(Component, Clone, Copy)]
struct Part;

fn main() {
    let help = "The arrows, or A and D, drive. Space starts again.";
    App::new().add_plugins((screen::window("Car", help), plugin)).run();
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(PhysicsToyPlugin::default())
        .insert_resource(Gravity(vec2(0.0, -700.0)))
        .init_resource::<Screen>()
        .add_systems(Startup, (build_hills, build_car))
        .add_systems(
            Update,
            (drive, follow, build_car.run_if(|controls: Controls| controls.fires())),
        );
}

fn build_hills(mut commands: Commands) {
    let height = |x: f32| {
        (x / 4000.0).clamp(0.0, 1.0) * (90.0 * (x / 310.0).sin() + 22.0 * (x / 97.0).sin())
    };
    let top = (-10..=480_i16).map(|step| 20.0 * f32::from(step)).map(|x| vec2(x, height(x)));
    let [start, end] = [-200.0, 9600.0];
    let round_the_back = [
        (end, 900.0),
        (end + 2000.0, 900.0),
        (end + 2000.0, -2000.0),
        (start - 2000.0, -2000.0),
        (start - 2000.0, 900.0),
        (start, 900.0),
    ];
    let paint =
        WallPaint::new(Color::srgb(0.45, 0.8, 0.35), 5.0).filled(Color::srgb(0.16, 0.3, 0.17));
    commands.spawn((
        Chain::closed(Vec::from_iter(top.chain(round_the_back.map(Vec2::from)))),
        Surface::new(0.0, 1.0),
        paint,
    ));
    let flag = Wall::new(vec2(FINISH, height(FINISH)), vec2(FINISH, 300.0));
    commands.spawn((flag, Ghost, WallPaint::new(Color::WHITE, 5.0)));
}

fn build_car(mut commands: Commands, old: Query<Entity, With<Part>>) {
    old.iter().for_each(|part| commands.entity(part).despawn());
    let at = |x: f32, y: f32| (Part, Transform::from_xyz(x, y, 0.0), Surface::new(0.0, 1.0));
    let outline = [
        (-80, -10),
        (80, -10),
        (80, 10),
        (50, 16),
        (36, 42),
        (6, 42),
        (6, 6),
        (-72, 6),
        (-72, 26),
        (-80, 26),
    ];
    let outline = Block::polygon(outline.map(|(x, y): (i8, i8)| vec2(x.into(), y.into())));
    let body = commands
        .spawn((Body, outline, at(0.0, 62.0), Mass(20.0), Paint::solid(Srgba::rgb(0.9, 0.3, 0.25))))
        .id();
    commands.spawn((
        Block::rectangle(Vec2::splat(30.0)),
        at(-35.0, 84.0),
        Mass(2.0),
        Paint::solid(Srgba::rgb(0.8, 0.6, 0.3)),
    ));

    for x in [-56.0, 56.0] {
        // The hub slides on a spring, and the wheel turns on the hub.
        let hub = commands.spawn((Ball::new(8.0), Ghost, at(x, 22.0), Mass(1.0))).id();
        let tyre = (Paint::solid(Srgba::gray(0.55)), ShowSpin, RollingResistance(0.02));
        let wheel = commands.spawn((Ball::new(22.0), tyre, at(x, 22.0), Mass(2.0))).id();
        commands.spawn(Joint::slider(hub, body, Dir2::Y).with_limits(-8.0, 7.0));
        commands.spawn((
            Joint::spring(hub, JointEnd::local(body, vec2(x, 0.0)), 2500.0, 160.0),
            Paint::solid(Srgba::WHITE),
        ));
        commands.spawn((Axle, Joint::hinge(wheel, hub).with_motor(0.0, 0.0)));
    }
}

fn drive(controls: Controls, mut axles: Query<&mut Joint, With<Axle>>) {
    let [left, right] = controls.sides().map(f32::from);
    let throttle = right - left;
    for mut axle in &mut axles {
        // Clockwise goes right. With no key down, the wheels run free.
        axle.set_if_neq(axle.with_motor(-WHEEL_SPEED * throttle, TORQUE * throttle.abs()));
    }
}

fn follow(
    body: Single<&Transform, With<Body>>,
    mut cameras: Query<&mut Transform, (With<Camera>, Without<Body>)>,
    mut screen: ResMut<Screen>,
) {
    cameras
        .iter_mut()
        .for_each(|mut eye| eye.translation = body.translation + vec3(150.0, 60.0, 0.0));
    screen.status =
        format!("{:.0}% of the way", 100.0 * (body.translation.x / FINISH).clamp(0.0, 1.0));
    screen.banner = if body.translation.x >= FINISH { "You made it" } else { "" };
}
