//! Clients that break the rules or the limits. Through each test, another room plays on undisturbed.

use crate::harness::*;
use angry_balls_pool::Call;
use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};
use tokio_tungstenite::tungstenite::Message;

/// Runs a test beside a room whose players must keep their connections, and make a move after it.
fn beside_a_game(options: &[&str], test: impl FnOnce(&Process) + Send) {
    let (server, _data) = serve(options);
    let mut party = Party::seated(invitation(server.address, 999), nine_ball());
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let testing = scope.spawn(|| test(&server));
        while !is_over.swap(testing.is_finished(), Relaxed) {
            let (next, start) = (party.room(0).moves + 1, Instant::now());
            party.until(|party| {
                assert!(
                    party.clients.iter().all(|client| *client.connection() == Connection::Open)
                );
                if party.room(0).moves < next && party.room(1).moves < next {
                    party.act();
                }
                party.room(0).moves == next
                    && party.room(1).moves == next
                    && start.elapsed().as_millis() > 400
            });
        }
    });
    party.audit();
}

#[test]
fn no_client_can_shoot_out_of_turn_move_a_ball_or_claim_a_result() {
    beside_a_game(&[], |server| {
        let room = invitation(server.address, 1);
        let (mut host, Welcome { game, .. }) = Raw::joined(&room, 0, Some(nine_ball()));
        let play = |number, decision| Request::Play { number, decision };
        let legal = any_shot(&game);
        assert_eq!(host.refusal_of(&play(0, legal)), "the other player has not come yet");
        // Terms in a later greeting change nothing.
        let (mut guest, welcome) = Raw::joined(&room, 1, Some(Terms::default()));
        assert_eq!((welcome.seat, welcome.terms), (Some(1), nine_ball()));
        let (mut watcher, _) = Raw::joined(&room, 2, None);
        assert_eq!(guest.refusal_of(&play(0, legal)), "it is not your turn");
        for request in [play(0, legal), Request::Say { id: 1, text: "hi".into() }] {
            assert_eq!(watcher.refusal_of(&request), "you are watching, and have no seat");
        }

        let Decision::Shoot { cue_ball, shot } = legal else { unreachable!() };
        let from = |cue_ball| play(0, Decision::Shoot { cue_ball, shot });
        let with = |shot| play(0, Decision::Shoot { cue_ball, shot });
        let cheats = [
            (from(cue_ball * 0.0), "the cue ball may not be put there"),
            (from(cue_ball * 1e300), "the cue ball may not be put there"),
            (with(Shot { ball: 9, ..shot }), "that is not the player's cue ball"),
            (with(Shot { ball: 255, ..shot }), "that is not the player's cue ball"),
            (with(Shot { speed: 15.0, ..shot }), "no player could make that stroke"),
            (with(Shot { elevation: 0.0, ..shot }), "no player could make that stroke"),
            (
                with(Shot { call: Some(Call { ball: 1, pocket: 6 }), ..shot }),
                "that ball or pocket does not exist",
            ),
            (play(0, Decision::Choose(Choice::Rerack)), "the rules do not offer that choice now"),
            (play(1, legal), "it is for move 1, and the room is at move 0"),
            (Request::Ready { number: 0 }, "the game is not over"),
        ];
        for (request, reason) in cheats {
            assert_eq!(host.refusal_of(&request), reason);
        }

        host.send(&play(0, legal));
        let mut after = game.clone();
        after.play(Move::Play(legal)).unwrap();
        let moved =
            Report::Moved { number: 0, step: Move::Play(legal), checksum: after.checksum() };
        assert_eq!([host.next(), guest.next()], [Ok(moved.clone()), Ok(moved)]);
        assert_eq!(host.refusal_of(&play(0, legal)), "it is for move 0, and the room is at move 1");
        assert_eq!(Raw::joined(&room, 3, None).1.game, after);
    });
}

