//! Each game, its choices and its race, as they are played in the window.

use super::{Window, easy_pot, screen::Screen};
use crate::modes::pool::{Library, requests::Request, scoreboard, session::Session};
use angry_balls_pool::*;
use bevy::{math::DVec2, prelude::*, time::TimeUpdateStrategy};
use bevy_egui::egui::Key;

#[test]
fn the_computer_plays_snooker_and_three_cushion_in_the_window_as_it_does_without_one() {
    for kind in [Kind::SixReds, Kind::ThreeCushion] {
        let mut game = Game::new(kind, kind.tables()[0], [Player::Computer(Level::Easy); 2], 3);
        let mut window = Window::showing(game.clone());
        window.0.insert_resource(TimeUpdateStrategy::FixedTimesteps(8));
        window.run_until(|world| world.resource::<Session>().game.shots == 5);
        let simulator = Simulator::standard(game.table);
        while game.shots < 5 {
            simulator.play_turn(&mut game, Level::Easy);
        }
        assert_eq!(window.game(), game);
    }
}

#[test]
fn the_first_aim_of_every_game_hits_a_ball_that_is_on() {
    for kind in [Kind::EightBall, Kind::NineBall, Kind::Snooker, Kind::SixReds, Kind::ThreeCushion]
    {
        let game = Game::new(kind, kind.tables()[0], [Player::Human; 2], 1);
        let shot = Window::showing(game.clone()).session().stroke();
        let contact = Simulator::standard(game.table).first_contact(&game.layout, &shot, 0);
        assert!(contact.is_some_and(|contact| game.targets().contains(&contact.ball)), "{kind:?}");
    }
}

#[test]
fn snooker_is_scored_nominated_and_put_back_in_words_that_keep_the_names() {
    let mut game = Game::new(Kind::SixReds, Table::Snooker, [Player::Human; 2], 1);
    game.race = Race::new(2, ["You Too", "the <b>"]);
    game.standing = Standing::default();
    game.layout[0] = Some(DVec2::new(0.0, 0.3));
    game.layout[1] = Some(DVec2::new(0.0, 0.7));
    let mut window = Window::showing(game);
    window.session().shot.tip = vec2(0.0, -0.2);
    window.shoot();
    assert_eq!(window.session().news.0, "You Too potted a red, for 1. ");

    let line = -window.game().cue_ball();
    window.session().shot = Shot { speed: 0.2, ..default() }.toward(line);
    window.wait_for_guide();
    assert_eq!(
        scoreboard::headline(window.0.world()),
        "You Too's turn: hit a colour. Nominated: the blue."
    );
    let before = window.game().layout;
    window.shoot();
    assert_eq!(
        window.session().news.0,
        "Foul and a miss by You Too: no ball was hit. That is 5 to the <b>. "
    );
    window.send(Request::Choose(Choice::PutBack));
    window.run(2);
    assert_eq!(
        (window.game().layout, scoreboard::score(&window.session())),
        (before, "1–5  (0–0)  ".into())
    );
}

#[test]
fn the_stick_rises_by_itself_and_by_keys_and_the_shot_is_played_so() {
    let mut game = easy_pot(Kind::Practice, Player::Human);
    let behind = game.cue_ball() - DVec2::splat(0.06);
    game.place(5, behind);
    let mut screen = Screen::new([1280.0, 800.0], game);
    screen.world().resource_mut::<Session>().shot.direction = Dir2::NORTH_EAST;
    let elevation = |screen: &mut Screen| screen.world().resource::<Session>().stroke().elevation;
    assert!((20.0..35.0).contains(&elevation(&mut screen)));
    (0..9).for_each(|_| screen.press(Key::Period));
    assert_eq!(elevation(&mut screen), 45.0);
    screen.press(Key::C);
    let least = elevation(&mut screen);
    screen.0.state_mut().shoot();
    assert_eq!(
        screen.world().resource::<Session>().last_shot.as_ref().unwrap().shot.elevation,
        least
    );
}

#[test]
fn practice_clears_and_racks_in_one_click_and_each_can_be_undone() {
    let mut screen = Screen::new([1280.0, 800.0], easy_pot(Kind::Practice, Player::Human));
    for (button, balls) in [("Clear", 1), ("Rack", 16), ("Undo", 1), ("Undo", 4)] {
        screen.click(button);
        assert_eq!(screen.game().layout.iter().count(), balls, "{button}");
    }
}

#[test]
fn a_weak_break_can_be_racked_again_on_any_screen() {
    for size in [[1280.0, 800.0], [320.0, 454.0]] {
        let mut screen =
            Screen::new(size, Game::new(Kind::EightBall, Table::SevenFoot, [Player::Human; 2], 1));
        screen.0.state_mut().session().shot.speed = 1.0;
        screen.0.state_mut().shoot();
        screen.0.run_steps(3);
        screen.click("Rack, they break");
        let standing = screen.game().standing;
        assert!(standing.is_break && standing.turn == 0);
    }
}

#[test]
fn the_menu_starts_a_race_which_goes_on_from_game_to_game() {
    let mut screen = Screen::desktop();
    screen.press(Key::O);
    for button in ["three-cushion", "a friend", "2", "Start a new game"] {
        screen.click(button);
    }
    assert_eq!((screen.game().table, screen.game().race.to), (Table::Carom, 2));
    screen.0.state_mut().session().game.standing.winner = Some(1);
    screen.0.run_steps(3);
    assert!(screen.shows("Player 2 won that game. It is 0–1 in a race to 2."));
    screen.click("Next game");
    assert_eq!((screen.game().wins(), screen.game().standing.turn), ([0, 1], 1));
}

#[test]
fn a_race_that_was_left_between_games_is_never_cleared_away() {
    let mut library = Library::default();
    let game_of = |seed| Game::new(Kind::NineBall, Table::SevenFoot, [Player::Human; 2], seed);
    let mut race = game_of(0);
    race.race = Race::new(3, ["", ""]);
    (race.standing.winner, race.shots) = (Some(0), 5);
    for game in [race.clone()].into_iter().chain((1..12).map(game_of)) {
        library.begin(&game);
        library.keep(&game).unwrap();
    }
    let kept = library.recent();
    assert!(kept.len() < 9 && kept.iter().any(|entry| entry.game.as_ref() == Ok(&race)));
}
