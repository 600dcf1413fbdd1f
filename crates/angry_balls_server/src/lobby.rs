//! Finds the one table that a room has while anyone is in it.

use crate::{
    limits::Dismissal,
    table::{Outbox, Services, Table, Ticket},
};
use angry_balls_online::{RoomId, Secret, Terms, protocol::Request};
use std::{
    collections::HashMap,
    sync::{self, Arc, MutexGuard, PoisonError},
};
use tokio::sync::Mutex;

/// It is empty until its room has been fetched or opened.
type Place = Arc<Mutex<Option<Table>>>;

pub struct Lobby {
    services: Arc<Services>,
    /// Each with the count of its visits.
    places: sync::Mutex<HashMap<RoomId, (Place, usize)>>,
}

impl Lobby {
    pub fn new(services: Services) -> Self {
        Self { services: Arc::new(services), places: Default::default() }
    }

    fn places(&self) -> MutexGuard<'_, HashMap<RoomId, (Place, usize)>> {
        self.places.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn visit(&self, id: RoomId) -> Visit<'_> {
        let mut places = self.places();
        let (place, visits) = places.entry(id.clone()).or_default();
        *visits += 1;
        Visit { lobby: self, place: place.clone(), id, ticket: None }
    }
}

/// One connection's stay in a room. End it with [`Self::leave`], which waits for any move that is being
/// stored. Otherwise the next visitor could fetch the room without it.
pub struct Visit<'a> {
    lobby: &'a Lobby,
    id: RoomId,
    place: Place,
    ticket: Option<Ticket>,
}

impl Visit<'_> {
    pub async fn join(
        &mut self,
        secret: &Secret,
        name: &str,
        terms: Option<Terms>,
    ) -> Result<Outbox, Dismissal> {
        let mut place = self.place.lock().await;
        let mut table = match place.take() {
            Some(table) => table,
            None => {
                Table::open(&self.id, terms, &self.lobby.services, Arc::downgrade(&self.place))
                    .await?
            }
        };
        let joined = table.join(secret, name).await;
        *place = Some(table).filter(Table::is_stored);
        let (ticket, outbox) = joined?;
        self.ticket = Some(ticket);
        Ok(outbox)
    }

    pub async fn ask(&self, request: Request) -> Result<(), Dismissal> {
        match (&mut *self.place.lock().await, self.ticket) {
            (Some(table), Some(ticket)) => table.handle(ticket, request).await,
            _ => Ok(()),
        }
    }

    pub async fn leave(self) {
        if let (Some(table), Some(ticket)) = (&mut *self.place.lock().await, self.ticket) {
            table.leave(ticket);
        }
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        let mut places = self.lobby.places();
        if let Some((_, visits)) = places.get_mut(&self.id) {
            *visits -= 1;
            if *visits == 0 {
                places.remove(&self.id);
            }
        }
    }
}