#[test]
fn an_oversized_or_malformed_message_ends_its_connection_with_the_cause() {
    beside_a_game(&[], |server| {
        let room = invitation(server.address, 1);
        let (_, Welcome { game, .. }) = Raw::joined(&room, 0, Some(nine_ball()));
        let shot = encode(&Request::Play { number: 0, decision: any_shot(&game) }).unwrap();
        let cases = [
            (Message::text(" ".repeat(LONGEST_REQUEST + 1)), "the limit is 4096 bytes"),
            (Message::text("x".repeat(50_000)), "the limit is 4096 bytes"),
            (Message::binary(vec![1, 2]), "it is not text"),
            (Message::text(""), "malformed"),
            (Message::text("Won(seat:0)"), "Won"),
            (Message::text("é".repeat(2000)), "malformed"),
            (Message::text("(".repeat(4000)), "malformed"),
            (Message::text("Play(number:0,decision:Overrun)"), "only the referee"),
            (Message::text("Play(number:0,decision:NextGame(1))"), "only the referee"),
            (Message::text(shot.replace("speed:6.0", "speed:NaN")), "its speed"),
            (Message::text(shot.replace("direction:(1.0", "direction:(9.0")), "not a direction"),
            (Message::text(shot.replace("tip:(0.0", "tip:(inf")), "its tip"),
        ];
        for (message, cause) in cases {
            let (mut raw, _) = Raw::joined(&room, 0, None);
            let _ = raw.0.send(message);
            let (code, reason) = raw.ending();
            assert!(code == CLOSED_FOR_GOOD && reason.contains(cause), "{cause}: {reason}");
        }
        for (first, cause) in
            [("Pong(1)", "must be Hello"), (r#"Hello(secret:"1",name:"",terms:None)"#, "32 hex")]
        {
            let mut raw = Raw::at(&room.socket_address());
            raw.0.send(Message::text(first)).unwrap();
            assert!(raw.ending().1.contains(cause));
        }
        let impossible = [
            Terms { kind: Kind::Practice, ..nine_ball() },
            Terms { table: Table::Carom, ..nine_ball() },
            Terms { race_to: 0, ..nine_ball() },
            Terms { points: 0, ..nine_ball() },
            Terms { breaker: 2, ..nine_ball() },
            Terms { shot_clock: Some(0), ..nine_ball() },
        ];
        for terms in impossible {
            let (_, reason) =
                Raw::greeting(&invitation(server.address, 2), 0, Some(terms)).ending();
            assert!(reason.starts_with("Cannot open the room: "), "{reason}");
        }
    });
}

#[test]
fn a_client_of_another_version_is_told_so_as_is_one_with_no_room() {
    let (server, _data) = serve(&[]);
    let room = invitation(server.address, 1);
    let address = room.socket_address();
    let ending = |address: String| Raw::at(&address).ending().1;
    let own = format!("protocol={VERSION}");
    assert!(
        ending(address.replace(&own, "protocol=0"))
            .ends_with("Reload the page, or update the program.")
    );
    let newer = format!(
        "This game speaks version 99, and the server version {VERSION}. The server needs an update."
    );
    assert_eq!(ending(address.replace(&own, "protocol=99")), newer);
    assert_eq!(ending(address.replace("rooms/", "rooms/x")), "That is not the name of a room.");
    assert!(
        ending_of(Client::new(room, secret(0), "", None, dial))
            .starts_with("There is no such room.")
    );
}

#[test]
fn a_flood_is_cut_off_and_a_new_connection_does_not_renew_a_seats_allowance() {
    beside_a_game(&[], |server| {
        let room = invitation(server.address, 1);
        let (mut host, _) = Raw::joined(&room, 0, Some(nine_ball()));
        let (_guest, _) = Raw::joined(&room, 1, None);
        (0..2000).for_each(|_| host.send(&Request::Pong(0)));
        let reason = "Too many messages: the limit is 30 a second, or 200 at once.";
        assert_eq!(host.ending(), (CLOSED_FOR_NOW, reason.into()));

        let mut said = [0, 0];
        for (first, said) in [0, 100].into_iter().zip(&mut said) {
            let (mut host, _) = Raw::joined(&room, 0, None);
            (first..first + 100)
                .for_each(|id| host.send(&Request::Say { id, text: "spam".into() }));
            let (_, reason) = loop {
                match host.next() {
                    Ok(_) => *said += 1,
                    Err(ending) => break ending,
                }
            };
            assert_eq!(reason, "Too many messages: the limit is 3 a second, or 30 at once.");
        }
        assert!(said[0] >= 29 && said[1] < 29, "{said:?}");
    });
}

#[test]
fn rooms_connections_watchers_and_screens_each_have_a_limit() {
    beside_a_game(&["--max-rooms", "2", "--max-connections", "60"], |server| {
        let room = invitation(server.address, 1);
        let mut screens =
            Vec::from_iter((0..5).map(|_| Raw::joined(&room, 0, Some(nine_ball())).0));
        assert!(screens.remove(0).ending().1.contains("4 other screens"));
        let mut extra = Raw::greeting(&invitation(server.address, 2), 0, Some(nine_ball()));
        assert_eq!(extra.ending().1, "The server is full: its limit is 2 rooms.");
        drop(extra);

        let _others = Vec::from_iter((1..=51).map(|who| Raw::joined(&room, who, None).0));
        assert_eq!(Raw::greeting(&room, 52, None).ending().1, "The room is full: 50 are watching.");
        let mut idle = Vec::new();
        let refusal = (0..10).find_map(|_| {
            idle.push(Raw::at(&room.socket_address()));
            Raw::greeting(&room, 1, None).next().err()
        });
        assert_eq!(
            refusal,
            Some((CLOSED_FOR_NOW, "The server is full: its limit is 60 connections.".into()))
        );
    });
}

#[test]
fn a_client_that_never_reads_or_never_speaks_is_dropped() {
    let site = tempdir().unwrap();
    fs::write(site.path().join("index.html"), vec![b' '; 40 << 20]).unwrap();
    beside_a_game(&["--site", site.path().to_str().unwrap()], |server| {
        let mut download = TcpStream::connect(server.address).unwrap();
        download.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let mut unfinished = TcpStream::connect(server.address).unwrap();
        unfinished.write_all(b"GET / HTTP/1.1\r\nHo").unwrap();
        let room = invitation(server.address, 1);
        let mut silent = Raw::at(&room.socket_address());

        // It goes on talking, and guesses at the pings that it does not read.
        let mut party = Party::hosting(room.clone(), nine_ball());
        let (mut deaf, _) = Raw::joined(&room, 1, None);
        let start = Instant::now();
        party.until(|party| {
            deaf.send(&Request::Pong(start.elapsed().as_secs() as u32));
            thread::sleep(Duration::from_millis(100));
            party.room(0).company.players[1].as_ref().is_some_and(|guest| !guest.is_here)
        });
        assert!(start.elapsed().as_secs() >= 10);
        assert_eq!(silent.ending().1, "Nothing was heard from you for 10 s.");
        for mut stream in [download, unfinished] {
            stream.set_read_timeout(Some(PATIENCE)).unwrap();
            assert!(stream.read_to_end(&mut Vec::new()).unwrap() < 40 << 20);
        }
    });
}

#[test]
fn a_crowd_of_idle_requests_is_turned_away_at_its_limit() {
    rlimit::increase_nofile_limit(4096).unwrap();
    beside_a_game(&[], |server| {
        let mut crowd = Vec::new();
        while crowd.len() < 1024 {
            // In batches, since the system's queue of connections that are yet to be accepted may be short.
            assert!(fetch(server.address, "/health").starts_with("HTTP/1.1 200"));
            crowd.extend((0..64).map(|_| TcpStream::connect(server.address).unwrap()));
        }
        let is_turned_away = |_| {
            let mut stream = TcpStream::connect(server.address).unwrap();
            stream.set_read_timeout(Some(Duration::from_secs(1))).unwrap();
            let mut answer = String::new();
            let _ = stream.read_to_string(&mut answer);
            crowd.push(stream);
            answer.starts_with("HTTP/1.1 503")
        };
        assert!((0..3).any(is_turned_away));
    });
}

#[test]
fn nothing_outside_the_site_is_served() {
    let outside = tempdir().unwrap();
    let site = outside.path().join("site");
    fs::create_dir_all(site.join("more")).unwrap();
    let files = [
        ("index.html", "hello"),
        ("more/a b.js", "script"),
        (".env", "private"),
        ("../key", "private"),
    ];
    files.iter().for_each(|(name, text)| fs::write(site.join(name), text).unwrap());
    #[cfg(unix)]
    std::os::unix::fs::symlink(outside.path(), site.join("link")).unwrap();
    beside_a_game(&["--site", site.to_str().unwrap()], |server| {
        let get = |path: &str| fetch(server.address, path);
        assert!(get("/health").starts_with("HTTP/1.1 200"));
        assert!(get("/").ends_with("hello") && get("/?from=mail").contains("text/html"));
        assert!(
            get("/more/a%20b.js").ends_with("script")
                && get("/more/a%20b.js").contains("javascript")
        );
        let whole = format!("/{}", outside.path().join("key").display());
        let paths = [
            "/../key",
            "/%2e%2e/key",
            "/..%2fkey",
            "/more/../../key",
            "/..\\key",
            "/.env",
            "/link/key",
            "/more",
            "/a%00",
            &whole,
        ];
        for path in paths {
            assert!(get(path).ends_with("The site has no such file.\n"), "{path}: {}", get(path));
        }
        assert!(get(&format!("/{}", "a".repeat(17_000))).starts_with("HTTP/1.1 431"));
    });
}
