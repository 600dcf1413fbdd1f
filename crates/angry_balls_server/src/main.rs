//! `angry-balls serve` as a program of its own, which builds without the renderer.

use angry_balls_server::{Options, serve};
use clap::Parser;
use std::process::ExitCode;

/// Serves the site of Angry Balls, and referees games between friends
#[derive(Parser)]
#[command(name = "angry-balls-server", version)]
struct Cli {
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    serve(&Cli::parse().options).map_or_else(
        |problem| {
            eprintln!("error: {problem}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
