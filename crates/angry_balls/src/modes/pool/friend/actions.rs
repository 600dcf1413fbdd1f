//! What a player can do at a friend's table, beside shooting.

use super::{Sheet, Unseen, Visit, host_by_links, hosting, venue::Venue};
use crate::{
    modes::pool::{actions, session::Session},
    shell::{action::Action, stage::Stage},
};
use angry_balls_online::Connection;
use bevy::prelude::*;
use bevy_egui::egui::Key;

pub fn play_a_friend() -> Action {
    Action::new("Play a friend", Key::Num7, hosting::open)
}

/// Its usual key is one of the referee's choices here.
fn own_game() -> Action {
    actions::own_game(Key::U)
}

fn chat(venue: &Venue) -> Action {
    let is_nameless = venue.seat().is_some_and(|seat| venue.names()[seat].is_empty());
    Action::new(if is_nameless { "Name and chat" } else { "Chat" }, Key::Num8, |world| {
        world.insert_resource(Sheet::Chat)
    })
}

fn link(label: &'static str) -> Action {
    Action::new(label, Key::L, |world| world.insert_resource(Sheet::Invite))
}

/// What can be done next. It gives nothing when there is a shot to set up, and at a table of the player's own.
pub fn of_turn(world: &World) -> Option<Vec<Action>> {
    let (visit, session) = (world.get_resource::<Visit>()?, world.resource::<Session>());
    let (venue, standing) = (&visit.venue, session.game.standing);
    let is_own_turn = venue.seat() == Some(standing.turn) && standing.winner.is_none();
    let label = if session.game.race_winner().is_some() { "Rematch" } else { "Next game" };
    let next_game = Action::new(label, Key::Enter, ask_for_next_game).main();
    let Some(client) = venue.client() else {
        return Some(match visit.is_caught_up(session) {
            _ if is_own_turn => return None,
            false => vec![Action::new("Skip", Key::Enter, skip)],
            true if venue.may_play() => vec![next_game, own_game()],
            true => vec![link("Send the link").main(), own_game()],
        });
    };
    Some(match (client.connection(), client.room()) {
        (Connection::Ended(_), _) => {
            vec![Action::new("Try again", Key::Enter, try_again).main(), own_game()]
        }
        (Connection::Retrying(_) | Connection::PutOff(_), None) if client.proposal().is_some() => {
            vec![Action::new("Play by links", Key::Enter, turn_to_links).main(), own_game()]
        }
        (_, None) => vec![own_game()],
        _ if venue.awaits_friend() => vec![link("Invite a friend").main(), own_game()],
        _ if is_own_turn => return None,
        (_, Some(room)) => match room.seat.and_then(|seat| room.company.players[seat].as_ref()) {
            Some(player) if standing.winner.is_some() => {
                vec![
                    next_game.only_if(!player.is_ready, "It starts when your friend is ready too"),
                    chat(venue),
                ]
            }
            _ => vec![chat(venue)],
        },
    })
}

/// What can be done at any time.
pub fn of_table(world: &World) -> Vec<Action> {
    let Some(visit) = world.get_resource::<Visit>() else { return Vec::new() };
    let mut actions = match &visit.venue {
        Venue::Room(client) if client.room().is_some() => vec![chat(&visit.venue), link("Invite")],
        _ => Vec::new(),
    };
    actions.push(own_game());
    actions
}

fn ask_for_next_game(world: &mut World) {
    let mut visit = world.resource_mut::<Visit>();
    let played = visit.venue.ask_for_next_game();
    visit.unseen.extend(played.map(|played| Unseen { played, is_live: true }));
}

/// The shot that is under way still ends in its own time.
fn skip(world: &mut World) {
    world.resource_mut::<Visit>().unseen.iter_mut().for_each(|unseen| unseen.is_live = false);
}

fn try_again(world: &mut World) {
    if let Venue::Room(client) = &mut world.resource_mut::<Visit>().venue {
        client.try_again();
    }
}

fn turn_to_links(world: &mut World) {
    if let Some(terms) = world.resource::<Visit>().venue.proposal() {
        world.resource_mut::<Stage>().request(move |world| host_by_links(world, terms));
    }
}
