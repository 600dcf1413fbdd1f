//! Standard output and standard error, which may be a terminal, a file, or a pipe that has closed.

use crate::common::Failure;
use bevy::{
    log::{BoxedFmtLayer, Level, LogPlugin, tracing_subscriber::fmt},
    prelude::*,
};
use physics_toy_files::cause;
use std::io::{self, ErrorKind, Write};

/// Writes a command's result.
pub fn print(text: String) -> Result<(), Failure> {
    let mut output = io::stdout();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {}", cause(&error)).into())
        }
        _ => Ok(()),
    }
}

/// Says why the program ends. If nobody is listening, the exit status must do.
pub fn print_error(error: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "error: {error}");
}

/// Sends warnings to standard error, in colour only if that is a terminal.
pub fn log_plugin() -> LogPlugin {
    fn layer(_: &mut App) -> Option<BoxedFmtLayer> {
        let plain = fmt::Layer::default().without_time().with_target(false);
        Some(Box::new(plain.with_writer(anstream::stderr).log_internal_errors(false)))
    }
    LogPlugin { level: Level::WARN, fmt_layer: layer, ..default() }
}
