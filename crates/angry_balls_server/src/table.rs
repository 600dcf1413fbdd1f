//! A room that people are in: who they are, what each is told, and the shot clock.
//!
//! A change is made to a copy of the room. Only once that is stored does it become the room, and is anyone told.

use crate::{
    limits::{Allowance, BACKLOG, Dismissal, SCREENS, WATCHERS},
    log,
    room::{Room, Seat},
    store::Store,
};
use angry_balls_online::{
    RoomId, Secret, Terms,
    protocol::{Company, Line, Presence, Report, Request, Welcome, encode},
};
use angry_balls_pool::{Move, Race};
use axum::extract::ws::Utf8Bytes;
use std::{
    sync::{Arc, Weak},
    time::Duration,
};
use tokio::{
    sync::{Mutex, Semaphore, mpsc},
    task::{self, AbortHandle},
    time::{Instant, sleep_until},
};

/// A shot takes this much longer on a screen than its balls roll: for the network, and the stick's swing.
const SCREEN_DELAY: Duration = Duration::from_secs(1);

/// What all the tables share.
pub struct Services {
    pub store: Store,
    /// One permit for each shot that may be simulated at one time. Rooms get them in turn.
    pub simulators: Semaphore,
}

/// What a connection is to write next. When the sender is gone, it has fallen too far behind.
pub type Outbox = mpsc::Receiver<Result<Utf8Bytes, Dismissal>>;

/// One connection's place at a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ticket {
    serial: u64,
    seat: Option<usize>,
}

struct Member {
    ticket: Ticket,
    outbox: mpsc::Sender<Result<Utf8Bytes, Dismissal>>,
}

/// Why a request has changed nothing.
enum Setback {
    Refusal(String),
    Dismissal(Dismissal),
}

impl From<String> for Setback {
    fn from(reason: String) -> Self {
        Self::Refusal(reason)
    }
}

impl From<Dismissal> for Setback {
    fn from(dismissal: Dismissal) -> Self {
        Self::Dismissal(dismissal)
    }
}

pub struct Table {
    id: RoomId,
    services: Arc<Services>,
    this: Weak<Mutex<Option<Table>>>,
    room: Room,
    members: Vec<Member>,
    serials: u64,
    allowances: [Allowance; 2],
    /// When the balls of the last shot stop.
    rolling_until: Instant,
    /// When the player's time runs out, and the task that waits for that.
    clock: Option<(Instant, AbortHandle)>,
}

fn random_seed() -> Result<u64, Dismissal> {
    getrandom::u64().map_err(|error| trouble("draw a random number", error))
}

fn trouble(deed: &str, cause: impl std::fmt::Display) -> Dismissal {
    log::warn(format!("cannot {deed}: {cause}"));
    Dismissal::for_now(format!("The server cannot {deed} just now."))
}

impl Table {
    /// Fetches a room. If there is none, terms make one, which is stored when the host sits down.
    pub async fn open(
        id: &RoomId,
        terms: Option<Terms>,
        services: &Arc<Services>,
        this: Weak<Mutex<Option<Self>>>,
    ) -> Result<Self, Dismissal> {
        let stored =
            services.store.load(id).await.map_err(|cause| trouble("read a room", cause))?;
        let room = match (stored, terms) {
            (Some(room), _) => room,
            (None, Some(terms)) => Room::new(terms, random_seed()?).map_err(|problem| {
                Dismissal::for_good(format!("Cannot open the room: {problem}."))
            })?,
            (None, None) => {
                let reason = "There is no such room. It has expired, or the link is not whole.";
                return Err(Dismissal::for_good(reason));
            }
        };
        Ok(Self {
            id: id.clone(),
            services: services.clone(),
            this,
            room,
            members: Vec::new(),
            serials: 0,
            allowances: [Allowance::of_changes(); 2],
            rolling_until: Instant::now(),
            clock: None,
        })
    }

    pub fn is_stored(&self) -> bool {
        self.room.seats[0].is_some()
    }

