//! Two screens play each other through a real server, and by links.

use super::screen::Screen;
use crate::{
    game::{
        address::{self, Change, Place},
        links::Destination,
    },
    modes::pool::{
        friend::Book,
        requests::Request,
        session::{Phase, Session},
    },
    shell::notice,
};
use angry_balls_pool::*;
use angry_balls_server::{Options, Server};
use bevy::prelude::*;
use bevy_egui::egui::{Key, accesskit::Role};
use bevy_physics_toy::{inspector::Inspector, prelude::*};
use egui_kittest::kittest::Queryable;
use std::{
    fs, thread,
    time::{Duration, Instant},
};
use tempfile::{TempDir, tempdir};

/// Someone at a screen, with their own storage.
struct Person {
    screen: Screen,
    storage: TempDir,
}

impl Person {
    fn new() -> Self {
        Self::with(tempdir().unwrap())
    }

    fn with(storage: TempDir) -> Self {
        let mut screen = Screen::desktop();
        screen.world().insert_resource(Book::kept_in(storage.path().join("tables.ron")));
        Self { screen, storage }
    }

    fn opening(mut self, link: &str) -> Self {
        Destination::at(link).unwrap().unwrap().open(self.screen.world());
        self.screen.0.run_steps(2);
        self
    }

    fn reloaded(mut self) -> Self {
        let link = self.link();
        Self::with(self.storage).opening(&link)
    }

    fn session(&mut self) -> Mut<'_, Session> {
        self.screen.world().resource_mut()
    }

    fn link(&mut self) -> String {
        self.session().remote.as_ref().unwrap().link.clone()
    }

    fn says(&mut self, words: &str) -> bool {
        self.session().commentary().contains(words)
    }

    /// Types in the nth field of the page that is open.
    fn type_in(&mut self, field: usize, text: &str) {
        let harness = &mut self.screen.0;
        harness.get_all_by_role(Role::TextInput).nth(field).unwrap().focus();
        harness.run_steps(2);
        harness.get_all_by_role(Role::TextInput).nth(field).unwrap().type_text(text);
        harness.run_steps(2);
    }

    /// Fills in Play a friend, and presses these buttons.
    fn hosting(server: &str, buttons: &[&str]) -> Self {
        let mut host = Self::new();
        host.screen.click("Play a friend");
        host.type_in(0, "Ann");
        host.type_in(1, server);
        buttons.iter().for_each(|button| host.screen.click(button));
        host
    }

    /// Sets the stick as the computer would, and shoots.
    fn play(&mut self) {
        let game = self.screen.game();
        match decide(Simulator::shared(game.table), &game, Level::Hard) {
            Decision::Choose(choice) => {
                _ = self.screen.world().write_message(Request::Choose(choice))
            }
            Decision::Shoot { cue_ball, shot } => {
                self.screen.world().resource_scope(|world, mut session: Mut<Session>| {
                    session.play_from(cue_ball, world);
                    session.shot = shot;
                    world.write_message(Request::Shoot);
                });
            }
        }
        self.screen.0.step();
    }
}

#[track_caller]
fn until<const COUNT: usize>(
    mut people: [&mut Person; COUNT],
    mut is_done: impl FnMut(&mut [&mut Person; COUNT]) -> bool,
) {
    let start = Instant::now();
    while !is_done(&mut people) {
        for person in &mut people {
            let words = person.session().commentary();
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened: {words}");
            person.screen.world().resource_mut::<PhysicsClock>().set_speed(16.0);
            person.screen.0.step();
            person.screen.0.state_mut().run(4);
        }
        thread::sleep(Duration::from_millis(1));
    }
    people.iter_mut().for_each(|person| person.screen.0.run_steps(2));
}

fn serve() -> (String, TempDir) {
    let data = tempdir().unwrap();
    let listen = "127.0.0.1:0".parse().unwrap();
    let options = Options {
        listen,
        site: None,
        data: Some(data.path().into()),
        max_rooms: 9,
        max_connections: 9,
        keep_days: 1,
    };
    let server = Server::bind(&options).unwrap();
    let address = server.address().to_string();
    thread::spawn(|| server.run());
    (address, data)
}

fn seated(buttons: &[&str]) -> (Person, Person, TempDir) {
    let (server, data) = serve();
    let mut host = Person::hosting(&server, &[buttons, &["Get a link"]].concat());
    until([&mut host], |[host]| host.screen.shows("Copy the link"));
    assert!(host.says("Waiting for your friend") && !host.session().awaits_human());
    let mut guest = Person::new().opening(&host.link());
    until([&mut host, &mut guest], |[host, guest]| {
        host.session().awaits_human() && guest.says("Ann's break")
    });
    assert!(!host.screen.shows("Copy the link"));
    (host, guest, data)
}

