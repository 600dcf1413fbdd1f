//! What a click does in a scene that is not a pool table.

use super::{pointer::Gesture, stage::Stage};
use crate::table::Table;
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// The golden angle, in degrees, which keeps successive hues apart.
const HUE_STEP: f32 = 137.5;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, answer_clicks);
}

pub fn hint(world: &mut World) -> String {
    if !world.resource::<Behaviours>().is_enabled(WALLS) {
        return "Walls are switched off in the inspector, so nothing holds the balls.".to_owned();
    }
    let has_launcher = world.query::<&Launcher>().iter(world).next().is_some();
    let click = if has_launcher { "Click to launch a rocket." } else { "Click to add a ball." };
    let stage = world.resource::<Stage>();
    format!("{click} {}", stage.scenes[stage.current].scene.description())
}

fn answer_clicks(
    mut commands: Commands,
    mut gestures: MessageReader<Gesture>,
    launchers: Query<&Launcher>,
    (stage, gravity, table): (Res<Stage>, Res<Gravity>, Option<Res<Table>>),
    mut hue: Local<f32>,
) {
    for gesture in gestures.read() {
        let (&Gesture::Press { at, .. }, None) = (gesture, &table) else { continue };
        *hue = (*hue + HUE_STEP) % 360.0;
        let distance = |launcher: &Launcher| launcher.position.distance(at);
        if let Some(launcher) = launchers.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        {
            let velocity = velocity_to_peak_at(at - launcher.position, gravity.0);
            commands.spawn(launcher.shell(
                launcher.position,
                velocity.unwrap_or(launcher.velocity),
                *hue,
            ));
        } else {
            commands.spawn((
                Ball::new(stage.view.size().min_element() / 20.0),
                Transform::from_translation(at.extend(0.0)),
                Paint::solid(Color::hsl(*hue, 0.75, 0.58)),
            ));
        }
    }
}

/// The launch whose apex is at `offset`, if that is uphill.
fn velocity_to_peak_at(offset: Vec2, gravity: Vec2) -> Option<Vec2> {
    let seconds = (-2.0 * offset.dot(gravity) / gravity.length_squared()).sqrt();
    Some(offset / seconds - 0.5 * gravity * seconds).filter(|velocity| velocity.is_finite())
}
