//! The program on a desktop: its command line, window, files and speaker.

mod cli;
mod matches;
mod output;
mod progress;
mod replay;
pub mod saves;
mod screenshot;
mod sim;
#[cfg(has_sound)]
pub mod speaker;
mod startup;
mod terminal;
mod window;

use crate::{Failure, scenes};
use bevy_physics_toy::{UnknownBehaviour, scene::PhysicsScene, unknown_name};
use clap::Parser;
use cli::{Cli, Command};
use std::{path::Path, process::ExitCode, time::SystemTime};
use terminal::print;

pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command.unwrap_or_default() {
        Command::List => list().and_then(print),
        Command::Play(options) => window::run(options),
        Command::Match(options) => matches::run(&options).and_then(print),
        Command::Replay(options) => replay::run(&options).and_then(print),
        Command::Sim(options) => sim::run(&options).and_then(print),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            terminal::print_error(&failure);
            // Only the app knows its behaviours, so the parser cannot catch this misuse.
            ExitCode::from(if failure.is::<UnknownBehaviour>() { 2 } else { 1 })
        }
    }
}

fn list() -> Result<String, Failure> {
    let line =
        |(index, (name, _))| Ok(format!("{name:<15} {}\n", scenes::load(index)?.description()));
    scenes::BUILT_IN.into_iter().enumerate().map(line).collect()
}

pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as u64)
}

fn find_scene(name_or_path: &Path) -> Result<PhysicsScene, Failure> {
    if let Some(index) = scenes::built_in_index(name_or_path) {
        return Ok(scenes::load(index)?);
    }
    if matches!(name_or_path.try_exists(), Ok(false)) {
        let shown = name_or_path.to_string_lossy();
        let advice = unknown_name("built-in scene", &shown, scenes::BUILT_IN.map(|(name, _)| name));
        return Err(format!("there is no file `{shown}`, and {advice}").into());
    }
    Ok(scenes::reader().read(name_or_path)?)
}
