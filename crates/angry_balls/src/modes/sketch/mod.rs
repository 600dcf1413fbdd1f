//! Any scene that is not a table: its bar, its labels, and what the pointer does in it.

pub(super) mod annotations;
#[cfg(test)]
pub(super) mod tests;

use super::{
    Mode,
    scene_bar::{self, SceneBar},
};
use crate::shell::view::View;
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::{inspector::Gesture, prelude::*};

/// How near to a launcher a press is meant for it, in pixels.
const LAUNCHER_REACH: f32 = 28.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (move_targets, launch_rockets).run_if(in_state(Mode::Sketch)));
}

/// `edit` takes the sketch to the lab.
pub fn show(
    ui: &mut egui::Ui,
    world: &mut World,
    frame: egui::Frame,
    edit: fn(&mut egui::Ui, &mut World),
) {
    let bar = SceneBar { after_reset: |_, _| {}, after_pause: edit, hint };
    scene_bar::show(ui, world, frame, bar);
    annotations::draw(&ui.painter_at(ui.available_rect_before_wrap()), world);
}

fn hint(_: &egui::Context, world: &mut World) -> String {
    let prefix = if world.resource::<PhysicsClock>().is_paused() { "Paused. " } else { "" };
    format!("{prefix}{}", scene_bar::scene_hint(world))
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
