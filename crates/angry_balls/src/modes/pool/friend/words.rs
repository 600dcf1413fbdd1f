//! What the screen says of a friend's table.

use super::venue::Venue;
use crate::modes::pool::{commentary, session::Session};
use angry_balls_online::{Client, Connection};

/// What is to be said in place of whose turn it is, if anything.
pub fn headline(venue: &Venue, session: &Session, is_caught_up: bool) -> Option<String> {
    let Some(client) = venue.client() else {
        let ask = format!("{} Send {} the link.", session.task(), other(venue, session));
        return (is_caught_up && venue.awaits_friend()).then_some(ask);
    };
    match (client.connection(), client.room()) {
        (Connection::Ended(reason), _) => Some(reason.clone()),
        (Connection::Retrying(_), None) => {
            let advice = match client.proposal() {
                Some(_) => "With no server, you can play by passing links.",
                None => "Trying again…",
            };
            Some(format!("No server answers at {}. {advice}", client.invitation().site))
        }
        (Connection::PutOff(reason), None) => Some(format!("{reason} Trying again…")),
        (_, None) => Some("Coming to the table…".into()),
        _ => venue.awaits_friend().then(|| "Waiting for your friend to open the link.".into()),
    }
}

/// What the host has chosen that the table does not show.
pub fn terms(venue: &Venue) -> String {
    let Some(game) = venue.game() else { return String::new() };
    let clock = venue.client().and_then(|client| client.room()?.terms.shot_clock);
    let sentences = [
        (game.race.to > 1).then(|| format!("It is a race to {}. ", game.race.to)),
        clock.map(|seconds| format!("Each shot has {seconds} s. ")),
        (!venue.allows_help()).then(|| "There is no guide, and no hint. ".to_owned()),
    ];
    sentences.into_iter().flatten().collect()
}

fn other(venue: &Venue, session: &Session) -> String {
    session.name_of(1 - venue.seat().unwrap_or_default()).within().to_owned()
}

/// Who is there.
pub fn company(venue: &Venue, session: &Session) -> String {
    let Some(client) = venue.client() else { return "You are playing by links.".into() };
    let room = match (client.connection(), client.room()) {
        (Connection::Open, Some(room)) => room,
        (Connection::Ended(_), _) => return "You are not connected.".into(),
        (Connection::Retrying(cause), None) => return commentary::capital(cause),
        (_, None) => return String::new(),
        (Connection::PutOff(reason), _) => return format!("{reason} Reconnecting…"),
        _ if client.is_sending() => return "Reconnecting… Your shot will be sent.".into(),
        _ => return "Reconnecting…".into(),
    };
    let mut sentences = Vec::from_iter(room.seat.is_none().then(|| "You are watching.".to_owned()));
    for (seat, player) in room.company.players.iter().enumerate() {
        let name = session.name_of(seat).first();
        sentences.extend(match player {
            Some(player) if room.seat == Some(seat) => {
                player.is_ready.then(|| "You are ready.".into())
            }
            Some(player) if !player.is_here => Some(format!("{name} is away.")),
            Some(player) if player.is_ready => Some(format!("{name} wants another game.")),
            Some(_) => Some(format!("{name} is here.")),
            None => Some("Your friend has not come yet.".into()),
        });
    }
    match room.company.watchers.saturating_sub(room.seat.is_none().into()) {
        0 => {}
        1 => sentences.push("One other is watching.".into()),
        count => sentences.push(format!("{count} others are watching.")),
    }
    sentences.join(" ")
}

/// Whether the player and everyone with a seat are connected.
pub fn is_all_well(client: &Client) -> bool {
    let players = client.room().map(|room| &room.company.players);
    *client.connection() == Connection::Open
        && players.is_some_and(|players| {
            players.iter().all(|player| player.as_ref().is_some_and(|player| player.is_here))
        })
}

/// The whole seconds that are left on the shot clock. It is full while the last shot still rolls.
pub fn clock(client: &Client) -> Option<u16> {
    let room = client.room()?;
    Some(room.terms.shot_clock?.min(room.company.clock?.ceil() as u16))
}

/// A line that tells a table from the others in a list.
pub fn summary(venue: &Venue) -> Option<String> {
    let mut game = venue.game()?.clone();
    let names = venue.names();
    game.race.names[1] = match venue.seat() {
        Some(seat) => names[1 - seat].clone(),
        None => "others".into(),
    };
    let way = if venue.client().is_some() { "" } else { "; by links" };
    Some(commentary::summary(&game) + way)
}
