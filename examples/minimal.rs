//! A ball bounces in a box.

use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsToyPlugin::default()))
        .insert_resource(Gravity(vec2(0.0, -1000.0)))
        .add_systems(Startup, |mut commands: Commands| {
            let arena = Arena::new(Rect::new(-380.0, -280.0, 380.0, 280.0), Surface::new(0.9, 0.0));
            commands.spawn(Camera2d);
            commands.spawn((arena, WallPaint::new(Color::WHITE, 4.0)));
            commands.spawn((
                Ball::new(30.0),
                Velocity(vec2(400.0, 600.0)),
                Paint::solid(Srgba::RED),
            ));
        })
        .run();
}
