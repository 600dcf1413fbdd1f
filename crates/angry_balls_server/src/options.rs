//! The command line.

use clap::{
    Args,
    builder::{PathBufValueParser, TypedValueParser},
    value_parser,
};
use physics_toy_files::expand_home;
use std::{
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
};

/// Where a server listens, what it serves, and how much it takes on.
#[derive(Args, Clone, Debug)]
#[group(id = "server")]
pub struct Options {
    /// The address to listen on. Port 0 picks one, and 0.0.0.0:8080 lets other machines in
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8080", value_parser = address)]
    pub listen: SocketAddr,
    /// What web/build has made. It is web/site unless given
    #[arg(long, value_name = "FOLDER", value_parser = path())]
    pub site: Option<PathBuf>,
    /// Where the games are kept. It is angry-balls/server in your data folder unless given
    #[arg(long, value_name = "FOLDER", value_parser = path())]
    pub data: Option<PathBuf>,
    /// The most rooms to keep
    #[arg(long, value_name = "N", default_value = "20000", value_parser = value_parser!(u32).range(1..))]
    pub max_rooms: u32,
    /// The most players and watchers at one time
    #[arg(long, value_name = "N", default_value = "4000", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub max_connections: u32,
    /// How long a room lasts after its last move or message
    #[arg(long, value_name = "DAYS", default_value = "30", value_parser = value_parser!(u16).range(1..))]
    pub keep_days: u16,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.trim().to_socket_addrs().ok().and_then(Iterator::min);
    found.ok_or("it takes an address and a port, such as 127.0.0.1:8080")
}

/// A shell leaves `~` alone in quotes, and after `--data=`.
fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| expand_home(&path))
}
