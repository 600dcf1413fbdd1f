//! What a client and a server say to each other: one RON value in each text message of a WebSocket.
//!
//! The version is in the socket's address, and a server ends a connection with a close code and a sentence.
//! Those two must never change, so that any client can be told that it has the wrong version.

use crate::{invitation::Secret, terms::Terms};
use angry_balls_pool::{Decision, Game, Move, Race};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// Raise it when a message changes, and when the physics or the rules give any shot another outcome.
pub const VERSION: u32 = 1;

/// The most bytes in a request.
pub const LONGEST_REQUEST: usize = 4096;

/// The most letters in a line of chat.
pub const LONGEST_LINE: usize = 200;

/// How many lines of chat a room keeps.
pub const KEPT_LINES: usize = 30;

/// The close code that says not to come back.
pub const CLOSED_FOR_GOOD: u16 = 4000;

/// The close code that says to try again.
pub const CLOSED_FOR_NOW: u16 = 4001;

/// From a client. Each `number` is how many moves the room had seen, so one that is sent twice counts once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Request {
    /// The first message. It takes the seat that has this secret, or a free one, or else watches.
    /// With terms, it opens the room if there is none.
    Hello { secret: Secret, name: String, terms: Option<Terms> },
    /// A shot or a choice.
    Play { number: u32, decision: Decision },
    /// Where the stick is. It is passed on, and not stored.
    Aim { number: u32, decision: Decision },
    /// The game is over, and this player wants the next.
    Ready { number: u32 },
    /// A line of chat. The `id` is random, and tells a repeat from a new line.
    Say { id: u64, text: String },
    /// The player's new name.
    Rename(String),
    /// The answer to a ping, with its number.
    Pong(u32),
}

/// From a server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Report {
    /// The answer to `Hello`.
    Welcome(Box<Welcome>),
    /// A move has been stored, and has left the game with this checksum. To its player, it is the
    /// acknowledgement.
    Moved { number: u32, step: Move, checksum: u64 },
    /// Where the other's stick is.
    Aimed { number: u32, decision: Decision },
    /// Who is in the room. It follows each move too, and each answer to a ping while the clock runs.
    Company(Company),
    /// A line of chat has been stored.
    Said(Line),
    /// A request has changed nothing. It has the request's `number`, if that had one.
    Refused { number: Option<u32>, reason: String },
    /// A client that does not send this number back is not there, or is not reading.
    Ping(u32),
}

impl Report {
    /// A link can lead to any server, so its text is held to the limits here too.
    pub(crate) fn tidy(mut self) -> Self {
        let (company, lines) = match &mut self {
            Self::Welcome(welcome) => {
                welcome.chat.truncate(KEPT_LINES);
                (Some(&mut welcome.company), &mut welcome.chat[..])
            }
            Self::Company(company) => (Some(company), &mut [][..]),
            Self::Said(line) => (None, std::slice::from_mut(line)),
            Self::Refused { reason, .. } => {
                *reason = Line::tidy(reason);
                return self;
            }
            _ => return self,
        };
        for player in company.into_iter().flat_map(|company| company.players.iter_mut().flatten()) {
            player.name = Race::tidy(&player.name);
        }
        lines.iter_mut().for_each(|line| line.text = Line::tidy(&line.text));
        self
    }
}

/// All that a newcomer needs to know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// The player's seat. One who watches has none.
    pub seat: Option<usize>,
    /// What the host chose.
    pub terms: Terms,
    /// The game as it is.
    pub game: Game,
    /// How many moves the room has seen.
    pub moves: u32,
    /// The last of them.
    pub last: Option<Played>,
    /// Whether the others are still watching that.
    pub is_rolling: bool,
    /// The oldest line is first.
    pub chat: Vec<Line>,
    /// Who is in the room.
    pub company: Company,
}

/// A move, and the game that it was made in. Servers store it, so no name may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// The game as it was.
    pub before: Game,
    /// The move.
    pub step: Move,
}

/// Who is in a room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Company {
    /// Each seat that has been taken.
    pub players: [Option<Presence>; 2],
    /// How many others are there.
    pub watchers: usize,
    /// The seconds that are left on the shot clock, if it is running.
    pub clock: Option<f32>,
}

/// A player, as the others see them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Presence {
    /// It may be empty.
    pub name: String,
    /// Whether they are connected.
    pub is_here: bool,
    /// Whether they have asked for the next game.
    pub is_ready: bool,
}

/// A line of chat. Servers store it, so no name may change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// As in [`Request::Say`].
    pub id: u64,
    /// Who said it.
    pub seat: usize,
    /// What they said.
    pub text: String,
}

impl Line {
    /// Text as one line within the limit, with no letter that does not print.
    pub fn tidy(text: &str) -> String {
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        words.chars().filter(|letter| !letter.is_control()).take(LONGEST_LINE).collect()
    }
}

/// A message as text.
pub fn encode(message: &impl Serialize) -> Result<String, String> {
    ron::to_string(message).map_err(|error| error.to_string())
}

/// Reads a message.
pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    ron::from_str(text).map_err(|error| error.code.to_string())
}
