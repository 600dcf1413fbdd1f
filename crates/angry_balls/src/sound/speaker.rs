//! Plays sounds on the default audio device.
//!
//! It uses cpal itself, since turning on Bevy's audio, or rodio, would rebuild all of Bevy.

use super::{Muted, Sound};
use crate::Failure;
use bevy::prelude::*;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use std::sync::mpsc;

/// Only the loudest few of a frame are played, or a break would clip.
const MOST_AT_ONCE: usize = 3;

/// An impact that is slower than this, in metres a second, is not heard.
const QUIETEST: f32 = 0.02;

/// If the device stops taking sounds, no more than this many wait for it.
const QUEUE: usize = 16;

struct Speaker {
    /// It plays for as long as this is kept.
    _stream: cpal::Stream,
    sounds: mpsc::SyncSender<Vec<f32>>,
    samples_a_second: u32,
}

pub fn plugin(app: &mut App) {
    match open() {
        Ok(speaker) => {
            _ = app.insert_non_send(speaker).insert_resource(Muted(false)).add_systems(Update, play)
        }
        Err(error) => info!("There will be no sound: {error}"),
    }
}

fn open() -> Result<Speaker, Failure> {
    let device = cpal::default_host().default_output_device().ok_or("there is no audio device")?;
    let config = device.default_output_config()?.config();
    let (sounds, arrivals) = mpsc::sync_channel::<Vec<f32>>(QUEUE);
    let (channels, mut playing) = (usize::from(config.channels).max(1), Vec::new());
    let mix = move |output: &mut [f32], _: &_| {
        playing.extend(arrivals.try_iter().map(Vec::into_iter));
        for frame in output.chunks_mut(channels) {
            frame.fill(playing.iter_mut().filter_map(Iterator::next).sum::<f32>().clamp(-1.0, 1.0));
        }
        playing.retain(|rest| rest.len() > 0);
    };
    let stream = device.build_output_stream(
        &config,
        mix,
        |error| warn_once!("The sound failed: {error}"),
        None,
    )?;
    stream.play()?;
    Ok(Speaker { _stream: stream, sounds, samples_a_second: config.sample_rate })
}

fn play(mut sounds: MessageReader<Sound>, muted: Res<Muted>, speaker: NonSend<Speaker>) {
    let mut heard: Vec<_> =
        sounds.read().filter(|sound| !muted.0 && sound.speed > QUIETEST).collect();
    heard.sort_by(|a, b| b.speed.total_cmp(&a.speed));
    for (rank, sound) in (1_u8..).zip(heard).take(MOST_AT_ONCE) {
        let samples = sound.samples(speaker.samples_a_second).into_iter();
        let _ =
            speaker.sounds.try_send(samples.map(|sample| 0.7 * sample / f32::from(rank)).collect());
    }
}
