//! Plays sounds on the default audio device.

use super::{Muted, Sound, synth::SAMPLES_A_SECOND};
use bevy::prelude::*;
use rodio::{DeviceSinkBuilder, MixerDeviceSink, buffer::SamplesBuffer};
use std::num::NonZero;

/// Only the loudest few of a frame are played, or a break would clip.
const MOST_AT_ONCE: usize = 3;

/// An impact that is slower than this, in metres a second, is not heard.
const QUIETEST: f32 = 0.02;

const RATE: NonZero<u32> = NonZero::new(SAMPLES_A_SECOND).unwrap();

pub fn plugin(app: &mut App) {
    match DeviceSinkBuilder::open_default_sink() {
        Ok(mut sink) => {
            sink.log_on_drop(false);
            app.insert_non_send(sink).insert_resource(Muted(false)).add_systems(Update, play);
        }
        Err(error) => info!("There will be no sound: {error}"),
    }
}

fn play(mut sounds: MessageReader<Sound>, muted: Res<Muted>, sink: NonSend<MixerDeviceSink>) {
    let mut heard: Vec<_> =
        sounds.read().filter(|sound| !muted.0 && sound.speed > QUIETEST).collect();
    heard.sort_by(|a, b| b.speed.total_cmp(&a.speed));
    for (rank, sound) in (1_u8..).zip(heard).take(MOST_AT_ONCE) {
        let samples: Vec<_> =
            sound.samples().into_iter().map(|sample| 0.7 * sample / f32::from(rank)).collect();
        sink.mixer().add(SamplesBuffer::new(NonZero::<u16>::MIN, RATE, samples));
    }
}
