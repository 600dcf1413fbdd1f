//! How a room is found, and how a seat in it is held.

use crate::protocol::VERSION;
use physics_toy_files::{
    link::{self, Part, first_word},
    version_index,
};
use serde::{Deserialize, Serialize};
use std::{fmt, net::IpAddr};

/// The most bytes in a site's address.
const LONGEST_SITE: usize = 300;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn is_hex(text: &str, bytes: usize) -> bool {
    text.len() == 2 * bytes && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// A room's name: 80 random bits. The host draws it, so that a proxy can route even the first request.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RoomId(String);

impl RoomId {
    /// The bytes must come from the system's secure generator.
    pub fn new(random: [u8; 10]) -> Self {
        Self(hex(&random))
    }

    /// Reads one, in either case.
    pub fn parse(text: &str) -> Option<Self> {
        is_hex(text, 10).then(|| Self(text.to_ascii_lowercase()))
    }

    /// Its twenty digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// What holds a seat: 128 random bits. The player draws it, so a seat is not lost with the server's answer.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Secret(String);

impl Secret {
    /// The bytes must come from the system's secure generator.
    pub fn new(random: [u8; 16]) -> Self {
        Self(hex(&random))
    }

    /// What a server keeps, so that a copy of its database opens no seat.
    pub fn digest(&self) -> String {
        hex(blake3::hash(self.0.as_bytes()).as_bytes())
    }
}

impl TryFrom<String> for Secret {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        is_hex(&text, 16).then_some(Self(text)).ok_or("a secret has 32 hexadecimal digits")
    }
}

impl From<Secret> for String {
    fn from(secret: Secret) -> Self {
        secret.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Secret")
    }
}

/// The address of the folder that the game is served from, such as `https://example.org/pool/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site(String);

impl Site {
    /// Reads an address as it is typed or pasted. One with no scheme is HTTPS, unless its host is a
    /// number or `localhost`.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let typed = typed.trim().trim_start_matches(['<', '(', '"', '\'']);
        let typed = typed.split(['#', '?']).next().unwrap_or_default();
        let (scheme, rest) = typed.split_once("://").unwrap_or(("", typed));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let is_in_host = |letter: char| letter.is_ascii_alphanumeric() || "-._:[]".contains(letter);
        let is_sound = !authority.is_empty()
            && authority.chars().all(is_in_host)
            && path.chars().all(|letter| letter.is_ascii_graphic())
            && typed.len() <= LONGEST_SITE;
        let authority = authority.to_ascii_lowercase();
        let host = host_of(&authority);
        let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok();
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "" if is_sound && is_local => "http",
            "http" | "ws" if is_sound => "http",
            "" | "https" | "wss" if is_sound => "https",
            _ => {
                let example = "such as https://example.org/pool/";
                return Err(format!("`{typed:.60}` is not a server's address, {example}"));
            }
        };
        let folders = path.split('/').filter(|part| !part.is_empty() && !part.ends_with(".html"));
        let path: String = folders.map(|folder| format!("{folder}/")).collect();
        Ok(Self(format!("{scheme}://{authority}/{path}")))
    }

    /// Whether only this machine can reach it.
    pub fn is_loopback(&self) -> bool {
        let host = host_of(self.0.split('/').nth(2).unwrap_or_default());
        let is_own = |address: IpAddr| address.is_loopback() || address.is_unspecified();
        host == "localhost" || host.parse().is_ok_and(is_own)
    }
}

fn host_of(authority: &str) -> &str {
    let (inside, end) = authority.strip_prefix('[').map_or((authority, ':'), |rest| (rest, ']'));
    inside.split(end).next().unwrap_or_default()
}

impl fmt::Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A link to a room, which `Display` writes. It holds no secret: the first two who open it play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitation {
    /// The server.
    pub site: Site,
    /// The room on it.
    pub room: RoomId,
}

impl Invitation {
    /// Reads a link as it comes out of a message. It gives nothing for a link of another kind.
    pub fn parse(address: &str) -> Result<Option<Self>, String> {
        let Some(part) = Part::with_any(address, &["room"]) else { return Ok(None) };
        version_index(part.version()?, 1).map_err(|problem| format!("it {problem}"))?;
        let room = part.value("room").map(first_word).and_then(RoomId::parse);
        let room = room.ok_or("part of its room's name is missing or changed")?;
        let before = address.split("%23").flat_map(|part| part.split(['#', '?'])).next();
        let site = before.and_then(|words| words.split_whitespace().next_back());
        let site = site.ok_or("it lacks its server's address, which comes before the #")?;
        Ok(Some(Self { site: Site::parse(site)?, room }))
    }

    /// The part after the `#`.
    pub fn fragment(&self) -> String {
        link::write(&[("v", "1"), ("room", self.room.as_str())])
    }

    /// Where the room's WebSocket is.
    pub fn socket_address(&self) -> String {
        let site = self.site.0.replacen("http", "ws", 1);
        format!("{site}rooms/{}?protocol={VERSION}", self.room.as_str())
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}#{}", self.site, self.fragment())
    }
}
