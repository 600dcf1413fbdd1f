//! The command line.

use crate::scenes;
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;

/// A pool table and physics sketches. With no command, opens the game.
#[derive(Parser)]
#[command(name = "angry-balls", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the built-in scenes
    List,
    /// Open a scene in a window
    Play(PlayOptions),
    /// Run a scene with no window, and print where it ends
    Sim(SimOptions),
}

impl Default for Command {
    fn default() -> Self {
        Self::Play(PlayOptions {
            scene: scenes::BUILT_IN[0].0.into(),
            screenshot: None,
            after: 0.0,
        })
    }
}

#[derive(Args)]
pub struct PlayOptions {
    /// A built-in scene's name, or a scene file
    pub scene: PathBuf,
    /// Save a picture of the window, then exit
    #[arg(long, value_name = "FILE.png", value_parser = png_path)]
    pub screenshot: Option<PathBuf>,
    /// How long the scene runs before the picture
    #[arg(long, value_name = "SECONDS", default_value = "1", requires = "screenshot")]
    #[arg(value_parser = seconds, allow_negative_numbers = true)]
    pub after: f64,
}

#[derive(Args)]
pub struct SimOptions {
    /// A built-in scene's name, or a scene file
    pub scene: PathBuf,
    /// How much time to simulate
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: f64,
    /// Print one JSON object, with every ball in full precision
    #[arg(long)]
    pub json: bool,
    /// Behaviours to switch off, such as gravity,circle-collision
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    pub off: Vec<String>,
    /// Behaviours to switch on, if the scene has them off
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    pub on: Vec<String>,
    /// Write every ball's position and velocity at every tick
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Threads for Bevy's task pools. The result does not depend on it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    /// Replaces the scene's random seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.ok_or("it must be a number of seconds, from 0 to 1e9")
}

fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    is_png.then_some(path).ok_or("the file's name must end in .png")
}
