//! The server as a process. The benchmark uses this too.

use angry_balls_online::{Invitation, RoomId, Secret, Site};
use std::{
    io::{BufRead, BufReader},
    net::SocketAddr,
    path::Path,
    process::{Child, Command, Stdio},
};

/// It is killed when it is dropped, with no chance to tidy up.
pub struct Process {
    pub child: Child,
    pub address: SocketAddr,
}

pub fn command(data: &Path, options: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_angry-balls-server"));
    command.args(["--listen", "127.0.0.1:0", "--data"]).arg(data).args(options);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

impl Process {
    pub fn start(data: &Path, options: &[&str]) -> Self {
        Self::of(command(data, options))
    }

    pub fn of(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        match line.trim().trim_start_matches("http://").trim_end_matches('/').parse() {
            Ok(address) => Self { child, address },
            Err(_) => panic!("it printed no address: {:?}", child.wait_with_output()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Each number gives its own room.
pub fn invitation(site: impl ToString, number: u16) -> Invitation {
    let room = RoomId::new(std::array::from_fn(|index| number.to_be_bytes()[index % 2]));
    Invitation { site: Site::parse(&site.to_string()).unwrap(), room }
}

pub fn secret(number: usize) -> Secret {
    Secret::new([number as u8 + 0xa0; 16])
}
