//! Keeps the table on the screen in step with the true game.

use super::{Book, Remote, Sheet, Unseen, Visit, complain_of, set_table, venue::Venue, words};
use crate::{
    modes::pool::{
        guide::Guide,
        session::{Phase, Session},
    },
    shell::stage::Stage,
};
use angry_balls_online::{Event, protocol::Played};
use angry_balls_pool::{Decision, Game, Move, Shot};
use bevy::prelude::*;

/// A screen that is more moves than this behind a room goes straight to the last.
const MOST_BEHIND: usize = 2;

/// The other's stick closes on where it was last reported at this rate, in 1/s. Reports come ten a second.
const STICK_RATE: f32 = 14.0;

/// What was so in the last frame.
#[derive(Default)]
pub struct Before {
    visit: u64,
    awaited_friend: bool,
    /// The link and the words that were written in the book.
    entry: (String, String),
}

pub fn follow(world: &mut World, mut before: Local<Before>) {
    world.try_resource_scope(|world, mut visit: Mut<Visit>| {
        world.resource_scope(|world, mut session: Mut<Session>| {
            let Some(remote) = &mut session.remote else { return };
            if before.visit != remote.visit {
                *before = Before { visit: remote.visit, ..default() };
            }
            let played = remote.decided.take().and_then(|decision| visit.venue.play(decision));
            visit.unseen.extend(played.map(|played| Unseen { played, is_live: true }));
            visit.listen(&mut session, world);
            if visit.venue.game().is_some_and(|game| game.table != session.game.table) {
                return world.resource_mut::<Stage>().request(change_table);
            }
            visit.catch_up(&mut session, world);
            visit.describe(&mut session);
            visit.share_aim(&mut session, world);
            visit.tend_sheet(&mut before.awaited_friend, world);
            visit.write_in_book(&mut before.entry, world);
        });
    });
}

/// A guest learns which table it is only from the server.
fn change_table(world: &mut World) {
    let remote = world.get_resource::<Session>().and_then(|session| session.remote.clone());
    let game = world.get_resource::<Visit>().and_then(|visit| visit.venue.game().cloned());
    if let (Some(remote), Some(game)) = (remote, game)
        && let Some(visit) = world.remove_resource()
    {
        set_table(world, game, visit, remote);
    }
}

impl Visit {
    /// Whether the screen shows the true game.
    pub(super) fn is_caught_up(&self, session: &Session) -> bool {
        self.unseen.is_empty() && is_idle(session)
    }

    fn listen(&mut self, session: &mut Session, world: &World) {
        let Venue::Room(client) = &mut self.venue else { return };
        let seconds = world.resource::<Time<Real>>().delta_secs();
        self.bubbles.age(seconds);
        for event in client.update(seconds) {
            match event {
                Event::Moved { played, is_live } => {
                    self.unseen.push_back(Unseen { played: *played, is_live })
                }
                Event::Said(line) => self.bubbles.add(line),
                Event::Refused(reason) => {
                    session.news = (format!("The server refused: {reason}. "), true)
                }
                Event::Disagreed => warn!("a move ended otherwise here than on the server"),
            }
        }
        if self.unseen.len() > MOST_BEHIND {
            self.unseen.drain(..self.unseen.len() - 1);
        }
    }

    fn catch_up(&mut self, session: &mut Session, world: &mut World) {
        while is_idle(session)
            && let Some(unseen) = self.unseen.pop_front()
        {
            self.show(unseen, session, world);
        }
        if let Some(game) = self.venue.game().filter(|_| is_idle(session)) {
            put_right(session, game, world);
        }
    }

