//! The database: what it holds, for how long, and what the server will not open.

use crate::harness::*;
use rusqlite::Connection as Database;
use std::{fs, io::Read, path::Path};

fn database(data: &TempDir) -> Database {
    Database::open(data.path().join("rooms.sqlite")).unwrap()
}

fn failure(data: &Path, options: &[&str]) -> String {
    let output = command(data, options).output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn no_secret_is_in_the_invitation_the_log_or_the_database() {
    let (mut server, data) = serve(&[]);
    let room = invitation(server.address, 1);
    Party::seated(room.clone(), nine_ball()).play_to(2);
    let mut raw = Raw::greeting(&room, 0, None);
    raw.send(&Request::Hello { secret: secret(0), name: String::new(), terms: None });
    assert!(matches!([raw.next(), raw.next()], [_, Ok(Report::Refused { .. })]));
    server.child.kill().unwrap();
    let mut all = room.to_string() + &room.socket_address();
    server
        .child
        .stdout
        .take()
        .unwrap()
        .chain(server.child.stderr.take().unwrap())
        .read_to_string(&mut all)
        .unwrap();
    for file in fs::read_dir(data.path()).unwrap() {
        all += &String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap());
    }
    for secret in [0, 1].map(secret) {
        assert!(all.contains(&secret.digest()) && !all.contains(&String::from(secret)));
    }
}

#[test]
fn an_old_room_expires_and_one_that_nobody_joined_does_so_sooner() {
    let (server, data) = serve(&["--keep-days", "5"]);
    Party::seated(invitation(server.address, 1), nine_ball());
    Party::hosting(invitation(server.address, 2), nine_ball());
    drop(server);
    for (hours, kept) in [(47, [true, true]), (2, [true, false]), (72, [false, false])] {
        database(&data).execute("UPDATE rooms SET expires = expires - 3600 * ?1", [hours]).unwrap();
        let server = Process::start(data.path(), &[]);
        let is_kept = |number| {
            let hello = Request::Hello { secret: secret(0), name: "Ann".into(), terms: None };
            let mut raw = Raw::at(&invitation(server.address, number).socket_address());
            raw.send(&hello);
            raw.next().is_ok()
        };
        assert_eq!([1, 2].map(is_kept), kept);
    }
    assert_eq!(
        database(&data).query_one("SELECT count(*) FROM rooms", [], |row| row.get(0)),
        Ok(0)
    );
}

#[test]
fn a_move_that_cannot_be_stored_is_not_acknowledged_or_made() {
    let (server, data) = serve(&[]);
    Party::seated(invitation(server.address, 1), nine_ball());
    drop(server);
    let refusal = "CREATE TRIGGER full BEFORE UPDATE ON rooms WHEN NEW.room LIKE '%moves:1,%'
        BEGIN SELECT RAISE(ROLLBACK, 'the disk is full'); END";
    database(&data).execute_batch(refusal).unwrap();
    let server = Process::start(data.path(), &[]);
    let room = invitation(server.address, 1);
    let (_guest, _) = Raw::joined(&room, 1, None);
    let (mut host, Welcome { game, .. }) = Raw::joined(&room, 0, None);
    host.send(&Request::Play { number: 0, decision: any_shot(&game) });
    assert_eq!(
        host.next(),
        Err((CLOSED_FOR_NOW, "The server cannot store a room just now.".into()))
    );
    assert_eq!(Raw::joined(&room, 0, None).1.game, game);
}

#[test]
fn a_database_that_is_in_use_newer_or_foreign_is_refused_and_left_alone() {
    let (server, data) = serve(&[]);
    assert!(failure(data.path(), &[]).contains("another server is using it"));
    drop(server);
    let path = data.path().join("rooms.sqlite");
    let cases = [
        ("PRAGMA user_version = 2", "has version 2, so a newer release"),
        ("PRAGMA application_id = 1", "another program's"),
    ];
    for (change, cause) in cases {
        database(&data).execute_batch(change).unwrap();
        let before = fs::read(&path).unwrap();
        assert!(failure(data.path(), &[]).contains(cause));
        assert_eq!(fs::read(&path).unwrap(), before);
    }
    fs::write(&path, "my notes, which are long enough to be looked at".repeat(20)).unwrap();
    assert!(failure(data.path(), &[]).contains("not a database"));
}

#[test]
fn a_wrong_site_and_data_that_the_site_would_give_away_are_refused() {
    let site = tempdir().unwrap();
    let options = ["--site", site.path().to_str().unwrap()];
    let data = site.path().join("games/new");
    assert!(failure(&data, &options).contains("it has no index.html"));
    fs::write(site.path().join("index.html"), "").unwrap();
    assert!(failure(&data, &options).contains("it is inside the site"));
    assert!(!data.exists());
}

#[test]
fn the_sample_database_of_version_1_opens_whole() {
    let data = tempdir().unwrap();
    let sample = include_bytes!("../../../../tests/data/friends-v1/rooms.sqlite");
    fs::write(data.path().join("rooms.sqlite"), sample).unwrap();
    database(&data).execute("UPDATE rooms SET expires = unixepoch() + 3600", []).unwrap();
    let server = Process::start(data.path(), &[]);
    let room = invitation(server.address, 1);
    let (_, Welcome { seat, terms, game, moves, last, chat, company, .. }) =
        Raw::joined(&room, 1, None);
    assert_eq!((seat, moves, game.shots, last.unwrap().before.shots), (Some(1), 3, 1, 0));
    assert_eq!(game.wins(), [1, 0]);
    assert_eq!(
        terms,
        Terms { race_to: 3, allows_help: false, shot_clock: Some(600), ..nine_ball() }
    );
    assert_eq!(company.players[0].as_ref().unwrap().name, "Ann");
    assert_eq!(chat, [Line { id: 5, seat: 1, text: "Good luck!".into() }]);
    assert_eq!(game.layout.checksum(), 0xc7af_7e46_4538_5b06);
}
