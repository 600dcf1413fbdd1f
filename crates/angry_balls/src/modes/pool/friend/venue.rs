//! Where a game with a friend is truly played.

use super::book::Book;
use crate::platform::fresh_seed;
use angry_balls_online::{Client, Correspondence, Site, Terms, protocol::Played};
use angry_balls_pool::{Decision, Game, Move, Race};

pub enum Venue {
    Room(Box<Client>),
    Links(Box<Links>),
}

pub struct Links {
    pub game: Correspondence,
    /// A desktop may know of none, and its links then start at the `#`.
    pub site: Option<Site>,
    /// It takes too long to make in each frame.
    link: String,
}

impl Links {
    fn change<T>(&mut self, change: impl FnOnce(&mut Correspondence) -> T) -> T {
        let outcome = change(&mut self.game);
        if let Ok(fragment) = self.game.letter.fragment() {
            let site = self.site.as_ref().map(Site::to_string).unwrap_or_default();
            self.link = format!("{site}#{fragment}");
        }
        outcome
    }

    fn play(&mut self, step: Move) -> Option<Played> {
        self.change(|game| game.may_play().then(|| game.play(step).ok())?)
    }
}

impl Venue {
    pub fn by_links(game: Correspondence, book: &Book) -> Self {
        let mut links = Links { game, site: book.site().ok(), link: String::new() };
        links.change(|game| game.rename(book.name()));
        Self::Links(Box::new(links))
    }

    pub fn client(&self) -> Option<&Client> {
        if let Self::Room(client) = self { Some(client) } else { None }
    }

    pub fn proposal(&self) -> Option<Terms> {
        self.client()?.proposal()
    }

    /// Nothing, until a server has first answered.
    pub fn game(&self) -> Option<&Game> {
        match self {
            Self::Room(client) => Some(&client.room()?.game),
            Self::Links(links) => Some(&links.game.letter.game),
        }
    }

    pub fn link(&self) -> String {
        match self {
            Self::Room(client) => client.invitation().to_string(),
            Self::Links(links) => links.link.clone(),
        }
    }

    pub fn seat(&self) -> Option<usize> {
        match self {
            Self::Room(client) => client.room()?.seat,
            Self::Links(links) => Some(links.game.seat),
        }
    }

    pub fn names(&self) -> [String; 2] {
        match self {
            Self::Room(client) => [0, 1].map(|seat| {
                let player = client.room().and_then(|room| room.company.players[seat].as_ref());
                player.map(|player| player.name.clone()).unwrap_or_default()
            }),
            Self::Links(links) => links.game.letter.names.clone(),
        }
    }

    pub fn allows_help(&self) -> bool {
        match self {
            Self::Room(client) => client.room().is_some_and(|room| room.terms.allows_help),
            Self::Links(links) => links.game.letter.allows_help,
        }
    }

    pub fn may_play(&self) -> bool {
        match self {
            Self::Room(client) => client.may_play(),
            Self::Links(links) => links.game.may_play(),
        }
    }

    /// Whether the next step is to send someone the link.
    pub fn awaits_friend(&self) -> bool {
        match self {
            Self::Room(client) => {
                client.room().is_some_and(|room| room.company.players.contains(&None))
            }
            Self::Links(links) => !links.game.may_play(),
        }
    }

    /// Returns the move if it is made at once. A server's comes back later.
    pub fn play(&mut self, decision: Decision) -> Option<Played> {
        match self {
            Self::Room(client) => client.play(decision),
            Self::Links(links) => return links.play(Move::Play(decision)),
        }
        None
    }

    /// As [`Self::play`].
    pub fn ask_for_next_game(&mut self) -> Option<Played> {
        match self {
            Self::Room(client) => client.ask_for_next_game(),
            Self::Links(links) => return links.play(Move::NextGame(fresh_seed())),
        }
        None
    }

    pub fn rename(&mut self, name: &str) {
        match self {
            Self::Room(client) => client.rename(name),
            Self::Links(links) if links.game.letter.names[links.game.seat] == Race::tidy(name) => {}
            Self::Links(links) => links.change(|game| game.rename(name)),
        }
    }
}