    fn show(&self, Unseen { played, is_live }: Unseen, session: &mut Session, world: &mut World) {
        let Played { before, step } = played;
        // The words for it need the names.
        self.describe(session);
        match step {
            Move::Play(Decision::Shoot { cue_ball, shot }) if is_live => {
                put_right(session, &before, world);
                session.play_from(cue_ball, world);
                // In a room, the other's aiming has been seen already.
                let is_unaimed = self.venue.client().is_none()
                    && self.venue.seat() != Some(before.standing.turn);
                if let Some(remote) = session.remote.as_mut().filter(|_| is_unaimed) {
                    remote.script = Some(shot);
                } else {
                    session.shot = shot;
                    session.shoot(world);
                }
            }
            _ => {
                session.game = before;
                session.make_at_once(step, world);
            }
        }
    }

    fn describe(&self, session: &mut Session) {
        let is_caught_up = self.is_caught_up(session);
        let Some(remote) = &mut session.remote else { return };
        let venue = &self.venue;
        remote.link = venue.link();
        remote.seat = venue.seat();
        remote.names = venue.names();
        remote.allows_help = venue.allows_help();
        remote.may_play = is_caught_up && venue.may_play();
        if session.game.shots == 0 && session.news.0.is_empty() {
            session.news = (words::terms(venue), false);
        }
        let headline = words::headline(venue, session, is_caught_up);
        let company = words::company(venue, session);
        session.remote = session.remote.take().map(|remote| Remote { headline, company, ..remote });
    }

    fn share_aim(&mut self, session: &mut Session, world: &mut World) {
        let is_caught_up = self.is_caught_up(session);
        let Venue::Room(client) = &mut self.venue else { return };
        if session.awaits_human() {
            let call = world.resource::<Guide>().call(session);
            client.aim(Decision::Shoot {
                cue_ball: session.game.cue_ball(),
                shot: Shot { call, ..session.shot },
            });
        } else if let Some(step @ Decision::Shoot { cue_ball, shot }) =
            client.room().and_then(|room| room.aim)
            && is_caught_up
            && session.game.check(Move::Play(step)).is_ok()
        {
            if cue_ball != session.game.cue_ball() {
                session.play_from(cue_ball, world);
            }
            let share = 1.0 - (-STICK_RATE * world.resource::<Time>().delta_secs()).exp();
            let shown = session.shot;
            session.shot = Shot {
                direction: shown.direction.slerp(shot.direction, share).fast_renormalize(),
                speed: shown.speed.lerp(shot.speed, share),
                elevation: shown.elevation.lerp(shot.elevation, share),
                ..shot
            };
        }
    }

    /// A room's link is offered until the friend comes. By links, the table stays in sight after a shot.
    fn tend_sheet(&self, awaited_friend: &mut bool, world: &mut World) {
        let is_fresh =
            self.venue.client().is_some() || self.venue.game().is_some_and(|game| game.shots == 0);
        let awaits_friend = self.venue.awaits_friend() && is_fresh;
        let mut sheet = world.resource_mut::<Sheet>();
        let was_awaited = std::mem::replace(awaited_friend, awaits_friend);
        if awaits_friend && (*sheet == Sheet::Invite || *sheet == Sheet::Closed && !was_awaited) {
            *sheet = Sheet::Waiting;
        }
    }

    fn write_in_book(&self, written: &mut (String, String), world: &mut World) {
        let Some(about) = words::summary(&self.venue) else { return };
        let entry = (self.venue.link(), about);
        if entry != *written {
            let kept = world.resource_mut::<Book>().keep_table(&self.venue, &entry.1);
            // The player need not hear it after every shot.
            if written.0.is_empty() {
                complain_of(world, kept);
            }
            *written = entry;
        }
    }
}

fn is_idle(session: &Session) -> bool {
    matches!(session.phase, Phase::Aiming) && session.scripted_shot().is_none()
}

/// Shows this game, unless the screen differs from it only in where a ball in hand has been put.
fn put_right(session: &mut Session, game: &Game, world: &mut World) {
    let mut placed = game.clone();
    if game.standing.hand.is_some() {
        placed.layout[game.cue()] = session.game.layout[game.cue()];
    }
    if session.game != placed {
        session.game = game.clone();
        session.lay_out(world);
    }
}