#[test]
fn two_screens_and_a_watcher_agree_after_every_shot_and_both_players_ask_for_the_rematch() {
    let (mut host, mut guest, _data) = seated(&["9-ball", "9 ft"]);
    let mut watcher = Person::new().opening(&host.link());
    until([&mut host, &mut guest, &mut watcher], |[host, _, watcher]| {
        host.says("Your friend is here. One other is watching.")
            && watcher.says("You are watching. Ann is here.")
    });
    assert_eq!(
        (watcher.screen.game().table, guest.screen.game().kind),
        (Table::NineFoot, Kind::NineBall)
    );
    while host.screen.game().standing.winner.is_none() {
        let before = host.screen.game();
        [&mut host, &mut guest][before.standing.turn].play();
        until([&mut host, &mut guest, &mut watcher], |people| {
            people.iter_mut().all(|person| {
                let game = person.screen.game();
                (game.shots, game.standing) != (before.shots, before.standing)
            })
        });
        // The hash is taken as each screen's own balls stop, before anything could put them right.
        let hash = host.session().last_hash();
        assert!(
            hash.is_some()
                && [guest.session().last_hash(), watcher.session().last_hash()]
                    .iter()
                    .all(|other| *other == hash)
        );
        until([&mut host, &mut guest], |people| {
            people.iter_mut().any(|person| person.says("won!") || person.session().awaits_human())
        });
    }
    assert!(host.says("You won!") != guest.says("You won!"));
    guest.screen.click("Rematch");
    until([&mut host, &mut guest], |[host, _]| host.says("Your friend wants another game."));
    host.screen.click("Rematch");
    until([&mut host, &mut guest, &mut watcher], |people| {
        people.iter_mut().all(|person| person.says("break: hit the 1"))
    });
}

#[test]
fn the_stick_and_the_ball_in_hand_move_on_the_other_screen_which_cannot_shoot() {
    let (mut host, mut guest, _data) = seated(&[]);
    let from = host.screen.game().cue_ball().as_vec2();
    host.screen.0.state_mut().drag(from, from + vec2(-0.1, 0.2));
    host.session().shot.direction = Dir2::from_xy(1.0, -0.3).unwrap();
    guest.screen.press(Key::Space);
    until([&mut host, &mut guest], |[host, guest]| {
        guest.session().shot.direction.distance(*host.session().shot.direction) < 1e-3
    });
    assert_eq!(guest.screen.game(), host.screen.game());
    assert!(guest.screen.game().cue_ball().y > 0.19 && guest.screen.game().shots == 0);
}

#[test]
fn a_reload_in_mid_shot_comes_back_to_the_seat_and_another_tab_is_away() {
    let (mut host, mut guest, _data) = seated(&[]);
    host.play();
    until([&mut host], |[host]| matches!(host.session().phase, Phase::Rolling(..)));
    let mut host = host.reloaded();
    until([&mut host], |[host]| matches!(host.session().phase, Phase::Rolling(..)));
    until([&mut host, &mut guest], |people| {
        people.iter_mut().all(|person| person.screen.game().shots == 1)
    });
    assert_eq!(host.screen.game(), guest.screen.game());
    assert_eq!(host.session().remote.as_ref().unwrap().seat, Some(0));

    host.screen.press(Key::Num2);
    until([&mut guest], |[guest]| guest.says("Ann is away."));
    host.screen.press(Key::Num1);
    until([&mut host, &mut guest], |[host, guest]| {
        guest.says("Ann is here.") && host.says("Your friend is here.")
    });

    host.screen.click("My own game");
    host.screen.click("Play a friend");
    assert!(host.screen.shows("8-ball with a friend: 1 shot"));
    host.screen.click("Return");
    until([&mut host, &mut guest], |[host, guest]| host.screen.game() == guest.screen.game());
}

#[test]
fn a_name_and_a_line_of_chat_reach_the_other_as_they_were_typed() {
    let (mut host, mut guest, _data) = seated(&[]);
    guest.screen.click("Name and chat");
    guest.type_in(0, "<Bob>");
    guest.type_in(1, "7 \"balls\" <b>down</b>");
    guest.screen.press(Key::Enter);
    guest.screen.click("Close");
    host.screen.click("Chat");
    until([&mut host, &mut guest], |[host, _]| host.screen.shows("<Bob>: 7 \"balls\" <b>down</b>"));
}

#[test]
fn with_no_help_there_is_no_guide_and_no_hint_and_there_is_never_an_inspector_or_a_pause() {
    for (buttons, has_help) in [(&[][..], true), (&["none"], false)] {
        let (mut host, _guest, _data) = seated(buttons);
        for label in ["Hint", "Pot window", "Guide"] {
            assert_eq!(host.screen.shows(label), has_help);
        }
        [Key::I, Key::P].into_iter().for_each(|key| host.screen.press(key));
        let world = host.screen.world();
        assert!(
            !world.resource::<Inspector>().open && !world.resource::<PhysicsClock>().is_paused()
        );
    }
}

