//! Shows the last shot again. It plays back what was seen, so it cannot differ.

use super::{
    looks::Looks,
    session::{Phase, Session},
};
use crate::shell::sound::Sound;
use angry_balls_pool::TICK_HZ;
use bevy::prelude::*;

/// Stillness is shown for this many ticks before the shot and after it.
const LEAD: f32 = 128.0;

#[derive(Resource, Default)]
pub struct Replay {
    /// One for each tick.
    tape: Vec<(Looks, Vec<Sound>)>,
    /// The tick that is showing, and the speed.
    playing: Option<(f32, f32)>,
}

impl Replay {
    pub fn is_ready(&self) -> bool {
        !self.tape.is_empty()
    }

    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    pub fn speed(&self) -> Option<f32> {
        self.playing.map(|(_, speed)| speed)
    }

    /// Starts it, or changes its speed. Asking for the speed that it has stops it.
    pub fn toggle(&mut self, speed: f32) {
        let tick = self.playing.map_or(-LEAD * speed, |(tick, _)| tick);
        self.playing =
            Some((tick, speed)).filter(|_| self.is_ready() && self.speed() != Some(speed));
    }

    pub fn stop(&mut self) {
        self.playing = None;
    }

    /// The balls as the last shot began.
    pub fn start(&self) -> Option<&Looks> {
        self.tape.first().map(|(looks, _)| looks)
    }

    pub fn showing(&self) -> Option<&Looks> {
        self.tape.get(self.playing?.0 as usize).or(self.tape.last()).map(|(looks, _)| looks)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Replay>();
}

pub fn record(
    mut replay: ResMut<Replay>,
    session: Res<Session>,
    looks: Res<Looks>,
    mut sounds: MessageReader<Sound>,
) {
    let sounds = sounds.read().copied().collect();
    if let Phase::Rolling(_, ticks) = session.phase {
        // This also drops what has been stepped back over.
        replay.tape.truncate(ticks);
        replay.tape.push((*looks, sounds));
        replay.stop();
    }
}

pub fn advance(mut replay: ResMut<Replay>, time: Res<Time>, mut sounds: MessageWriter<Sound>) {
    let Some((from, speed)) = replay.playing else { return };
    let to = from + time.delta_secs() * speed * TICK_HZ as f32;
    let passed = replay.tape.iter().take(to.ceil() as usize).skip(from.ceil() as usize);
    sounds.write_batch(passed.flat_map(|(_, sounds)| sounds.iter().copied()));
    replay.playing = Some((to, speed)).filter(|_| to < replay.tape.len() as f32 + LEAD * speed);
}
