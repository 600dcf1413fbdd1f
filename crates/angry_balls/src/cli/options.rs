//! The command line.

use crate::common::choices::{GAMES, LEVELS, choice};
use angry_balls_pool::{Kind, Level, Table};
use bevy_physics_toy::LaneWidth;
use clap::{
    Args, Parser, Subcommand,
    builder::{PathBufValueParser, TypedValueParser},
};
use physics_toy_files::expand_home;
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
    /// Print the part of a link to a scene that starts with its #
    Link(LinkOptions),
    /// Have two computer players play pool with no window, and print who won
    Match(MatchOptions),
    /// Play the pool shot in a link with no window, and print where the balls stop
    Replay(ReplayOptions),
    /// Serve the site, and referee games between friends, with no window
    Serve(angry_balls_server::Options),
}

impl Default for Command {
    fn default() -> Self {
        Self::Play(PlayOptions {
            scene: crate::game::links::POOL.into(),
            screenshot: None,
            after: 0.0,
        })
    }
}

#[derive(Args)]
pub struct PlayOptions {
    /// A built-in scene's name, a scene file, a link, a friend's invitation, or a game: 8-ball, 9-ball, snooker, 6-reds,
    /// three-cushion, practice, drill-1 to drill-20, slingshot, or lab
    #[arg(value_parser = path())]
    pub scene: PathBuf,
    /// Save a picture of the window, then exit
    #[arg(long, value_name = "FILE.png", value_parser = path().try_map(png))]
    pub screenshot: Option<PathBuf>,
    /// How long the scene runs before the picture
    #[arg(long, value_name = "SECONDS", default_value = "1", requires = "screenshot")]
    #[arg(value_parser = seconds, allow_negative_numbers = true)]
    pub after: f64,
}

#[derive(Args)]
pub struct LinkOptions {
    /// A built-in scene's name, or a scene file
    #[arg(value_parser = path())]
    pub scene: PathBuf,
}

#[derive(Args)]
pub struct SimOptions {
    /// A built-in scene's name, a scene file, or a link from the lab
    #[arg(value_parser = path())]
    pub scene: PathBuf,
    /// How much time to simulate
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: f64,
    /// Print one JSON object, with every body in full precision
    #[arg(long)]
    pub json: bool,
    /// Behaviours to switch off, such as gravity,circle-collision
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    pub off: Vec<String>,
    /// Behaviours to switch on, if the scene has them off
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    pub on: Vec<String>,
    /// Write each body's motion and each joint's load at every tick. With `-`, print only that
    #[arg(long, value_name = "FILE", value_parser = path())]
    pub csv: Option<PathBuf>,
    /// Threads in Bevy's compute pool. The result does not depend on it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    /// The solver's vector instructions. The result does not depend on it
    #[arg(long, value_name = "widest|baseline|scalar", default_value = "widest", value_parser = |text: &str| choice(text, &LANES))]
    pub lanes: LaneWidth,
    /// Replaces the scene's random seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct MatchOptions {
    /// The rules: 8-ball, 9-ball, snooker, 6-reds or three-cushion
    #[arg(long, value_name = "GAME", default_value = "8-ball", value_parser = |text: &str| choice(text, &GAMES[..GAMES.len() - 1]))]
    pub game: Kind,
    /// Two of easy, medium, hard and expert. They take turns to break
    #[arg(long, value_name = "LEVEL,LEVEL", default_value = "hard,easy", value_parser = levels)]
    pub players: [Level; 2],
    /// A pool table's length in feet, which is 7 unless given
    #[arg(long, value_name = "7|9", value_parser = |text: &str| choice(text, &TABLES))]
    pub table: Option<Table>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    pub games: u32,
    /// Fixes every game
    #[arg(long, value_name = "S", default_value = "0")]
    pub seed: u64,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ReplayOptions {
    /// A link from the game in a browser, in quotes
    pub link: String,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

const LANES: [(&str, LaneWidth); 3] = [
    ("widest", LaneWidth::Widest),
    ("baseline", LaneWidth::Baseline),
    ("scalar", LaneWidth::Scalar),
];
const TABLES: [(&str, Table); 2] = [("7", Table::SevenFoot), ("9", Table::NineFoot)];

fn levels(text: &str) -> Result<[Level; 2], String> {
    let (first, second) = text.split_once(',').ok_or("it takes two levels, such as hard,easy")?;
    Ok([choice(first, &LEVELS)?, choice(second, &LEVELS)?])
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.ok_or("it must be a number of seconds, from 0 to 1e9, with a dot for a decimal point")
}

/// A shell leaves `~` alone in quotes, and after `--csv=`.
fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| expand_home(&path))
}

fn png(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    is_png.then_some(path).ok_or("the file's name must end in .png")
}
