//! Runs the same scenes on bevy_physics_toy, Avian and Rapier, and prints them side by side.

mod accuracy;
mod chart;
mod engines;
#[cfg(feature = "frames")]
mod frames;
mod hostile;
mod particles;
mod pool;
mod quality;
mod scale;
mod scenes;
mod speed;

use clap::{Parser, Subcommand};
use scenes::Kind;

/// Times whole headless Bevy updates at 60 Hz. With no command, it runs `speed`.
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Each scene on each engine
    Speed(speed::Options),
    /// Time and memory for 100,000 balls, against 10,000
    Scale,
    /// Energy, cut angles and a cradle, with each peer also at its best setting
    Accuracy,
    /// Scenes that are meant to be too much
    Hostile,
    /// A million particles in a cloud, and 100,000 as entities
    Particles,
    /// Whole frames of 100,000 particles, against bevy_enoki and bevy_hanabi
    #[cfg(feature = "frames")]
    Frames,
    /// The prediction of an 8-ball break
    Pool,
    /// The bytes that each ball of a scene takes, which needs a fresh process
    #[command(hide = true)]
    Memory { scene: Kind, balls: u32 },
}

fn main() -> std::io::Result<()> {
    match Options::parse().command.unwrap_or(Command::Speed(speed::Options::default())) {
        Command::Speed(options) => speed::compare(&options)?,
        Command::Scale => scale::compare()?,
        Command::Accuracy => accuracy::compare(),
        Command::Hostile => hostile::time_all(),
        Command::Particles => particles::compare(),
        #[cfg(feature = "frames")]
        Command::Frames => frames::compare(),
        Command::Pool => pool::time_breaks(),
        Command::Memory { scene, balls } => scale::print_memory(scene, balls),
    }
    Ok(())
}