    pub async fn join(
        &mut self,
        secret: &Secret,
        name: &str,
    ) -> Result<(Ticket, Outbox), Dismissal> {
        let digest = secret.digest();
        let seat = self.room.seat_for(&digest);
        if let Some(seat) = seat {
            self.sit_down(seat, digest, name).await?;
        }
        let alike = |member: &Member| member.ticket.seat == seat;
        let count = self.members.iter().filter(|member| alike(member)).count();
        if seat.is_none() && count >= WATCHERS {
            return Err(Dismissal::for_good(format!("The room is full: {WATCHERS} are watching.")));
        }
        if let Some(oldest) =
            self.members.iter().position(alike).filter(|_| seat.is_some() && count >= SCREENS)
        {
            let reason =
                format!("Your seat is open on {SCREENS} other screens, which is the limit.");
            let _ = self.members.remove(oldest).outbox.try_send(Err(Dismissal::for_good(reason)));
        }
        self.serials += 1;
        let ticket = Ticket { serial: self.serials, seat };
        let (outbox, reports) = mpsc::channel(BACKLOG);
        self.members.push(Member { ticket, outbox });
        self.tend_clock();

        let Room { terms, game, moves, last, chat, .. } = self.room.clone();
        let is_rolling = Instant::now() < self.rolling_until;
        let welcome =
            Welcome { seat, terms, game, moves, last, is_rolling, chat, company: self.company() };
        self.tell(&Report::Welcome(Box::new(welcome)), |member| member == ticket);
        self.tell(&Report::Company(self.company()), |member| member != ticket);
        Ok((ticket, reports))
    }

    async fn sit_down(&mut self, seat: usize, digest: String, name: &str) -> Result<(), Dismissal> {
        let (old, name) = (self.room.seats[seat].as_ref(), Race::tidy(name));
        if old.is_some_and(|old| old.name == name) {
            return Ok(());
        }
        let mut room = self.room.clone();
        room.seats[seat] =
            Some(Seat { digest, name, is_ready: old.is_some_and(|old| old.is_ready) });
        self.allowances[seat].spend()?;
        self.commit(room).await
    }

    pub fn leave(&mut self, ticket: Ticket) {
        self.members.retain(|member| member.ticket != ticket);
        self.announce_company();
    }

    pub async fn handle(&mut self, ticket: Ticket, request: Request) -> Result<(), Dismissal> {
        let (number, is_aim) = match request {
            Request::Play { number, .. } | Request::Ready { number } => (Some(number), false),
            _ => (None, matches!(request, Request::Aim { .. })),
        };
        let outcome = match ticket.seat {
            _ if matches!(request, Request::Pong(_)) => {
                self.correct_clock(ticket);
                Ok(())
            }
            Some(seat) => self.carry_out(seat, request).await,
            None => Err("you are watching, and have no seat".to_owned().into()),
        };
        match outcome {
            Err(Setback::Dismissal(dismissal)) => return Err(dismissal),
            // An aim may cross the end of a turn, and nobody waits for it.
            Err(Setback::Refusal(reason)) if !is_aim => {
                self.tell(&Report::Refused { number, reason }, |member| member == ticket);
            }
            _ => {}
        }
        Ok(())
    }

    async fn carry_out(&mut self, seat: usize, request: Request) -> Result<(), Setback> {
        if let Request::Aim { number, decision } = request {
            self.room.check(seat, number, decision)?;
            self.tell(&Report::Aimed { number, decision }, |member| member.seat != Some(seat));
            return Ok(());
        }
        self.allowances[seat].spend()?;
        match request {
            Request::Play { number, decision } => {
                self.room.check(seat, number, decision)?;
                self.make_move(Move::Play(decision)).await
            }
            Request::Ready { number } => self.get_ready(seat, number).await,
            Request::Say { id, text } => self.say(Line { id, seat, text: Line::tidy(&text) }).await,
            Request::Rename(name) => {
                self.change_seat(seat, |seat| seat.name = Race::tidy(&name)).await
            }
            _ => Err("you are in the room already".to_owned().into()),
        }
    }

    async fn get_ready(&mut self, seat: usize, number: u32) -> Result<(), Setback> {
        self.room.check_number(number)?;
        let next = Move::NextGame(random_seed()?);
        self.room.game.check(next).map_err(|illegal| illegal.to_string())?;
        if self.room.seats[1 - seat].as_ref().is_some_and(|other| other.is_ready) {
            self.make_move(next).await
        } else {
            self.change_seat(seat, |seat| seat.is_ready = true).await
        }
    }

    async fn change_seat(
        &mut self,
        seat: usize,
        change: impl FnOnce(&mut Seat),
    ) -> Result<(), Setback> {
        let mut room = self.room.clone();
        room.seats[seat].as_mut().map(change);
        self.commit(room).await?;
        self.announce_company();
        Ok(())
    }

