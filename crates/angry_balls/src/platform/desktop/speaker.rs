//! Plays sounds on the default audio device.
//!
//! It uses cpal itself, since turning on Bevy's audio, or rodio, would rebuild all of Bevy.

use crate::common::Failure;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
    mpsc,
};

/// If the device stops taking sounds, no more than this many wait for it.
const QUEUE: usize = 16;

pub struct Speaker {
    /// It plays for as long as this is kept.
    _stream: cpal::Stream,
    device: Option<cpal::DeviceId>,
    has_failed: Arc<AtomicBool>,
    sounds: mpsc::SyncSender<Vec<f32>>,
    pub samples_a_second: u32,
}

impl Speaker {
    pub fn open() -> Result<Self, Failure> {
        let device =
            cpal::default_host().default_output_device().ok_or("there is no audio device")?;
        let config = device.default_output_config()?.config();
        let (sounds, arrivals) = mpsc::sync_channel::<Vec<f32>>(QUEUE);
        let channels = usize::from(config.channels).max(1);
        let mut playing = Vec::new();
        let mix = move |output: &mut [f32], _: &_| {
            playing.extend(arrivals.try_iter().map(Vec::into_iter));
            for frame in output.chunks_mut(channels) {
                frame.fill(
                    playing.iter_mut().filter_map(Iterator::next).sum::<f32>().clamp(-1.0, 1.0),
                );
            }
            playing.retain(|rest| rest.len() > 0);
        };
        let has_failed = Arc::new(AtomicBool::new(false));
        let failure = has_failed.clone();
        let note_failure = move |error| {
            // A gap in the sound passes by itself.
            if !matches!(error, cpal::StreamError::BufferUnderrun) {
                failure.store(true, Ordering::Relaxed);
            }
        };
        let stream = device.build_output_stream(&config, mix, note_failure, None)?;
        stream.play()?;
        Ok(Self {
            _stream: stream,
            device: device.id().ok(),
            has_failed,
            sounds,
            samples_a_second: config.sample_rate,
        })
    }

    /// Whether its device has gone, or another has become the default.
    pub fn is_stale(&self) -> bool {
        let usual = cpal::default_host().default_output_device();
        self.has_failed.load(Ordering::Relaxed)
            || usual.and_then(|device| device.id().ok()) != self.device
    }

    pub fn play(&self, samples: Vec<f32>) {
        let _ = self.sounds.try_send(samples);
    }
}
