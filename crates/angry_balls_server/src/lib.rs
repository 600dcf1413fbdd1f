//! The server of Angry Balls: one process that serves the site, and referees games between friends.
//!
//! It needs no display. `angry-balls serve` and the program `angry-balls-server` are both [`serve`].

mod connection;
mod limits;
mod listener;
mod lobby;
mod log;
mod options;
mod room;
mod site;
mod store;
mod table;

pub use listener::Server;
pub use options::Options;
use std::io::{self, Write};

/// Prints the server's address, and serves until the process is stopped. That is safe at any moment.
pub fn serve(options: &Options) -> Result<(), String> {
    let server = Server::bind(options)?;
    let _ = writeln!(io::stdout(), "http://{}/", server.address());
    if !server.has_site() {
        log::warn("there is no site in web/site, so only the desktop program can play. See --site");
    }
    server.run()
}
