//! Angry Balls: a pool table and physics sketches, in a window or on the command line.

mod cli;
mod felt;
mod matches;
mod pictures;
mod play;
mod pool;
mod progress;
mod scenes;
mod sim;
mod sound;
mod table;

use bevy_physics_toy::UnknownBehaviour;
use clap::Parser;
use cli::{Cli, Command};
use std::{
    error::Error,
    io::{self, ErrorKind, Write},
    process::ExitCode,
};

/// Its text is shown to the user as it is.
type Failure = Box<dyn Error>;

fn main() -> ExitCode {
    let outcome = match Cli::parse().command.unwrap_or_default() {
        Command::List => scenes::list().and_then(print),
        Command::Play(options) => play::run(options),
        Command::Match(options) => matches::run(&options).and_then(print),
        Command::Sim(options) => sim::run(&options).and_then(print),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            // Only the app knows its behaviours, so the parser cannot catch this misuse.
            ExitCode::from(if failure.is::<UnknownBehaviour>() { 2 } else { 1 })
        }
    }
}

fn print(text: String) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}").into())
        }
        _ => Ok(()),
    }
}
