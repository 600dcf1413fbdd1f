//! Angry Balls: a pool table and physics sketches, in a window, in a browser or on the command line.

#[cfg(target_family = "wasm")]
mod browser;
mod choices;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod felt;
mod headless;
mod pictures;
mod play;
mod pool;
mod scenes;
mod sound;
mod table;

// Each has `run`, `fresh_seed` and `speaker`.
#[cfg(target_family = "wasm")]
use browser as platform;
#[cfg(not(target_family = "wasm"))]
use desktop as platform;

/// Its text is shown to the user as it is.
type Failure = Box<dyn std::error::Error>;

fn main() -> std::process::ExitCode {
    platform::run()
}