    async fn say(&mut self, line: Line) -> Result<(), Setback> {
        if line.text.is_empty() {
            return Err("it says nothing".to_owned().into());
        }
        if self.room.chat.iter().all(|old| old.id != line.id) {
            let mut room = self.room.clone();
            room.add_line(line.clone());
            self.commit(room).await?;
            self.tell(&Report::Said(line), |_| true);
        }
        Ok(())
    }

    async fn make_move(&mut self, step: Move) -> Result<(), Setback> {
        let (mut room, number) = (self.room.clone(), self.room.moves);
        let permit = self.services.simulators.acquire().await;
        let played =
            task::spawn_blocking(move || room.play(step).map(|seconds| (room, seconds))).await;
        drop(permit);
        let (room, seconds) = played.map_err(|cause| trouble("play a move", cause))??;
        self.commit(room).await?;
        // Screens show shots one after another, however fast they are sent.
        self.rolling_until =
            self.rolling_until.max(Instant::now()) + Duration::from_secs_f64(seconds);
        self.stop_clock();
        self.tell(&Report::Moved { number, step, checksum: self.room.game.checksum() }, |_| true);
        self.announce_company();
        Ok(())
    }

    async fn commit(&mut self, room: Room) -> Result<(), Dismissal> {
        let store = &self.services.store;
        if !store.save(&self.id, &room).await.map_err(|cause| trouble("store a room", cause))? {
            let most = store.max_rooms;
            return Err(Dismissal::for_good(format!(
                "The server is full: its limit is {most} rooms."
            )));
        }
        self.room = room;
        Ok(())
    }

    fn is_here(&self, seat: usize) -> bool {
        self.members.iter().any(|member| member.ticket.seat == Some(seat))
    }

    fn company(&self) -> Company {
        let presence = |index: usize| {
            let Seat { name, is_ready, .. } = self.room.seats[index].clone()?;
            Some(Presence { name, is_ready, is_here: self.is_here(index) })
        };
        Company {
            players: [0, 1].map(presence),
            watchers: self.members.iter().filter(|member| member.ticket.seat.is_none()).count(),
            clock: self.clock.as_ref().map(|(end, _)| (*end - Instant::now()).as_secs_f32()),
        }
    }

    /// A screen that has been hidden, or whose network has stalled, heard the time late.
    fn correct_clock(&mut self, ticket: Ticket) {
        if self.clock.is_some() {
            self.tell(&Report::Company(self.company()), |member| member == ticket);
        }
    }

    fn announce_company(&mut self) {
        self.tend_clock();
        self.tell(&Report::Company(self.company()), |_| true);
    }

    /// It never waits: a member whose outbox is full is dropped.
    fn tell(&mut self, report: &Report, is_for: impl Fn(Ticket) -> bool) {
        let Ok(text) = encode(report).map(Utf8Bytes::from) else { return };
        self.members.retain(|member| {
            !is_for(member.ticket) || member.outbox.try_send(Ok(text.clone())).is_ok()
        });
    }

    /// The clock runs only while the other player is there to wait. So leaving does not stop one's own
    /// clock, and a game that both have left stands still.
    fn tend_clock(&mut self) {
        let standing = self.room.game.standing;
        let is_awaited =
            standing.winner.is_none() && self.room.is_full() && self.is_here(standing.other());
        let Some(seconds) = self.room.terms.shot_clock.filter(|_| is_awaited) else {
            return self.stop_clock();
        };
        self.clock.get_or_insert_with(|| {
            let end = self.rolling_until.max(Instant::now())
                + SCREEN_DELAY
                + Duration::from_secs(seconds.into());
            let this = self.this.clone();
            let timer = task::spawn(async move {
                sleep_until(end).await;
                // Stopping the clock must not cut short a move that is being stored.
                task::spawn(overrun(this, end));
            });
            (end, timer.abort_handle())
        });
    }

    fn stop_clock(&mut self) {
        self.clock.take().inspect(|(_, timer)| timer.abort());
    }
}

async fn overrun(table: Weak<Mutex<Option<Table>>>, end: Instant) {
    let Some(table) = table.upgrade() else { return };
    let mut table = table.lock().await;
    let is_due = |table: &&mut Table| table.clock.as_ref().is_some_and(|(due, _)| *due == end);
    if let Some(table) = table.as_mut().filter(is_due)
        && table.make_move(Move::Overrun).await.is_err()
    {
        table.stop_clock();
        table.announce_company();
    }
}