#[test]
fn with_no_server_the_game_says_how_to_play_by_links_and_that_plays_a_whole_game() {
    let mut host = Person::hosting("127.0.0.1:1", &["9-ball", "Get a link"]);
    until([&mut host], |[host]| {
        host.says("No server answers at http://127.0.0.1:1/. With no server, you can play by passing links.")
    });
    host.screen.click("Play by links");
    address::change(host.screen.world());
    let (mut sender, mut receiver) = (host, Person::new());
    loop {
        until([&mut sender], |[sender]| {
            if sender.session().awaits_human() {
                sender.play();
            }
            sender.says("the link.")
        });
        // A move is no step for Back to undo.
        assert!(matches!(address::change(sender.screen.world()), Some(Change::Correct(_))));
        sender = sender.reloaded();
        assert!(sender.says("the link.") && !sender.session().awaits_human());

        receiver.screen.click("Play a friend");
        receiver.type_in(2, &sender.link());
        receiver.screen.click("Open");
        address::change(receiver.screen.world());
        assert!(receiver.screen.game().shots < sender.screen.game().shots);
        until([&mut receiver], |[receiver]| {
            receiver.says("won!") || receiver.session().awaits_human()
        });
        assert_eq!(receiver.screen.game(), sender.screen.game());
        if receiver.says("won!") {
            return;
        }
        std::mem::swap(&mut sender, &mut receiver);
    }
}

#[test]
fn a_room_that_is_not_there_and_a_link_that_is_cut_short_are_explained() {
    let (server, _data) = serve();
    let link = format!("http://{server}/#v=1&room=00112233445566778899");
    let mut guest = Person::new().opening(&link);
    until([&mut guest], |[guest]| guest.says("There is no such room."));
    guest.screen.click("My own game");
    address::visit(
        guest.screen.world(),
        &Place { address: link[..link.len() - 3].into(), seed: None },
    );
    assert_eq!(
        notice::text(guest.screen.world()),
        "Cannot open the link: part of its room's name is missing or changed"
    );
    assert!(guest.session().is_own());
}

#[test]
fn the_sample_seats_of_version_1_open_whole_and_newer_ones_are_left_alone() {
    let sample = include_str!("../../../../../../tests/data/friends-v1/tables.ron");
    let storage = tempdir().unwrap();
    let path = storage.path().join("tables.ron");
    fs::write(&path, sample).unwrap();
    let book = Book::kept_in(path.clone());
    assert_eq!((book.name(), book.server(), book.tables().count()), ("Ann", "example.org/pool", 2));
    let link = book.tables().next().unwrap().link.clone();
    let mut person = Person::with(storage).opening(&link);
    assert!(person.says("Send your friend the link."));

    let newer = sample.replace("version: 1", "version: 2");
    fs::write(&path, &newer).unwrap();
    let mut person = Person::with(person.storage).opening(&link);
    assert!(notice::text(person.screen.world()).contains("a newer release"));
    assert_eq!(fs::read_to_string(path).unwrap(), newer);
}

#[test]
fn a_window_that_is_behind_takes_no_shot_back_and_dead_links_push_out_no_seat() {
    let mut old = Person::hosting("", &["Play by links"]);
    let (first, path) = (old.link(), old.storage.path().join("tables.ron"));
    let mut new = Person::new();
    new.screen.world().insert_resource(Book::kept_in(path.clone()));
    let mut new = new.opening(&first);
    new.play();
    until([&mut new], |[new]| new.screen.game().shots == 1);

    old.screen.click("Play a friend");
    old.type_in(0, "ie");
    old.screen.click("Close");
    assert_ne!(old.link(), first);
    for room in 0..130 {
        old = old.opening(&format!("127.0.0.1:1/#room={room:020}"));
    }
    let mut old = old.opening(&first);
    assert_eq!(old.screen.game(), new.screen.game());
}

#[test]
fn the_invitation_waits_for_a_host_who_is_typing_and_the_guest_is_told_the_terms() {
    let (server, _data) = serve();
    let mut host = Person::hosting(&server, &["3", "none", "60 s", "Get a link"]);
    until([&mut host], |[host]| host.screen.shows("Copy the link"));
    host.type_in(0, "e");
    let mut guest = Person::new().opening(&host.link());
    until([&mut host, &mut guest], |[host, guest]| {
        host.session().awaits_human() && guest.says("Ann's break")
    });
    assert!(guest.says("It is a race to 3. Each shot has 60 s. There is no guide, and no hint."));
    host.screen.press(Key::Space);
    assert!(host.screen.shows("⏱") && host.session().awaits_human());
    host.screen.press(Key::Enter);
    until([&mut host, &mut guest], |[host, guest]| {
        guest.says("Anne's break") && !host.screen.shows("Copy the link")
    });
}

#[test]
fn a_seat_is_given_up_only_by_a_button_that_lies_clear_of_the_others() {
    let mut host = Person::hosting("", &["Play by links", "My own game", "Play a friend"]);
    let place = |host: &Person, label| host.screen.0.get_by_label(label).rect();
    let row = place(&host, "Return").union(place(&host, "Forget"));
    ["Forget", "Keep it", "Forget", "Forget"]
        .into_iter()
        .for_each(|label| host.screen.click(label));
    assert!(
        !place(&host, "Give up the seat").intersects(row)
            && row.contains_rect(place(&host, "Return"))
    );
    host.screen.click("Give up the seat");
    assert!(!host.screen.shows("Your tables"));
}
