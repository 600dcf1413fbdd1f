//! Hints, the window, the reasons for a miss, drills and the first lesson.

use super::{Window, easy_pot, screen::Screen};
use crate::{
    game::address::{self, Change},
    modes::pool::{
        Library,
        coach::{self, Coach},
        drills::DrillScores,
        first_lesson::{self, FirstLesson},
        hints,
        requests::Request,
        session::Session,
        thought::Thought,
    },
};
use angry_balls_pool::*;
use bevy::prelude::*;
use bevy_egui::egui::Key;
use bevy_physics_toy::prelude::*;
use std::time::Duration;

fn is_marked(world: &World) -> bool {
    world.resource::<Session>().drill.as_ref().is_some_and(|attempt| attempt.outcome.is_some())
}

#[test]
fn a_hint_sets_the_stick_to_a_shot_that_does_what_it_says() {
    let mut window = Window::showing(easy_pot(Kind::EightBall, Player::Human));
    window.session().shot.direction = Dir2::NEG_Y;
    coach::ask_for_hint(window.0.world_mut());
    window.run_until(|world| !world.resource::<Coach>().is_thinking());
    let hint = window.session().news.0.clone();
    assert!(
        hint.starts_with("Hint: pot the 1, top right, with ") && hint.ends_with(" m/s. "),
        "{hint}"
    );
    window.shoot();
    assert_eq!(window.session().news.0, "Player 1 potted the 1. Player 1 took the solids. ");
}

#[test]
fn a_hint_stays_while_its_speed_is_changed_and_goes_when_the_aim_is() {
    let mut window = Window::showing(easy_pot(Kind::EightBall, Player::Human));
    coach::ask_for_hint(window.0.world_mut());
    window.run_until(|world| !world.resource::<Coach>().is_thinking());
    window.session().shot.speed += 0.5;
    window.run(2);
    assert!(window.session().news.0.starts_with("Hint: "));
    window.session().shot.direction = Dir2::NEG_Y;
    window.run(2);
    assert_eq!(window.session().news.0, "");
}

#[test]
fn thinking_in_slices_comes_to_the_same_shot() {
    let game = easy_pot(Kind::NineBall, Player::Human);
    let thinking =
        || Thinking::of_turn(Simulator::standard(game.table), game.clone(), Level::Expert);
    let mut thought = Thought::InSlices { thinking: thinking(), waited: Duration::ZERO };
    let decision = std::iter::repeat_with(|| thought.go_on(Duration::ZERO)).flatten().next();
    assert_eq!(decision, Some(thinking().finish()));
}

#[test]
fn the_window_says_which_way_to_turn_and_a_miss_says_why() {
    let mut window = Window::showing(easy_pot(Kind::NineBall, Player::Human));
    window.0.world_mut().resource_mut::<Coach>().shows_window = true;
    let straight = Shot { tip: vec2(0.0, -0.3), ..window.session().shot };
    for (degrees, start) in [(0.0, "Within "), (-3.5, "Turn "), (3.5, "Turn ")] {
        window.session().shot = straight.turned(degrees);
        window.wait_for_guide();
        let words = hints::window(window.0.world()).unwrap();
        let way = if degrees < 0.0 { "° left" } else { "° right" };
        assert!(
            words.starts_with(start) && words.contains(way) && words.contains("the 1, at"),
            "{words}"
        );
    }
    window.shoot();
    assert!(window.session().news.0.contains("° too far right. "), "{}", window.session().news.0);
}

#[test]
fn every_demonstration_plays_in_the_window_and_earns_the_player_nothing() {
    let mut window = Window::showing(easy_pot(Kind::EightBall, Player::Human));
    window.0.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(8));
    for index in 0..DRILLS.len() {
        window.go_to(&format!("drill-{}", index + 1));
        window.send(Request::Drill { is_demonstration: true });
        window.run_until(is_marked);
        window.run(2);
        assert!(
            window.session().news.0.starts_with("That scores "),
            "{index}: {}",
            window.session().news.0
        );
        assert_eq!(window.0.world().resource::<DrillScores>().best(index), None);
    }
}

#[test]
fn a_drill_keeps_its_best_fair_score_and_leaves_the_game_alone() {
    let folder = tempfile::tempdir().unwrap();
    let scores = || DrillScores::kept_in(folder.path().join("scores.ron"));
    let mut window = Window::showing(easy_pot(Kind::EightBall, Player::Human));
    window.run(3);
    let game = window.game();
    window.0.insert_resource(scores());
    window.go_to("drill-2");
    let Some(Change::Correct(place)) = address::change(window.0.world_mut()) else { panic!() };
    assert!(place.address.ends_with("scene=drill-2"));
    let ball = window.game().layout[1].unwrap().as_vec2();
    window.drag(ball, Vec2::ZERO);
    assert_eq!(window.game(), DRILLS[1].game());

    let good = DRILLS[1].demonstration();
    let follow = Shot { tip: vec2(0.0, 0.2), ..good };
    for (shot, rolling, words) in [
        (follow, 1.0, "he cue ball"),
        (good, 1.0, "Done!"),
        (follow, 1.0, "he cue ball"),
        (good, 1.05, "inspector"),
    ] {
        window.send(Request::Drill { is_demonstration: false });
        window.0.world_mut().resource_mut::<Cloth>().sliding *= rolling;
        window.session().shot = shot;
        window.shoot();
        window.run(2);
        assert!(window.session().news.0.contains(words), "{}", window.session().news.0);
    }
    assert!(scores().best(1).is_some_and(|best| best.score >= 90 && best.stars == 3));
    window.go_to("pool");
    assert_eq!((window.game(), window.0.world().resource::<Library>().recent().len()), (game, 1));
}

#[test]
fn the_list_leads_to_a_drill_and_that_to_the_next_on_any_screen() {
    for size in [[1280.0, 800.0], [320.0, 454.0]] {
        let mut screen = Screen::new(size, easy_pot(Kind::EightBall, Player::Human));
        screen.press(Key::J);
        screen.click("2. Stop shot");
        screen.click("Show me");
        screen.0.state_mut().run_until(is_marked);
        screen.0.run_steps(2);
        screen.click("Next drill");
        assert_eq!(screen.game(), DRILLS[2].game());
    }
}

#[test]
fn the_first_lesson_lasts_until_the_first_shot_and_never_comes_back() {
    let mut screen = Screen::desktop();
    for is_new in [true, false] {
        first_lesson::offer(screen.world());
        assert_eq!(screen.world().contains_resource::<FirstLesson>(), is_new);
        screen.0.run_steps(2);
        screen.0.state_mut().shoot();
        screen.0.run_steps(3);
        assert!(!screen.world().contains_resource::<FirstLesson>());
    }
}
