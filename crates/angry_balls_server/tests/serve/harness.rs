//! Players with the game's own client, and sockets that say whatever they like.

pub use crate::process::*;
pub use angry_balls_online::{protocol::*, *};
pub use angry_balls_pool::{
    Choice, Decision, Game, Kind, Level, Move, Shot, Simulator, Table, decide,
};
pub use std::time::{Duration, Instant};
use std::{
    collections::BTreeMap,
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    thread,
};
pub use tempfile::{TempDir, tempdir};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

/// How long a test waits for what must happen, however busy the machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn nine_ball() -> Terms {
    Terms { kind: Kind::NineBall, ..Terms::default() }
}

pub fn serve(options: &[&str]) -> (Process, TempDir) {
    let data = tempdir().unwrap();
    (Process::start(data.path(), options), data)
}

/// The plainest legal shot.
pub fn any_shot(game: &Game) -> Decision {
    let shot = Shot { ball: game.cue(), speed: 6.0, ..Shot::default() };
    game.by_hand(Decision::Shoot { cue_ball: game.cue_ball(), shot })
}

/// The clients of one room. It fails the test if any ever sees the game go back, or differ from another's.
pub struct Party {
    pub clients: Vec<Client>,
    pub events: Vec<Vec<Event>>,
    /// How much faster than real time their clocks run, so that they soon try again.
    pub haste: f32,
    /// By the count of moves: each game that was seen, and each decision that was made in it.
    games: BTreeMap<u32, Game>,
    decisions: BTreeMap<u32, Decision>,
    updated: Instant,
}

impl Party {
    /// The host, in a room that is open.
    pub fn hosting(invitation: Invitation, terms: Terms) -> Self {
        let mut party = Self::of(Client::new(invitation, secret(0), "Ann", Some(terms), dial));
        party.until(|party| party.clients[0].room().is_some());
        party
    }

    pub fn of(client: Client) -> Self {
        let (games, decisions) = Default::default();
        Self {
            clients: vec![client],
            events: vec![vec![]],
            haste: 1.0,
            games,
            decisions,
            updated: Instant::now(),
        }
    }

    /// The host and the guest.
    pub fn seated(invitation: Invitation, terms: Terms) -> Self {
        let mut party = Self::hosting(invitation, terms);
        party.add(secret(1), "Bob");
        party.until(|party| party.room(0).company.players[1].is_some());
        party
    }

    pub fn add(&mut self, secret: Secret, name: &str) {
        self.clients.push(Client::new(
            self.clients[0].invitation().clone(),
            secret,
            name,
            None,
            dial,
        ));
        self.events.push(Vec::new());
        self.until(|party| party.clients.last().unwrap().room().is_some());
    }

    pub fn room(&self, client: usize) -> &RoomView {
        self.clients[client].room().unwrap()
    }

