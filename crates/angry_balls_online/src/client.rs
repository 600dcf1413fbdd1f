//! One person's place in a room. It connects again by itself, and sends again whatever was not acknowledged.

use crate::{
    invitation::{Invitation, Secret},
    protocol::{
        self, CLOSED_FOR_GOOD, CLOSED_FOR_NOW, Company, KEPT_LINES, Line, Played, Report, Request,
        Welcome,
    },
    socket::{Dial, Heard, Socket},
    terms::Terms,
};
use angry_balls_pool::{Decision, Game, Race};
use std::mem;

/// A server pings every two seconds, so a connection that is silent for this many is dead.
const SILENCE: f32 = 8.0;

/// One long frame counts as no more silence than this, since its messages may be yet to come. In seconds.
const LONGEST_FRAME: f32 = 1.0;

/// The wait before the next try doubles from the first to the last of these, in seconds.
const FIRST_WAIT: f32 = 0.1;
const LONGEST_WAIT: f32 = 3.0;

/// The least time between two reports of the stick, in seconds.
const AIM_INTERVAL: f32 = 0.1;

/// How a client stands with its server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Connection {
    /// It has yet to hear.
    Starting,
    /// All is well.
    Open,
    /// It is trying again, after a failure with this cause, which may be empty.
    Retrying(String),
    /// It is trying again, as the server has told it to, with this sentence.
    PutOff(String),
    /// The server has sent it away, with this sentence.
    Ended(String),
}

/// What the screen should show.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A move has been made. One that is not `is_live` does not follow what the client last saw, and has ended.
    #[allow(missing_docs)]
    Moved { played: Box<Played>, is_live: bool },
    /// There is a new line of chat.
    Said(Line),
    /// The server would not do something, for this reason.
    Refused(String),
    /// A move gave another checksum here than on the server, so the client is fetching the game.
    Disagreed,
}

/// A room, as it was last heard of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoomView {
    /// The player's seat. One who watches has none.
    pub seat: Option<usize>,
    /// What the host chose.
    pub terms: Terms,
    /// The game after the last move.
    pub game: Game,
    /// How many moves the room has seen.
    pub moves: u32,
    /// Who is there. Its clock counts down.
    pub company: Company,
    /// The oldest line is first.
    pub chat: Vec<Line>,
    /// Where the player whose turn it is has the stick.
    pub aim: Option<Decision>,
}

/// One person's place in a room. Call [`Self::update`] in each frame.
pub struct Client {
    invitation: Invitation,
    secret: Secret,
    name: String,
    /// The host has them until the room is open. A room that has expired must not be opened again.
    terms: Option<Terms>,
    dial: Dial,
    socket: Option<Box<dyn Socket>>,
    connection: Connection,
    /// Seconds since anything came, or since the connection was lost.
    quiet: f32,
    wait: f32,
    room: Option<RoomView>,
    /// Moves and chat that the server has yet to acknowledge.
    pending: Vec<Request>,
    sent_aim: Option<Decision>,
    since_aim: f32,
}

impl Client {
    /// Joins a room. With terms, it opens one.
    pub fn new(
        invitation: Invitation,
        secret: Secret,
        name: &str,
        terms: Option<Terms>,
        dial: Dial,
    ) -> Self {
        Self {
            invitation,
            secret,
            name: Race::tidy(name),
            terms,
            dial,
            socket: None,
            connection: Connection::Starting,
            quiet: 0.0,
            wait: 0.0,
            room: None,
            pending: Vec::new(),
            sent_aim: None,
            since_aim: 0.0,
        }
    }

    /// The link to its room.
    pub fn invitation(&self) -> &Invitation {
        &self.invitation
    }

    /// What holds its seat.
    pub fn secret(&self) -> &Secret {
        &self.secret
    }

    /// How it stands with the server.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// The terms of a room that it is yet to open.
    pub fn proposal(&self) -> Option<Terms> {
        self.terms
    }

    /// Nothing, until the server has first answered.
    pub fn room(&self) -> Option<&RoomView> {
        self.room.as_ref()
    }

    /// Whether a move of its own has yet to be acknowledged.
    pub fn is_sending(&self) -> bool {
        self.pending.iter().any(|request| matches!(request, Request::Play { .. }))
    }

