//! What the pointer does in a scene that is not a pool table, beside the inspector's tools.

use super::view::View;
use crate::table::Table;
use bevy::prelude::*;
use bevy_physics_toy::{inspector::Gesture, prelude::*, scene::RunningScene};

/// How near to a launcher a press is meant for it, in pixels.
const LAUNCHER_REACH: f32 = 28.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (move_targets, launch_rockets).run_if(not(resource_exists::<Table>)));
}

pub fn hint(world: &mut World) -> String {
    let scene = world.resource::<RunningScene>().scene();
    let lines = [&*scene.show().hint, scene.description()];
    lines
        .into_iter()
        .find(|line| !line.is_empty())
        .unwrap_or("Drag a ball to throw it, or click or tap it to edit it in the inspector.")
        .to_owned()
}

fn move_targets(
    mut gestures: MessageReader<Gesture>,
    mut seekers: Query<&mut Seek>,
    view: Res<View>,
    clock: Res<PhysicsClock>,
) {
    // In a pause, the pointer is only for looking.
    for gesture in gestures.read().filter(|_| !clock.is_paused()) {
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
    clock: Res<PhysicsClock>,
    view: Res<View>,
    mut launched: Local<usize>,
) {
    // A press in a pause is only for looking, and so is one that selects a launcher.
    for gesture in gestures.read().filter(|_| !clock.is_paused()) {
        let is_on_launcher = |at: Vec2| {
            let reach = LAUNCHER_REACH * view.lengths_per_pixel;
            launchers.iter().any(|(launcher, _)| launcher.position.distance(at) <= reach)
        };
        if let Gesture::Press { at, .. } = *gesture
            && !is_on_launcher(at)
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
