//! No game is lost: not to a restart, a new game, another scene, a save or a failure.

use super::{Window, easy_pot};
use crate::{
    game::graphics,
    modes::pool::{
        library::{Entry, Library},
        requests::Request,
        session::Session,
    },
    platform::saves,
    shell::notice,
};
use angry_balls_pool::*;
use bevy::{
    prelude::*,
    render::error_handler::{ErrorType, RenderError, RenderErrorHandler},
};
use std::{fs, path::Path, sync::mpsc};

const RELEASED_SAVE: &str = include_str!("../../../../../../tests/data/v1/saved-game.ron");

fn games(entries: Vec<Entry>) -> Vec<Game> {
    entries.into_iter().map(|entry| entry.game.unwrap()).collect()
}

fn under_way(seed: u64) -> Game {
    let mut game = easy_pot(Kind::EightBall, Player::Human);
    game.seed = seed;
    game
}

fn playing_in(folder: &Path) -> Window {
    let mut window = Window::starting_in(folder);
    window.open(under_way(1));
    window
}

#[test]
fn a_game_comes_back_after_a_restart_as_its_last_shot_left_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = playing_in(folder.path());
    for shots in 1..=2 {
        window.shoot();
        assert_eq!(window.game().shots, shots);
        assert_eq!(Window::starting_in(folder.path()).game(), window.game());
    }
}

#[test]
fn a_game_has_one_entry_however_long_it_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = playing_in(folder.path());
    window.shoot();
    let mut window = Window::starting_in(folder.path());
    window.shoot();
    assert_eq!(games(Library::new(saves::stores_in(folder.path())).earlier()), [window.game()]);
}

#[test]
fn a_rolling_shot_stands_across_another_scene_a_reset_and_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut patient = Window::showing(under_way(1));
    patient.shoot();
    let interruptions: [fn(&mut Window, &Path); 3] = [
        |window, _| {
            window.go_to("gravity");
            crate::modes::pool::take_up(window.0.world_mut());
        },
        |window, _| window.0.world_mut().resource_mut::<crate::shell::stage::Stage>().reset(),
        |window, folder| *window = Window::starting_in(folder),
    ];
    for interrupt in interruptions {
        let mut window = playing_in(folder.path());
        window.send(Request::Shoot);
        window.run(5);
        assert_eq!(window.game().shots, 0);
        interrupt(&mut window, folder.path());
        window.run(2);
        assert_eq!(window.game(), patient.game());
    }
}

#[test]
fn a_set_up_in_practice_is_kept_with_no_shot_played() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::starting_in(folder.path());
    window.go_to("practice");
    let apex = window.game().layout[1].unwrap().as_vec2();
    window.drag(apex, vec2(0.0, 0.3));
    window.run(2);
    let set_up = window.game();
    assert!(set_up.layout[1].unwrap().as_vec2().distance(vec2(0.0, 0.3)) < 1e-6);
    window.go_to("9-ball");

    let mut window = Window::starting_in(folder.path());
    assert_eq!(window.game().kind, Kind::NineBall);
    window.go_to("practice");
    assert_eq!(window.game(), set_up);
}

#[test]
fn every_game_in_play_stays_in_the_list_and_idle_racks_do_not_pile_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::starting_in(folder.path());
    for seed in 0..12 {
        window.open(under_way(seed));
        window.open(Game::new(Kind::NineBall, Table::NineFoot, [Player::Human; 2], 100 + seed));
    }
    let library = window.0.world().resource::<Library>();
    assert_eq!(games(library.earlier()), Vec::from_iter((0..12).rev().map(under_way)));
    assert_eq!(library.recent().len(), 12 + 6);
}

#[test]
fn two_windows_on_one_game_both_keep_their_shots() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = playing_in(folder.path());
    let mut second = Window::starting_in(folder.path());
    first.shoot();
    second.session().shot.speed = 0.3;
    second.shoot();
    assert_ne!(first.game(), second.game());
    assert_eq!(
        games(Library::new(saves::stores_in(folder.path())).earlier()),
        [second.game(), first.game()]
    );
}

#[test]
fn a_save_replaces_nothing_and_the_released_file_is_in_the_list() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.ron"), RELEASED_SAVE).unwrap();
    fs::write(folder.path().join("game 2.ron"), "(version").unwrap();
    let mut library = Library::new(saves::stores_in(folder.path()));
    for (seed, name) in [(1, "game 3"), (2, "game 4"), (1, "game 3")] {
        assert_eq!(library.save(" game ", &under_way(seed)).unwrap(), name);
    }
    let saved = library.saved();
    assert_eq!(
        Vec::from_iter(saved.iter().map(|entry| &entry.name)),
        ["game", "game 2", "game 3", "game 4"]
    );
    assert_eq!(saved[0].game, Ok(Game::from_ron(RELEASED_SAVE).unwrap()));
    assert!(saved[1].game.as_ref().unwrap_err().contains("damaged"));
    assert_eq!(fs::read_to_string(folder.path().join("game 2.ron")).unwrap(), "(version");

    library.delete(&saved[2]).unwrap();
    assert_eq!(library.saved().len(), 3);
    library.put_back(&saved[2]).unwrap();
    assert_eq!(library.saved(), saved);
}

#[test]
fn a_typed_path_is_a_file_anywhere_and_a_bad_name_is_explained() {
    let data = tempfile::tempdir().unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    let mut library = Library::new(saves::stores_in(data.path()));
    let path = elsewhere.path().join("final.ron");
    let typed = format!("\"{}\"", path.display());
    library.save(&typed, &under_way(1)).unwrap();
    assert!(library.save(&typed, &under_way(2)).unwrap().ends_with("final 2.ron"));
    assert_eq!(
        (library.load(&typed).unwrap(), Game::load(&path).unwrap()),
        (under_way(1), under_way(1))
    );

    for (name, cause) in [(" ", "Type a name"), ("Ann/Bo", "cannot hold `/`")] {
        assert!(library.save(name, &under_way(1)).unwrap_err().to_string().contains(cause));
    }
    assert_eq!(library.save("Ann vs. Bo", &under_way(1)).unwrap(), "Ann vs. Bo");
    assert_eq!(library.saved()[0].name, "Ann vs. Bo");
}

#[test]
fn with_nowhere_to_write_the_player_is_told_once_and_games_last_for_the_run() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let mut window = Window::starting_in(not_a_folder.path());
    assert!(notice::text(window.0.world()).contains("This game will go when you quit"));
    window.open(under_way(1));
    window.shoot();
    assert_eq!(notice::text(window.0.world()), "");
    let game = window.game();
    window.go_to("9-ball");
    window.go_to("practice");
    window.go_to("8-ball");
    assert_eq!(window.game(), game);
}

#[test]
fn a_gpu_error_keeps_the_game_and_says_what_happened() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = playing_in(folder.path());
    let (tell, messages) = mpsc::channel();
    graphics::on_failure(&mut window.0, move |words| tell.send(words).unwrap());
    window.send(Request::Shoot);
    let error =
        RenderError { ty: ErrorType::DeviceLost, description: "reset".into(), source: None };
    let handler = window.0.world().resource::<RenderErrorHandler>().0;
    handler(&error, window.0.world_mut(), &mut World::new());
    let words = "the graphics device was lost (reset). Your game of pool is kept";
    assert_eq!(messages.try_recv().unwrap(), words);
    assert!(window.0.should_exit().is_some_and(|exit| exit.is_error()));
    assert_eq!(Window::starting_in(folder.path()).0.world().resource::<Session>().game.shots, 1);
}
