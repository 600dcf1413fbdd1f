//! What goes on in a room when all is well.

use crate::harness::*;

#[test]
fn a_race_is_played_to_its_end_before_a_watcher_and_a_rematch_needs_both() {
    let (server, _data) = serve(&[]);
    let mut party =
        Party::hosting(invitation(server.address, 1), Terms { race_to: 2, ..nine_ball() });
    assert!(!party.clients[0].may_play());
    party.add(secret(1), "Bob");
    party.add(secret(2), "Cy");
    assert_eq!([0, 1, 2].map(|client| party.room(client).seat), [Some(0), Some(1), None]);
    while party.room(2).game.race_winner().is_none() {
        party.play_to(party.room(2).moves + 1);
    }
    let Company { players, watchers, .. } = &party.room(1).company;
    assert_eq!(
        (players.clone().map(|player| player.unwrap().name), *watchers),
        (["Ann".into(), "Bob".into()], 1)
    );

    party.clients[1].ask_for_next_game();
    party.until(|party| party.room(0).company.players[1].as_ref().unwrap().is_ready);
    assert!(party.room(0).game.race_winner().is_some());
    party.play_to(party.room(0).moves + 1);
    assert_eq!((party.room(2).game.wins(), party.room(2).game.shots), ([0, 0], 0));
    party.audit();
}

#[test]
fn every_game_can_be_played_on_each_of_its_tables_and_outlasts_a_restart() {
    let (server, data) = serve(&[]);
    let kinds = [Kind::EightBall, Kind::NineBall, Kind::Snooker, Kind::SixReds, Kind::ThreeCushion];
    let tables =
        kinds.iter().flat_map(|&kind| kind.tables().iter().map(move |&table| (kind, table)));
    let games = Vec::from_iter((0..).zip(tables).map(|(number, (kind, table))| {
        let terms = Terms { kind, table, breaker: 1, ..Terms::default() };
        let mut party = Party::seated(invitation(server.address, number), terms);
        assert!(party.clients[1].may_play() && party.room(1).game.table == table);
        party.play_to(5);
        party.audit();
        party.room(0).game.clone()
    }));
    drop(server);
    let server = Process::start(data.path(), &[]);
    for (number, game) in (0..).zip(games) {
        let (_, welcome) = Raw::joined(&invitation(server.address, number), 1, None);
        assert_eq!((welcome.seat, welcome.game), (Some(1), game));
    }
}

#[test]
fn the_stick_is_seen_by_the_other_and_by_one_who_comes_later() {
    let (server, _data) = serve(&[]);
    let mut party = Party::seated(invitation(server.address, 1), nine_ball());
    let aim = any_shot(&party.room(0).game);
    for viewer in [1, 2] {
        party.until(|party| {
            party.clients[0].aim(aim);
            party.room(viewer).aim == Some(aim)
        });
        party.add(secret(viewer + 1), "");
    }
    assert_eq!(party.room(1).moves, 0);
}

#[test]
fn one_who_returns_in_mid_shot_has_their_seat_and_is_shown_the_shot() {
    let (server, _data) = serve(&[]);
    let mut party = Party::seated(invitation(server.address, 1), nine_ball());
    party.clients.pop();
    party.until(|party| !party.room(0).company.players[1].as_ref().unwrap().is_here);
    let before = party.room(0).game.clone();
    party.clients[0].play(any_shot(&before));
    party.until(|party| party.room(0).moves == 1);

    let (_, welcome) = Raw::joined(party.clients[0].invitation(), 1, None);
    assert_eq!((welcome.seat, &welcome.game), (Some(1), &party.room(0).game));
    assert_eq!(welcome.last, Some(Played { step: Move::Play(any_shot(&before)), before }));
    assert!(welcome.is_rolling);
}

#[test]
fn names_and_chat_stay_text_and_a_repeated_line_is_said_once() {
    let (server, _data) = serve(&[]);
    let mut party = Party::seated(invitation(server.address, 1), nine_ball());
    let (mut raw, _) = Raw::joined(party.clients[0].invitation(), 1, None);
    let odd = r#"<b>'); DROP TABLE rooms; -- \" ) 🎱 {0}"#;
    for (id, text) in [(7, odd), (7, odd), (8, "one\n\u{1b}[2Jtwo"), (9, &"é".repeat(900))] {
        raw.send(&Request::Say { id, text: text.into() });
    }
    raw.send(&Request::Rename(" \"),\u{7}<i>Bob</i> and so on".into()));
    party.until(|party| {
        party.room(0).company.players[1].as_ref().unwrap().name == "\"),<i>Bob</i> an"
    });
    party.add(secret(2), "");
    for client in [0, 2] {
        let lines = Vec::from_iter(party.room(client).chat.iter().map(|line| line.text.as_str()));
        assert_eq!(lines, [odd, "one [2Jtwo", &"é".repeat(LONGEST_LINE)]);
    }
}

#[test]
fn a_clock_allows_for_every_shot_that_is_rolling_and_is_put_right_after_a_stall() {
    let (server, _data) = serve(&[]);
    let terms = Terms {
        kind: Kind::ThreeCushion,
        table: Table::Carom,
        shot_clock: Some(60),
        ..Terms::default()
    };
    let mut party = Party::seated(invitation(server.address, 1), terms);
    let (start, mut allowed) = (Instant::now(), 60.0);
    for _ in 0..2 {
        let mut game = party.room(0).game.clone();
        party.clients[game.standing.turn].play(any_shot(&game));
        allowed += game.play(Move::Play(any_shot(&game))).unwrap().unwrap().record.seconds as f32;
        party.until(|party| party.room(0).game == game && party.room(1).game == game);
    }
    let error = |party: &mut Party| {
        party.room(0).company.clock.map(|left| left + start.elapsed().as_secs_f32() - allowed)
    };
    party.until(|party| error(party) >= Some(0.0));
    party.clients[0].update(30.0);
    assert!(error(&mut party) < Some(0.0));
    party.until(|party| error(party) >= Some(0.0));
}

#[test]
fn the_shot_clock_makes_a_foul_and_runs_only_while_the_other_waits() {
    let (server, _data) = serve(&[]);
    let room = invitation(server.address, 1);
    let mut party = Party::hosting(room.clone(), Terms { shot_clock: Some(1), ..nine_ball() });
    assert_eq!(party.room(0).company.clock, None);
    // The host leaves, which does not stop the host's own clock.
    party = Party::of(Client::new(room, secret(1), "", None, dial));
    party.until(|party| {
        party.clients[0].room().is_some_and(|room| room.moves == 1 && room.company.clock.is_none())
    });
    assert!(
        matches!(&party.events[0][..], [Event::Moved { played, .. }] if played.step == Move::Overrun)
    );
    assert!(party.clients[0].may_play() && party.room(0).game.standing.is_break);

    let start = Instant::now();
    party.until(|_| start.elapsed() > Duration::from_secs(4));
    assert_eq!(party.room(0).moves, 1);
}
