//! Chooses which sounds are heard, and how loudly.

use super::{Muted, Sound};
use crate::platform::speaker::Speaker;
use bevy::prelude::*;

/// Only the loudest few of a frame are played, or a break would clip.
const MOST_AT_ONCE: usize = 3;

/// An impact that is slower than this, in metres a second, is not heard.
const QUIETEST: f32 = 0.02;

pub fn plugin(app: &mut App) {
    match Speaker::open() {
        Ok(speaker) => {
            _ = app.insert_non_send(speaker).insert_resource(Muted(false)).add_systems(Update, play)
        }
        Err(error) => info!("There will be no sound: {error}"),
    }
}

fn play(mut sounds: MessageReader<Sound>, muted: Res<Muted>, speaker: NonSend<Speaker>) {
    let mut heard: Vec<_> =
        sounds.read().filter(|sound| !muted.0 && sound.speed > QUIETEST).collect();
    heard.sort_by(|a, b| b.speed.total_cmp(&a.speed));
    for (rank, sound) in (1_u8..).zip(heard).take(MOST_AT_ONCE) {
        let samples = sound.samples(speaker.samples_a_second).into_iter();
        speaker.play(samples.map(|sample| 0.7 * sample / f32::from(rank)).collect());
    }
}
