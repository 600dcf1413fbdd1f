//! The inspector in a game that uses egui itself. Click to drop a ball.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_physics_toy::{inspector::pointer_is_on_inspector, prelude::*};

fn main() {
    let clicked = input_just_pressed(MouseButton::Left).and_then(not(pointer_is_on_inspector));
    App::new()
        .add_plugins((DefaultPlugins, PhysicsToyPlugin::default(), PhysicsInspectorPlugin))
        // Only for the game's own label. The inspector needs none, and does not mind the order.
        .add_plugins(EguiPlugin::default())
        .insert_resource(Gravity(vec2(0.0, -1000.0)))
        .add_systems(Startup, build_bowl)
        .add_systems(Update, drop_ball.run_if(clicked))
        .add_systems(EguiPrimaryContextPass, show_label)
        .run();
}

fn build_bowl(mut commands: Commands) {
    commands.spawn(Camera2d);
    let rim = [vec2(-385.0, 150.0), vec2(-290.0, -280.0), vec2(-5.0, -280.0), vec2(90.0, 150.0)];
    for ends in rim.windows(2) {
        commands.spawn((Wall::new(ends[0], ends[1]), WallPaint::new(Color::WHITE, 4.0)));
    }
}

fn drop_ball(mut commands: Commands, window: Single<&Window>, time: Res<Time>) {
    let Some(cursor) = window.cursor_position() else { return };
    let position = (cursor - window.size() / 2.0) * vec2(1.0, -1.0);
    commands.spawn((
        Ball::new(24.0),
        Surface::new(0.7, 0.2),
        Transform::from_translation(position.extend(0.0)),
        Paint::solid(Color::hsl(time.elapsed_secs() * 90.0 % 360.0, 0.8, 0.6)),
    ));
}

fn show_label(mut contexts: EguiContexts) -> Result {
    egui::Area::new("hint".into())
        .fixed_pos([16.0, 16.0])
        .show(contexts.ctx_mut()?, |ui| ui.heading("Click to drop a ball"));
    Ok(())
}
