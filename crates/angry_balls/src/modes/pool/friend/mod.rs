//! Play a friend: in a room on a server, or by passing links.
//!
//! The true game is the [`Venue`]'s. The table on the screen only shows its moves, one after another, and
//! what the player decides goes there first.

pub mod actions;
mod book;
mod chat;
mod hosting;
mod invite;
mod mirror;
mod venue;
mod words;

use super::{keeping, session::Session};
use crate::{
    common::Failure,
    modes::Mode,
    platform::{self, fresh_seed},
    shell::notice,
};
use angry_balls_online::{
    Client, Correspondence, Invitation, Letter, RoomId, Secret, Site, Terms, protocol::Played,
};
use angry_balls_pool::{Decision, Game, Shot};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::PhysicsClock;
pub use book::Book;
pub use mirror::follow;
use std::collections::VecDeque;
use venue::Venue;

/// What a link to a friend's table carries.
pub enum FriendLink {
    Room(Invitation),
    Turn(Box<Letter>),
}

impl FriendLink {
    /// It gives nothing for a link of another kind.
    pub fn parse(address: &str) -> Result<Option<Self>, String> {
        if let Some(letter) = Letter::parse(address)? {
            return Ok(Some(Self::Turn(Box::new(letter))));
        }
        let own_site = platform::own_site().filter(|_| address.starts_with(['#', '?']));
        let whole = own_site.map(|site| site.to_string()).unwrap_or_default() + address;
        Ok(Invitation::parse(&whole)?.map(Self::Room))
    }
}

/// The friend's table that the player is at. It goes, and its connection with it, when they leave.
#[derive(Resource)]
pub struct Visit {
    venue: Venue,
    /// Moves that have been made, and are yet to be shown.
    unseen: VecDeque<Unseen>,
    bubbles: chat::Bubbles,
}

struct Unseen {
    played: Played,
    /// Whether it is to be watched. If not, the screen goes straight to its end.
    is_live: bool,
}

/// What the rest of pool needs to know of a friend's table.
#[derive(Clone, Default)]
pub struct Remote {
    /// It tells this stay at a table from the next.
    pub visit: u64,
    /// What opens the table again.
    pub link: String,
    pub seat: Option<usize>,
    pub names: [String; 2],
    pub allows_help: bool,
    /// Whether it is this player's move, and the screen has caught up.
    pub may_play: bool,
    /// What the player has just decided.
    pub decided: Option<Decision>,
    /// A friend's shot that is being lined up.
    pub script: Option<Shot>,
    /// What to say in place of whose turn it is.
    pub headline: Option<String>,
    /// Who is there.
    pub company: String,
    /// How many shots this screen has seen, and the game's checksum after the last.
    pub last_hash: Option<String>,
}

/// The page that is open over the table.
#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
enum Sheet {
    #[default]
    Closed,
    Hosting,
    Invite,
    /// The invitation, until the friend comes.
    Waiting,
    Chat,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Book>()
        .init_resource::<Sheet>()
        .init_resource::<hosting::Form>()
        .init_resource::<chat::Draft>()
        .add_systems(OnExit(Mode::Pool), |world: &mut World| {
            world.remove_resource::<Visit>();
            world.insert_resource(Sheet::Closed);
        });
}

pub fn is_sheet_open(world: &World) -> bool {
    *world.resource::<Sheet>() != Sheet::Closed
}

pub fn show(ui: &egui::Ui, world: &mut World) {
    chat::show_over_table(ui, world);
    if !ui.ctx().text_edit_focused() {
        share_name(world);
    }
    let stays_open = match *world.resource::<Sheet>() {
        Sheet::Closed => return,
        Sheet::Hosting => hosting::show(ui.ctx(), world),
        Sheet::Invite => invite::show(ui.ctx(), world),
        // It never goes from under someone who is typing, or the rest of their letters would play.
        Sheet::Waiting => {
            let awaits_friend =
                world.get_resource::<Visit>().is_some_and(|visit| visit.venue.awaits_friend());
            invite::show(ui.ctx(), world) && (awaits_friend || ui.ctx().text_edit_focused())
        }
        Sheet::Chat => chat::show(ui.ctx(), world),
    };
    if !stays_open {
        world.insert_resource(Sheet::Closed);
    }
}

/// The others see a name once it has been typed, and not letter by letter.
fn share_name(world: &mut World) {
    let name = world.resource::<Book>().name().to_owned();
    if let Some(mut visit) = world.get_resource_mut::<Visit>() {
        visit.venue.rename(&name);
    }
}

/// Goes to the table that a link leads to, and to the player's own seat if they have one there.
pub fn open(world: &mut World, link: FriendLink) {
    match link {
        FriendLink::Room(invitation) => {
            let outcome = enter_room(world, invitation, None);
            complain_of(world, outcome);
        }
        FriendLink::Turn(letter) => {
            let own = world.resource_mut::<Book>().correspondence(letter.id);
            let game = Correspondence::receive(*letter, own);
            let played = if game.is_reply() { game.letter.played() } else { Vec::new() };
            let venue = Venue::by_links(game, world.resource());
            begin(
                world,
                venue,
                played.into_iter().map(|played| Unseen { played, is_live: true }).collect(),
            );
        }
    }
}

/// Goes back to a table by the link that it was left with.
pub fn open_again(world: &mut World, link: &str) {
    match FriendLink::parse(link) {
        Ok(Some(link)) => open(world, link),
        _ => keeping::resume(world, default()),
    }
}

fn host_room(world: &mut World, site: Site, terms: Terms) {
    let outcome = platform::secret_bytes().and_then(|random| {
        enter_room(world, Invitation { site, room: RoomId::new(random) }, Some(terms))
    });
    complain_of(world, outcome);
}

fn host_by_links(world: &mut World, terms: Terms) {
    let outcome = Correspondence::start(&terms, fresh_seed()).map(|game| {
        let venue = Venue::by_links(game, world.resource());
        begin(world, venue, default());
    });
    complain_of(world, outcome.map_err(Failure::from));
}

fn enter_room(
    world: &mut World,
    invitation: Invitation,
    terms: Option<Terms>,
) -> Result<(), Failure> {
    let mut book = world.resource_mut::<Book>();
    let secret = match book.secret(&invitation) {
        Some(secret) => secret,
        None => Secret::new(platform::secret_bytes()?),
    };
    // It is kept before it is used, so that no seat is held by a secret that has been lost.
    let kept = book.keep_secret(&invitation, &secret);
    let client = Client::new(invitation, secret, book.name(), terms, platform::dial);
    begin(world, Venue::Room(Box::new(client)), default());
    kept
}

fn begin(world: &mut World, venue: Venue, unseen: VecDeque<Unseen>) {
    let shown = unseen.front().map(|first| &first.played.before).or(venue.game()).cloned();
    let Some(game) = shown.or_else(|| venue.proposal().unwrap_or_default().first_game(0).ok())
    else {
        return;
    };
    let remote = Remote { visit: fresh_seed(), link: venue.link(), ..default() };
    set_table(world, game, Visit { venue, unseen, bubbles: default() }, remote);
    // The inspector, which could undo a slow motion, is closed here.
    world.resource_mut::<PhysicsClock>().set_speed(1.0);
}

fn set_table(world: &mut World, game: Game, visit: Visit, remote: Remote) {
    keeping::open(world, game);
    if let Some(mut session) = world.get_resource_mut::<Session>() {
        session.remote = Some(remote);
        world.insert_resource(visit);
    }
}

fn complain_of(world: &mut World, outcome: Result<(), Failure>) {
    if let Err(failure) = outcome {
        notice::post(world, Err(failure));
    }
}
