//! The player's name, their server, and their seats, which are kept from one run to the next.

use super::venue::Venue;
use crate::{
    common::Failure,
    platform::{self, Note},
};
use angry_balls_online::{Correspondence, Invitation, Letter, Secret, Site};
use bevy::prelude::*;
use physics_toy_files::{skim, version_index};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// The most tables that are kept, and the most secrets for rooms that have not been reached. The oldest go first.
const MOST_TABLES: usize = 100;
const MOST_UNREACHED: usize = 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u32,
    name: String,
    /// As it was typed.
    server: String,
    /// The newest is first.
    tables: Vec<Entry>,
}

impl Stored {
    fn trim(&mut self) {
        let mut room = [MOST_TABLES, MOST_UNREACHED].map(|most| 0..most);
        self.tables.retain(|entry| room[usize::from(entry.about.is_empty())].next().is_some());
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub link: String,
    /// It is empty until the table has been reached.
    pub about: String,
    seat: Seat,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Seat {
    /// It is sent only to the server and the room of its entry's link.
    Room(Secret),
    Links {
        id: u64,
        seat: usize,
    },
}

/// By default, it lasts only as long as the program runs.
#[derive(Resource, Default)]
pub struct Book {
    stored: Stored,
    note: Option<Box<dyn Note>>,
    /// Whether it holds something that the note does not.
    is_ahead: bool,
}

impl Book {
    /// A note that cannot be read is never written over. The player is told when they sit down.
    pub fn kept_in(note: impl Note + 'static) -> Self {
        let mut book = Self { note: Some(Box::new(note)), ..default() };
        let _ = book.read();
        book
    }

    pub fn name(&self) -> &str {
        &self.stored.name
    }

    pub fn server(&self) -> &str {
        &self.stored.server
    }

    /// A page's own, or else the one that the player has named.
    pub fn site(&self) -> Result<Site, String> {
        platform::own_site().map_or_else(|| Site::parse(self.server()), Ok)
    }

    pub fn tables(&self) -> impl Iterator<Item = &Entry> {
        self.stored.tables.iter().filter(|entry| !entry.about.is_empty())
    }

    pub(super) fn secret(&mut self, invitation: &Invitation) -> Option<Secret> {
        let _ = self.read();
        let link = invitation.to_string();
        self.stored.tables.iter().find_map(|entry| match &entry.seat {
            Seat::Room(secret) if entry.link == link => Some(secret.clone()),
            _ => None,
        })
    }

    pub(super) fn correspondence(&mut self, wanted: u64) -> Option<Correspondence> {
        let _ = self.read();
        self.stored.tables.iter().find_map(|entry| match entry.seat {
            Seat::Links { id, seat: seat @ 0..2 } if id == wanted => {
                Some(Correspondence { seat, letter: Letter::parse(&entry.link).ok()?? })
            }
            _ => None,
        })
    }

    pub(super) fn keep_secret(
        &mut self,
        invitation: &Invitation,
        secret: &Secret,
    ) -> Result<(), Failure> {
        let (link, seat) = (invitation.to_string(), Seat::Room(secret.clone()));
        self.edit(|stored| {
            if stored.tables.iter().all(|entry| entry.seat != seat) {
                stored.tables.insert(0, Entry { link, about: String::new(), seat });
            }
        })
    }

    pub(super) fn keep_table(&mut self, venue: &Venue, about: &str) -> Result<(), Failure> {
        // Another window may have gone further, and this one must not take that back.
        if let Venue::Links(links) = venue
            && let Letter { id, moves, .. } = links.game.letter
            && self.correspondence(id).is_some_and(|kept| kept.letter.moves > moves)
        {
            return Ok(());
        }
        let seat = match venue {
            Venue::Room(client) => Seat::Room(client.secret().clone()),
            Venue::Links(links) => Seat::Links { id: links.game.letter.id, seat: links.game.seat },
        };
        self.edit(|stored| {
            stored.tables.retain(|entry| entry.seat != seat);
            stored.tables.insert(0, Entry { link: venue.link(), about: about.into(), seat });
        })
    }

    pub(super) fn forget(&mut self, entry: &Entry) -> Result<(), Failure> {
        self.edit(|stored| stored.tables.retain(|other| other.seat != entry.seat))
    }

    pub(super) fn set_name(&mut self, name: String) {
        let _ = self.edit(|stored| stored.name = name);
    }

    pub(super) fn set_server(&mut self, server: String) {
        let _ = self.edit(|stored| stored.server = server);
    }

    /// Another window may have sat down somewhere too.
    pub(super) fn read(&mut self) -> Result<(), Failure> {
        let text = self.note.as_ref().map(|note| note.read()).transpose()?.flatten();
        if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
            version_index(skim::version(&text), VERSION as usize)
                .map_err(|problem| format!("it {problem}"))?;
            let mut stored: Stored = ron::from_str(&text)?;
            if self.is_ahead {
                stored
                    .tables
                    .retain(|entry| self.stored.tables.iter().all(|own| own.seat != entry.seat));
                self.stored.tables.extend(stored.tables);
            } else {
                self.stored = stored;
            }
        }
        Ok(())
    }

    fn edit(&mut self, change: impl FnOnce(&mut Stored)) -> Result<(), Failure> {
        let read = self.read();
        change(&mut self.stored);
        self.stored.version = VERSION;
        self.stored.trim();
        let Some(note) = &mut self.note else { return Ok(()) };
        let pretty = ron::ser::PrettyConfig::new().depth_limit(3);
        let outcome =
            read.and_then(|()| note.write(&ron::ser::to_string_pretty(&self.stored, pretty)?));
        self.is_ahead = outcome.is_err();
        outcome.map_err(|problem| {
            format!(
                "cannot keep your seat in {}: {problem}. It will go when you quit.",
                note.place()
            )
            .into()
        })
    }
}
