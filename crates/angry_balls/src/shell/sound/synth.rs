//! Makes each sound from a few dying tones and a puff of noise.

use super::{Sound, Voice};
use bevy_physics_toy::PhysicsRng;
use std::f32::consts::TAU;

/// An impact at this speed, in metres a second, is as loud as any.
const LOUDEST: f32 = 7.0;

/// A tone's hertz, strength, and the seconds in which it falls by e. At 0 Hz it is noise.
type Tone = (f32, f32, f32);

/// When each knock comes, in seconds, and how strong it is.
type Knock = (f32, f32);

const ONCE: &[Knock] = &[(0.0, 1.0)];

impl Voice {
    fn recipe(self) -> (&'static [Tone], &'static [Knock]) {
        match self {
            Self::Cue => (&[(520.0, 0.3, 0.012), (1150.0, 0.2, 0.007), (0.0, 0.15, 0.003)], ONCE),
            Self::Ball => (
                &[
                    (2350.0, 0.3, 0.005),
                    (3600.0, 0.25, 0.004),
                    (5400.0, 0.12, 0.002),
                    (0.0, 0.2, 0.001),
                ],
                ONCE,
            ),
            Self::Rail => (&[(115.0, 0.35, 0.035), (210.0, 0.2, 0.02), (0.0, 0.03, 0.006)], ONCE),
            Self::Pocket => (
                &[(150.0, 0.35, 0.04), (330.0, 0.25, 0.02), (0.0, 0.06, 0.008)],
                &[(0.0, 0.7), (0.11, 1.0), (0.24, 0.45), (0.33, 0.2)],
            ),
            Self::Wood => (&[(290.0, 0.35, 0.025), (640.0, 0.25, 0.014), (0.0, 0.15, 0.008)], ONCE),
            Self::Glass => (
                &[
                    (2900.0, 0.17, 0.05),
                    (4300.0, 0.14, 0.035),
                    (6700.0, 0.08, 0.02),
                    (0.0, 0.15, 0.012),
                ],
                &[(0.0, 1.0), (0.045, 0.5), (0.11, 0.3)],
            ),
            Self::Stone => (&[(150.0, 0.3, 0.025), (900.0, 0.12, 0.006), (0.0, 0.3, 0.015)], ONCE),
            Self::Twang => (&[(130.0, 0.35, 0.09), (262.0, 0.2, 0.06), (0.0, 0.06, 0.04)], ONCE),
            Self::Pop => (
                &[(620.0, 0.4, 0.025), (930.0, 0.15, 0.02), (0.0, 0.15, 0.004)],
                &[(0.0, 1.0), (0.07, 0.6)],
            ),
            Self::Boom => (&[(55.0, 0.45, 0.16), (90.0, 0.2, 0.1), (0.0, 0.25, 0.08)], ONCE),
            Self::Chime => (
                &[(784.0, 0.18, 0.14), (988.0, 0.12, 0.13), (1175.0, 0.1, 0.12)],
                &[(0.0, 0.6), (0.16, 0.7), (0.32, 1.0)],
            ),
        }
    }
}

impl Sound {
    pub fn samples(&self, samples_a_second: u32) -> Vec<f32> {
        let (tones, knocks) = self.voice.recipe();
        let strength = (self.speed / LOUDEST).clamp(0.0, 1.0);
        // A harder blow is over sooner, and so rings higher.
        let loudness = strength.powf(0.7);
        let pitch = 0.85 + 0.3 * strength;
        let seconds = knocks.last().map_or(0.0, |knock| knock.0) + 7.0 * tones[0].2;
        let mut rng = PhysicsRng::seeded(self.speed.to_bits().into());
        let sample = |index: u32| {
            let time = index as f32 / samples_a_second as f32;
            let noise = rng.between(-1.0, 1.0);
            let ring = |&(start, force): &Knock| {
                let since = time - start;
                let tone = |&(hertz, share, decay): &Tone| {
                    share
                        * (-since / decay).exp()
                        * if hertz > 0.0 { (TAU * hertz * pitch * since).sin() } else { noise }
                };
                if since < 0.0 { 0.0 } else { force * tones.iter().map(tone).sum::<f32>() }
            };
            loudness * knocks.iter().map(ring).sum::<f32>()
        };
        (0..(seconds * samples_a_second as f32) as u32).map(sample).collect()
    }
}

#[test]
fn each_sound_grows_with_its_impact_never_clips_and_dies_away() {
    use Voice::*;
    for voice in [Cue, Ball, Rail, Pocket, Wood, Glass, Stone, Twang, Pop, Boom, Chime] {
        let peaks = [0.1, 1.0, 5.0, 100.0].map(|speed| {
            let samples = Sound { voice, speed }.samples(44_100);
            assert!(samples.last().unwrap().abs() < 1e-3);
            samples.into_iter().fold(0.0, |peak, sample| sample.abs().max(peak))
        });
        assert!(
            peaks.is_sorted() && peaks[0] > 0.01 && peaks[2] > 8.0 * peaks[0] && peaks[3] < 1.0,
            "{voice:?}: {peaks:?}"
        );
    }
}
