//! The client, against servers that misbehave.

use angry_balls_online::{protocol::*, *};
use angry_balls_pool::{Call, Decision, Move, Shot};
use std::{cell::Cell, vec};

/// It says its lines, whatever it is sent.
struct Script(vec::IntoIter<Heard>);

impl Socket for Script {
    fn send(&mut self, _: String) {}

    fn receive(&mut self) -> Option<Heard> {
        self.0.next()
    }
}

fn welcome() -> Welcome {
    let terms = Terms::default();
    let company =
        Company { players: [0, 1].map(|_| Some(Presence::default())), ..Company::default() };
    let game = terms.first_game(1).unwrap();
    Welcome {
        seat: Some(0),
        terms,
        game,
        moves: 0,
        last: None,
        is_rolling: true,
        chat: Vec::new(),
        company,
    }
}

fn script(welcome: Welcome, then: Heard) -> Box<dyn Socket> {
    let first = Heard::Text(encode(&Report::Welcome(welcome.into())).unwrap());
    Box::new(Script(vec![first, then].into_iter()))
}

fn client(dial: Dial) -> Client {
    let invitation =
        Invitation { site: Site::parse("example.org").unwrap(), room: RoomId::new([0; 10]) };
    let mut client = Client::new(invitation, Secret::new([0; 16]), "", None, dial);
    assert_eq!(client.update(0.0), []);
    client
}

fn shot(call: Option<Call>) -> Decision {
    Decision::Shoot { cue_ball: welcome().game.cue_ball(), shot: Shot { call, ..Shot::default() } }
}

#[test]
fn a_move_that_ends_each_connection_is_tried_less_and_less_often_and_the_reason_is_kept() {
    thread_local!(static DIALS: Cell<u32> = const { Cell::new(0) });
    let mut client = client(|_| {
        DIALS.set(DIALS.get() + 1);
        script(
            welcome(),
            Heard::Closed { code: CLOSED_FOR_NOW, reason: "The disk is full.".into() },
        )
    });
    client.update(0.0);
    client.play(shot(None));
    (0..600).for_each(|_| _ = client.update(0.1));
    assert!(client.is_sending() && (15..30).contains(&DIALS.get()), "{}", DIALS.get());
    assert_eq!(*client.connection(), Connection::PutOff("The disk is full.".into()));
}

#[test]
fn a_move_with_another_checksum_is_not_made_and_the_game_is_fetched_again() {
    let mut client = client(|_| {
        let moved = Report::Moved { number: 0, step: Move::Play(shot(None)), checksum: 1 };
        script(welcome(), Heard::Text(encode(&moved).unwrap()))
    });
    assert_eq!(client.update(0.0), [Event::Disagreed]);
    assert_eq!(client.room().unwrap().game, welcome().game);
    assert!(matches!(client.connection(), Connection::Retrying(_)));
}

#[test]
fn a_servers_illegal_move_and_long_text_do_not_reach_the_screen() {
    let mut client = client(|_| {
        let mut welcome = welcome();
        let step = Move::Play(shot(Some(Call { ball: 1, pocket: 99 })));
        welcome.last = Some(Played { before: welcome.game.clone(), step });
        welcome.company.players[1] =
            Some(Presence { name: "a".repeat(9000), ..Presence::default() });
        let line = Line { id: 1, seat: 1, text: "b".repeat(9000) };
        script(welcome, Heard::Text(encode(&Report::Said(line)).unwrap()))
    });
    assert_eq!(
        client.update(0.0),
        [Event::Said(Line { id: 1, seat: 1, text: "b".repeat(LONGEST_LINE) })]
    );
    assert_eq!(client.room().unwrap().company.players[1].as_ref().unwrap().name.len(), 16);
}
