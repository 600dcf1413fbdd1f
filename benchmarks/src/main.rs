//! Runs the same scenes on bevy_physics_toy, Avian, Rapier and Box2D, and prints them side by side.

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
mod sparks;
mod speed;
mod structures;
mod timing;

use clap::{Parser, Subcommand};
use scenes::Kind;
use std::num::NonZeroUsize;

/// Times whole headless Bevy updates at 60 Hz. With no command, it runs `speed`.
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    /// `speed`, `structures`, `scale` and `sparks` give the median of this many runs
    #[arg(long, global = true, default_value = "5")]
    runs: NonZeroUsize,
}

#[derive(Subcommand)]
enum Command {
    /// Each scene on each engine
    Speed(speed::Options),
    /// Our time and memory by the number of balls, their order, their company, and threads
    Scale,
    /// Energy, cut angles and a cradle, with each peer also at its best setting
    Accuracy,
    /// A pyramid, a tower, a net, ropes and pendulums on each engine
    Structures(structures::Options),
    /// Scenes that are meant to be too much
    Hostile,
    /// A million particles in a cloud, and 100,000 as entities
    Particles,
    /// The million-sparks scene, on one thread and two
    Sparks,
    /// Whole frames of 100,000 particles, against bevy_enoki and bevy_hanabi
    #[cfg(feature = "frames")]
    Frames,
    /// The prediction of an 8-ball break
    Pool,
    /// The bytes that each ball of a scene takes, which needs a fresh process
    #[command(hide = true)]
    Memory { scene: Kind, balls: u32 },
    /// The time of the pile on this many threads, which needs one too
    #[command(hide = true)]
    PileTime { threads: usize },
}

fn main() -> std::io::Result<()> {
    let Options { command, runs } = Options::parse();
    match command.unwrap_or(Command::Speed(speed::Options::default())) {
        Command::Speed(options) => speed::compare(&options, runs.get())?,
        Command::Scale => scale::compare(runs.get())?,
        Command::Accuracy => accuracy::compare(),
        Command::Structures(options) => structures::compare(&options, runs.get()),
        Command::Hostile => hostile::time_all(),
        Command::Particles => particles::compare(),
        Command::Sparks => sparks::compare(runs.get())?,
        #[cfg(feature = "frames")]
        Command::Frames => frames::compare(),
        Command::Pool => pool::time_breaks(),
        Command::Memory { scene, balls } => scale::print_memory(scene, balls),
        Command::PileTime { threads } => scale::print_pile_time(threads),
    }
    Ok(())
}
