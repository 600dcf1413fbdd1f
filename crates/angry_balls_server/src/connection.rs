//! One WebSocket, from its greeting to the reason for its end.

use crate::{
    limits::{Allowance, BACKLOG, Dismissal, PATIENCE, PING_INTERVAL},
    lobby::{Lobby, Visit},
};
use angry_balls_online::{
    RoomId,
    protocol::{LONGEST_REQUEST, Report, Request, decode, encode},
};
use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket};
use std::{convert::Infallible, time::Duration};
use tokio::time::{Instant, sleep_until, timeout};
use tungstenite::{Error, error::ProtocolError};

/// The most bytes that a close frame's reason can have.
const LONGEST_REASON: usize = 123;

/// How long it waits for a client to close too. To close first could destroy the reason on its way.
const FAREWELL: Duration = Duration::from_secs(1);

pub struct Connection {
    socket: WebSocket,
    allowance: Allowance,
}

fn gone() -> Dismissal {
    Dismissal::for_now("The connection was lost.")
}

fn malformed(problem: impl std::fmt::Display) -> Dismissal {
    Dismissal::for_good(format!("A message is malformed: {problem}"))
}

impl Connection {
    pub fn new(socket: WebSocket) -> Self {
        Self { socket, allowance: Allowance::of_messages() }
    }

    pub async fn attend(mut self, lobby: &Lobby, id: RoomId) {
        let mut visit = lobby.visit(id);
        let Err(dismissal) = self.converse(&mut visit).await;
        visit.leave().await;
        self.dismiss(dismissal).await;
    }

    pub async fn dismiss(mut self, Dismissal { code, reason }: Dismissal) {
        let reason = reason[..reason.floor_char_boundary(LONGEST_REASON)].into();
        let farewell = async {
            let _ = self.socket.send(Message::Close(Some(CloseFrame { code, reason }))).await;
            while let Some(Ok(_)) = self.socket.recv().await {}
        };
        let _ = timeout(FAREWELL, farewell).await;
    }

    async fn converse(&mut self, visit: &mut Visit<'_>) -> Result<Infallible, Dismissal> {
        let late = || {
            Dismissal::for_now(format!("Nothing was heard from you for {} s.", PATIENCE.as_secs()))
        };
        let Request::Hello { secret, name, terms } =
            timeout(PATIENCE, self.read()).await.map_err(|_| late())??
        else {
            return Err(malformed("the first must be Hello"));
        };
        let mut outbox = visit.join(&secret, &name, terms).await?;
        // The number of the ping that is yet to be answered, and when that is due or the next is.
        let mut ping = None;
        let mut due = Instant::now() + PING_INTERVAL;
        loop {
            tokio::select! {
                // Reports go first, so that a client cannot fill its own outbox.
                biased;
                report = outbox.recv() => {
                    let behind = || Dismissal::for_now(format!("You are {BACKLOG} messages behind, which is the limit."));
                    self.write(report.ok_or_else(behind)??).await?;
                }
                () = sleep_until(due) => {
                    let number = getrandom::u32().unwrap_or_default();
                    if ping.replace(number).is_some() {
                        return Err(late());
                    }
                    due = Instant::now() + PATIENCE;
                    self.write(encode(&Report::Ping(number)).unwrap_or_default().into()).await?;
                }
                request = self.read() => match request? {
                    Request::Pong(number) if ping == Some(number) => {
                        ping = None;
                        due = Instant::now() + PING_INTERVAL;
                        visit.ask(Request::Pong(number)).await?;
                    }
                    Request::Pong(_) => {}
                    request => visit.ask(request).await?,
                },
            }
        }
    }

    async fn read(&mut self) -> Result<Request, Dismissal> {
        loop {
            let message = self.socket.recv().await.ok_or_else(gone)?.map_err(explain)?;
            self.allowance.spend()?;
            match message {
                Message::Text(text) => return decode(&text).map_err(malformed),
                Message::Binary(_) => return Err(malformed("it is not text")),
                Message::Close(_) => return Err(gone()),
                Message::Ping(_) | Message::Pong(_) => {}
            }
        }
    }

    async fn write(&mut self, text: Utf8Bytes) -> Result<(), Dismissal> {
        let sent = timeout(PATIENCE, self.socket.send(Message::Text(text))).await;
        sent.ok().and_then(Result::ok).ok_or_else(gone)
    }
}

fn explain(error: axum::Error) -> Dismissal {
    match error.into_inner().downcast().map(|error| *error) {
        Ok(Error::Capacity(_)) => Dismissal::for_good(format!(
            "A message is too long: the limit is {LONGEST_REQUEST} bytes."
        )),
        Ok(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => gone(),
        Ok(error @ (Error::Protocol(_) | Error::Utf8(_))) => malformed(error),
        _ => gone(),
    }
}
