//! What the pointer does in a scene that is not a pool table, beside the inspector's tools.

use super::view::View;
use crate::table::Table;
use bevy::prelude::*;
use bevy_physics_toy::{inspector::Gesture, prelude::*, scene::RunningScene};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (move_targets, launch_rockets).run_if(not(resource_exists::<Table>)));
}

pub fn hint(world: &mut World) -> String {
    let scene = world.resource::<RunningScene>().scene();
    let lines = [&*scene.show().hint, scene.description()];
    lines
        .into_iter()
        .find(|line| !line.is_empty())
        .unwrap_or("Drag a ball to throw it, or click it to edit it.")
        .to_owned()
}

fn move_targets(
    mut gestures: MessageReader<Gesture>,
    mut seekers: Query<&mut Seek>,
    view: Res<View>,
) {
    for gesture in gestures.read() {
        if let Gesture::Move { to } | Gesture::Press { at: to, .. } = *gesture
            && view.space.contains(view.to_pixel(to))
        {
            seekers.iter_mut().for_each(|mut seek| seek.target = to);
        }
    }
}

/// The launchers take turns, so that every kind of shell is seen.
fn launch_rockets(
    mut commands: Commands,
    mut gestures: MessageReader<Gesture>,
    launchers: Query<(&Launcher, Option<&SparksInto>)>,
    gravity: Res<Gravity>,
    mut launched: Local<usize>,
) {
    for gesture in gestures.read() {
        if let Gesture::Press { at, .. } = *gesture
            && let Some((launcher, cloud)) =
                launchers.iter().nth(*launched % launchers.count().max(1))
        {
            let velocity =
                velocity_to_peak_at(at - launcher.position, gravity.0).unwrap_or(launcher.velocity);
            let mut shell = commands.spawn(launcher.shell(
                launcher.position,
                velocity,
                Paint::nth_color(*launched).hue(),
            ));
            if let Some(&cloud) = cloud {
                shell.insert(cloud);
            }
            *launched += 1;
        }
    }
}

/// The launch whose apex is at `offset`, if that is uphill.
fn velocity_to_peak_at(offset: Vec2, gravity: Vec2) -> Option<Vec2> {
    let seconds = (-2.0 * offset.dot(gravity) / gravity.length_squared()).sqrt();
    Some(offset / seconds - 0.5 * gravity * seconds).filter(|velocity| velocity.is_finite())
}