    /// Its lines of chat that have yet to be acknowledged, the oldest first.
    pub fn unsent_lines(&self) -> impl Iterator<Item = &str> {
        self.pending.iter().filter_map(|request| match request {
            Request::Say { text, .. } => Some(text.as_str()),
            _ => None,
        })
    }

    /// Whether the player has a move to make. It can be made while the connection is down.
    pub fn may_play(&self) -> bool {
        let is_due = |room: &RoomView| {
            room.seat == Some(room.game.standing.turn)
                && room.game.standing.winner.is_none()
                && room.company.players.iter().all(Option::is_some)
        };
        self.room.as_ref().is_some_and(is_due)
            && !self.is_sending()
            && !matches!(self.connection, Connection::Ended(_))
    }

    /// Sends a shot or a choice, if the player has a move to make. It is made when it comes back.
    pub fn play(&mut self, decision: Decision) {
        if let Some(room) = self.room.as_ref().filter(|_| self.may_play()) {
            let decision = room.game.by_hand(decision);
            self.deliver(Request::Play { number: room.moves, decision });
        }
    }

    /// Shows the others where the stick is. It may be called in each frame.
    pub fn aim(&mut self, decision: Decision) {
        let is_due = self.sent_aim != Some(decision) && self.since_aim >= AIM_INTERVAL;
        let is_open = self.connection == Connection::Open;
        if let Some(room) = self.room.as_ref().filter(|_| is_due && is_open && self.may_play()) {
            self.send(&Request::Aim { number: room.moves, decision });
            self.sent_aim = Some(decision);
            self.since_aim = 0.0;
        }
    }

    /// Asks for the next game, which starts once both have.
    pub fn ask_for_next_game(&mut self) {
        let request = self.room.as_ref().map(|room| Request::Ready { number: room.moves });
        if let Some(request) = request.filter(|request| !self.pending.contains(request)) {
            self.deliver(request);
        }
    }

    /// Says something, if the player has a seat. `id` must be random.
    pub fn say(&mut self, text: &str, id: u64) {
        let text = Line::tidy(text);
        if !text.is_empty() && self.room.as_ref().is_some_and(|room| room.seat.is_some()) {
            self.deliver(Request::Say { id, text });
        }
    }

    /// Changes the name that the others see.
    pub fn rename(&mut self, name: &str) {
        let name = Race::tidy(name);
        let is_watching = self.room.as_ref().is_some_and(|room| room.seat.is_none());
        if mem::replace(&mut self.name, name.clone()) != name && !is_watching {
            self.send(&Request::Rename(name));
        }
    }

    /// Tries once more, after the server has sent it away.
    pub fn try_again(&mut self) {
        self.socket = None;
        self.connection = Connection::Starting;
        self.wait = 0.0;
    }

    /// Takes in what has come in the `seconds` since the last call.
    pub fn update(&mut self, seconds: f32) -> Vec<Event> {
        self.quiet += seconds.min(LONGEST_FRAME);
        self.since_aim += seconds;
        if let Some(clock) = self.room.as_mut().and_then(|room| room.company.clock.as_mut()) {
            *clock = (*clock - seconds).max(0.0);
        }
        let mut events = Vec::new();
        while let Some(heard) = self.socket.as_mut().and_then(|socket| socket.receive()) {
            self.quiet = 0.0;
            match heard {
                Heard::Text(text) => match protocol::decode(&text) {
                    Ok(report) => self.take_in(Report::tidy(report), &mut events),
                    Err(problem) => self.lose(format!("its answer cannot be read: {problem:.200}")),
                },
                Heard::Closed { code: CLOSED_FOR_GOOD, reason } => {
                    self.socket = None;
                    self.connection = Connection::Ended(reason);
                }
                Heard::Closed { code: CLOSED_FOR_NOW, reason } => {
                    self.lose(String::new());
                    self.connection = Connection::PutOff(reason);
                }
                Heard::Closed { reason, .. } => self.lose(reason),
            }
        }
        match (&self.socket, &self.connection) {
            (Some(_), _) if self.quiet > SILENCE => self.lose("it does not answer".into()),
            (_, Connection::Ended(_)) => {}
            (None, _) if self.quiet >= self.wait => {
                self.connect();
            }
            _ => {}
        }
        events
    }

