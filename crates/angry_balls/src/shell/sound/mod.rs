//! Sounds, and the mute. With no audio in the build or on the machine, the game is silent.

#[cfg(has_sound)]
mod mixer;
#[cfg(any(test, has_sound))]
mod synth;

use super::action::Action;
use bevy::prelude::*;
use bevy_egui::egui::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    Cue,
    Ball,
    Rail,
    Pocket,
    Wood,
    Glass,
    Stone,
    Twang,
    Pop,
    Boom,
    Chime,
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub voice: Voice,
    /// Of the impact, in metres a second.
    pub speed: f32,
}

/// It is there only if there is something to hear.
#[derive(Resource, Default)]
struct Muted(bool);

pub fn plugin(_app: &mut App) {
    #[cfg(has_sound)]
    mixer::plugin(_app);
}

pub fn mute_action(world: &World) -> Action {
    let muted = world.get_resource::<Muted>();
    let label = if muted.is_some() { "Mute" } else { "No sound" };
    let why = "There is no audio device, or on Linux this was built without `--features sound`";
    Action::new(label, Key::M, |world| world.resource_mut::<Muted>().0 ^= true)
        .selected(muted.is_some_and(|muted| muted.0))
        .only_if(muted.is_some(), why)
}
