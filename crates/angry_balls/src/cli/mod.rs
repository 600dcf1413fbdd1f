//! The program on a desktop: its command line, and what each command does.

mod matches;
mod options;
mod output;
mod progress;
mod replay;
mod screenshot;
mod sim;
mod startup;
mod terminal;
mod window;

use crate::common::{Failure, scenes};
use bevy_physics_toy::{UnknownBehaviour, scene::PhysicsScene};
use clap::Parser;
use options::{Cli, Command};
use physics_toy_files::unknown_name;
use std::{path::Path, process::ExitCode};
use terminal::print;

pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command.unwrap_or_default() {
        Command::List => list().and_then(print),
        Command::Play(options) => window::run(options),
        Command::Link(options) => link(&options.scene).and_then(print),
        Command::Match(options) => matches::run(&options).and_then(print),
        Command::Replay(options) => replay::run(&options).and_then(print),
        Command::Serve(options) => angry_balls_server::serve(&options).map_err(Failure::from),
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

fn link(scene: &Path) -> Result<String, Failure> {
    Ok(find_scene(scene)?.to_link()? + "\n")
}

fn find_scene(name_or_path: &Path) -> Result<PhysicsScene, Failure> {
    if let Some(index) = scenes::built_in_index(name_or_path) {
        return Ok(scenes::load(index)?);
    }
    if let Some(level) = scenes::level_index(name_or_path) {
        return Ok(scenes::load_level(level)?);
    }
    let shown = name_or_path.to_string_lossy();
    if !name_or_path.exists()
        && let Some(scene) = scenes::reader().read_link(&shown)?
    {
        return Ok(scene);
    }
    if matches!(name_or_path.try_exists(), Ok(false)) {
        let advice = unknown_name("built-in scene", &shown, scenes::BUILT_IN.map(|(name, _)| name));
        return Err(format!("there is no file `{shown}`, and {advice}").into());
    }
    Ok(scenes::reader().read(name_or_path)?)
}