    pub fn update(&mut self) {
        thread::sleep(Duration::from_millis(1));
        let seconds = self.haste
            * std::mem::replace(&mut self.updated, Instant::now()).elapsed().as_secs_f32();
        for (client, events) in self.clients.iter_mut().zip(&mut self.events) {
            let before = client.room().map_or(0, |room| room.moves);
            events.extend(client.update(seconds));
            assert!(!events.contains(&Event::Disagreed));
            let Some(room) = client.room() else { continue };
            assert!(room.moves >= before, "move {before} was acknowledged, and then lost");
            assert_eq!(
                self.games.entry(room.moves).or_insert_with(|| room.game.clone()),
                &room.game
            );
        }
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            let connections = Vec::from_iter(self.clients.iter().map(Client::connection));
            assert!(start.elapsed() < PATIENCE, "it never happened: {connections:?}");
            self.update();
        }
    }

    /// Whoever has a move makes it as the computer would. After a game, both ask for the next.
    pub fn act(&mut self) {
        for client in &mut self.clients {
            let Some(room) = client.room().filter(|room| room.seat.is_some()) else { continue };
            if client.may_play() {
                let decision =
                    decide(Simulator::shared(room.game.table), &room.game, Level::Medium);
                let is_first =
                    self.decisions.insert(room.moves, room.game.by_hand(decision)).is_none();
                assert!(is_first, "move {} had to be made twice", room.moves);
                client.play(decision);
            } else if room.game.standing.winner.is_some() {
                client.ask_for_next_game();
            }
        }
    }

    /// Plays until everyone has seen so many moves.
    pub fn play_to(&mut self, moves: u32) {
        self.until(|party| {
            let seen =
                Vec::from_iter((0..party.clients.len()).map(|client| party.room(client).moves));
            if seen.iter().all(|&seen| seen < moves) {
                party.act();
            }
            seen.iter().all(|&seen| seen >= moves)
        });
    }

    pub fn play_games(&mut self, count: usize) {
        while self.games_ended() < count {
            self.play_to(self.room(0).moves + 1);
        }
    }

    pub fn games_ended(&self) -> usize {
        self.games.values().filter(|game| game.standing.winner.is_some()).count()
    }

    /// Plays every decision again with no server. Each must have counted exactly once.
    pub fn audit(&self) {
        let mut game = self.games[&0].clone();
        for number in 1..=*self.games.keys().last().unwrap() {
            let decided = self.decisions.get(&(number - 1)).copied();
            game.play(decided.map_or(Move::NextGame(self.games[&number].seed), Move::Play))
                .unwrap();
            assert_eq!(game, self.games[&number]);
        }
    }
}

/// Why a client is sent away for good.
pub fn ending_of(client: Client) -> String {
    let mut party = Party::of(client);
    party.until(|party| {
        matches!(party.clients[0].connection(), Connection::Ended(_) | Connection::Open)
    });
    let Connection::Ended(reason) = party.clients[0].connection() else { panic!("it was let in") };
    reason.clone()
}

/// A socket that follows no rules.
pub struct Raw(pub WebSocket<TcpStream>);

impl Raw {
    pub fn at(address: &str) -> Self {
        let stream = TcpStream::connect(address.split('/').nth(2).unwrap()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(tungstenite::client(address, stream).unwrap().0)
    }

    pub fn greeting(invitation: &Invitation, who: usize, terms: Option<Terms>) -> Self {
        let mut raw = Self::at(&invitation.socket_address());
        raw.send(&Request::Hello { secret: secret(who), name: String::new(), terms });
        raw
    }

    pub fn joined(invitation: &Invitation, who: usize, terms: Option<Terms>) -> (Self, Welcome) {
        let mut raw = Self::greeting(invitation, who, terms);
        let Ok(Report::Welcome(welcome)) = raw.next() else { panic!("it was not let in") };
        (raw, *welcome)
    }

    pub fn send(&mut self, request: &Request) {
        let _ = self.0.send(Message::text(encode(request).unwrap()));
    }

    /// The next report that is not a ping or of the company, or else the close frame's code and reason.
    pub fn next(&mut self) -> Result<Report, (u16, String)> {
        loop {
            match self.0.read().unwrap() {
                Message::Close(Some(frame)) => {
                    return Err((frame.code.into(), frame.reason.to_string()));
                }
                message => match decode(message.to_text().unwrap()).unwrap() {
                    Report::Ping(number) => self.send(&Request::Pong(number)),
                    Report::Company(_) => {}
                    report => return Ok(report),
                },
            }
        }
    }

    #[track_caller]
    pub fn refusal_of(&mut self, request: &Request) -> String {
        self.send(request);
        match self.next() {
            Ok(Report::Refused { reason, .. }) => reason,
            other => panic!("{request:?} got {other:?}"),
        }
    }

    pub fn ending(&mut self) -> (u16, String) {
        std::iter::repeat_with(|| self.next()).find_map(Result::err).unwrap()
    }
}

/// The whole answer to a request for a path, which is sent just as it is.
pub fn fetch(address: SocketAddr, path: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!("GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = String::new();
    let _ = stream.read_to_string(&mut answer);
    answer
}
