//! Chooses which sounds are heard, and how loudly.

use super::{Muted, Sound};
use crate::platform::speaker::Speaker;
use bevy::prelude::*;
use std::time::Duration;

/// Only the loudest few of a frame are played, or a break would clip.
const MOST_AT_ONCE: usize = 3;

/// An impact that is slower than this, in metres a second, is not heard.
const QUIETEST: f32 = 0.02;

/// The device is checked before a sound, but no more often than this.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The speaker, if there is a device, and when that was last checked.
#[derive(Default)]
struct Output {
    speaker: Option<Speaker>,
    checked: Duration,
}

pub fn plugin(app: &mut App) {
    let speaker = Speaker::open().inspect_err(|error| info!("There is no sound: {error}")).ok();
    if speaker.is_some() {
        app.init_resource::<Muted>();
    }
    app.insert_non_send(Output { speaker, ..default() }).add_systems(Update, play);
}

fn play(
    mut commands: Commands,
    mut sounds: MessageReader<Sound>,
    mut output: NonSendMut<Output>,
    muted: Option<Res<Muted>>,
    time: Res<Time<Real>>,
) {
    let is_muted = muted.is_some_and(|muted| muted.0);
    let mut heard: Vec<_> =
        sounds.read().filter(|sound| !is_muted && sound.speed > QUIETEST).collect();
    if heard.is_empty() {
        return;
    }
    if time.elapsed() > output.checked + CHECK_INTERVAL {
        output.checked = time.elapsed();
        if output.speaker.as_ref().is_none_or(Speaker::is_stale) {
            // The old one goes first, as a device may take only one stream.
            output.speaker = None;
            output.speaker = Speaker::open().ok();
        }
    }
    let Some(speaker) = &output.speaker else { return };
    commands.init_resource::<Muted>();
    heard.sort_by(|a, b| b.speed.total_cmp(&a.speed));
    for (rank, sound) in (1_u8..).zip(heard).take(MOST_AT_ONCE) {
        let samples = sound.samples(speaker.samples_a_second).into_iter();
        speaker.play(samples.map(|sample| 0.7 * sample / f32::from(rank)).collect());
    }
}
