//! Angry Balls: a pool table and physics sketches, in a window, in a browser or on the command line.

#[cfg(not(target_family = "wasm"))]
mod cli;
mod common;
mod game;
mod modes;
mod platform;
mod shell;
#[cfg(target_family = "wasm")]
mod site;

fn main() -> std::process::ExitCode {
    #[cfg(not(target_family = "wasm"))]
    return cli::run();
    #[cfg(target_family = "wasm")]
    site::run()
}