    fn connect(&mut self) {
        self.socket = Some((self.dial)(&self.invitation.socket_address()));
        self.quiet = 0.0;
        let secret = self.secret.clone();
        self.send(&Request::Hello { secret, name: self.name.clone(), terms: self.terms });
    }

    fn lose(&mut self, cause: String) {
        self.socket = None;
        self.connection = Connection::Retrying(cause);
        self.quiet = 0.0;
        self.wait = (2.0 * self.wait).clamp(FIRST_WAIT, LONGEST_WAIT);
    }

    fn send(&mut self, request: &Request) {
        if let (Some(socket), Ok(text)) = (&mut self.socket, protocol::encode(request)) {
            socket.send(text);
        }
    }

    /// Sends a request now or once it can, and again until it is acknowledged.
    fn deliver(&mut self, request: Request) {
        if self.connection == Connection::Open {
            self.send(&request);
        }
        self.pending.push(request);
    }

    fn take_in(&mut self, report: Report, events: &mut Vec<Event>) {
        match (report, &mut self.room) {
            (Report::Ping(number), _) => self.send(&Request::Pong(number)),
            (Report::Welcome(welcome), _) => self.arrive(*welcome, events),
            (Report::Moved { number, step, checksum }, Some(room)) => {
                let mut game = room.game.clone();
                if number != room.moves || game.play(step).is_err() || game.checksum() != checksum {
                    events.push(Event::Disagreed);
                    return self.lose(String::new());
                }
                let before = mem::replace(&mut room.game, game);
                room.moves = number.saturating_add(1);
                room.aim = None;
                self.sent_aim = None;
                events.push(Event::Moved {
                    played: Box::new(Played { before, step }),
                    is_live: true,
                });
                self.drop_acknowledged();
            }
            (Report::Aimed { number, decision }, Some(room)) if number == room.moves => {
                room.aim = Some(decision);
            }
            (Report::Company(company), Some(room)) => {
                room.company = company;
                // A newcomer has not seen the stick.
                self.sent_aim = None;
            }
            (Report::Said(line), Some(room)) => {
                room.chat.push(line.clone());
                room.chat.drain(..room.chat.len().saturating_sub(KEPT_LINES));
                events.push(Event::Said(line));
                self.drop_acknowledged();
            }
            // A refusal of an earlier number is for a repeat, which is no news.
            (Report::Refused { number, reason }, Some(room))
                if number.is_none_or(|number| number == room.moves) =>
            {
                self.pending.retain(|request| number_of(request) != number);
                events.push(Event::Refused(reason));
            }
            _ => {}
        }
    }

    fn arrive(&mut self, welcome: Welcome, events: &mut Vec<Event>) {
        let Welcome { seat, terms, game, moves, last, is_rolling, chat, company } = welcome;
        if let Some(old) = &self.room {
            let missed = chat.iter().filter(|line| !old.chat.contains(line));
            events.extend(missed.cloned().map(Event::Said));
        }
        let missed = self.room.as_ref().map(|old| moves.wrapping_sub(old.moves));
        let is_sound =
            |last: &Played| last.before.table == game.table && last.before.check(last.step).is_ok();
        if let Some(last) = last.filter(|last| missed != Some(0) && is_sound(last)) {
            let is_live = is_rolling || missed == Some(1);
            events.push(Event::Moved { played: Box::new(last), is_live });
        }
        let seat = seat.filter(|&seat| seat < 2);
        self.room = Some(RoomView { seat, terms, game, moves, company, chat, aim: None });
        self.terms = None;
        self.connection = Connection::Open;
        self.sent_aim = None;
        self.drop_acknowledged();
        self.pending.clone().iter().for_each(|request| self.send(request));
    }

    fn drop_acknowledged(&mut self) {
        let Some(room) = &self.room else { return };
        self.pending.retain(|request| match request {
            Request::Say { id, .. } => room.chat.iter().all(|line| line.id != *id),
            _ => number_of(request) == Some(room.moves),
        });
        // What is pending may be what ends each connection, as when the server's disk is full.
        if self.pending.is_empty() {
            self.wait = 0.0;
        }
    }
}

fn number_of(request: &Request) -> Option<u32> {
    match *request {
        Request::Play { number, .. } | Request::Ready { number } => Some(number),
        _ => None,
    }
}
