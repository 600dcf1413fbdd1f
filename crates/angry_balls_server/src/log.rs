//! What the operator is told. It names no room and no player: a room's name is the key to watching it.

use std::io::{self, Write};

pub fn warn(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}
