//! Plays Slingshot in a headless app, by the pointer and by its buttons.

use super::{
    hand::Hand,
    levels::Course,
    progress::Progress,
    round::{Flying, Outcome, Round, Target, Waiting},
    wear::{Stuff, Wear},
};
use crate::{
    common::scenes::{self, LEVELS, level_name},
    game::address::{self, Change},
    modes::{
        Mode,
        sketch::tests::{run, showing},
    },
    shell::bests::Best,
    shell::{
        sound::{Sound, Voice},
        stage::Stage,
        view::View,
    },
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key};
use bevy_physics_toy::{inspector::Gesture, prelude::*, scene::PhysicsScene};
use egui_kittest::{Harness, kittest::Queryable};

/// Degrees above the level, and the percentage of a full pull.
type Shot = (u8, u8);

/// Each wins its level with three stars. `find_winning_lines` prints them.
const LINES: [&[Shot]; LEVELS.len()] = [
    &[(68, 84)],
    &[(20, 84)],
    &[(40, 84)],
    &[(20, 92)],
    &[(16, 100)],
    &[(40, 84), (8, 84)],
    &[(36, 92)],
    &[(20, 100), (8, 92)],
    &[(32, 76), (12, 76)],
    &[(56, 84), (28, 76)],
    &[(16, 100), (28, 92)],
    &[(36, 76), (12, 100)],
];

/// From one shot to the next.
const TURN: u32 = 300;

fn playing(level: usize) -> App {
    let mut app = showing(&level_name(level));
    app.world_mut().resource_mut::<View>().lengths_per_pixel = 0.02;
    app
}

fn count<C: Component>(app: &mut App) -> usize {
    app.world_mut().query::<&C>().iter(app.world()).count()
}

fn round(app: &App) -> &Round {
    app.world().resource()
}

/// Presses and drags, and returns where to.
fn pull(app: &mut App, (degrees, percent): Shot) -> Vec2 {
    let way = heading(degrees);
    let (at, to) = (vec2(5.0, 5.0), vec2(5.0, 5.0) - way * 0.0255 * f32::from(percent));
    app.world_mut()
        .write_message_batch([Gesture::Press { at, secondary: false }, Gesture::Move { to }]);
    app.update();
    to
}

/// Rounded, so that it is the same with any system's sine.
fn heading(degrees: u8) -> Vec2 {
    (Vec2::from_angle(f32::from(degrees).to_radians()) * 1000.0).round() / 1000.0
}

fn shoot(app: &mut App, shot: Shot) {
    let at = pull(app, shot);
    app.world_mut().write_message(Gesture::Release { at });
    run(app, TURN);
}

#[test]
fn each_level_stands_still_until_it_is_hit() {
    for level in 0..LEVELS.len() {
        let mut app = playing(level);
        assert_eq!(Mode::of(app.world()), Mode::Slingshot);
        let places = |app: &mut App| {
            let mut bodies =
                app.world_mut().query_filtered::<(Entity, &BodyState), Without<Waiting>>();
            std::collections::BTreeMap::from_iter(
                bodies.iter(app.world()).map(|(body, state)| (body, state.position())),
            )
        };
        let before = places(&mut app);
        run(&mut app, 1200);
        let after = places(&mut app);
        let moved =
            before.iter().map(|(body, place)| place.distance(after[body])).fold(0.0, f64::max);
        assert!(moved < 0.01, "level {} moves by {moved}", level + 1);
        assert_eq!(
            (count::<AtRest>(&mut app), count::<Broken>(&mut app)),
            (after.len(), 0),
            "level {}",
            level + 1
        );
        assert!(app.world_mut().query::<&Wear>().iter(app.world()).all(|wear| wear.share == 0.0));
    }
}

#[test]
fn each_level_has_a_line_that_wins_three_stars() {
    for (level, line) in LINES.into_iter().enumerate() {
        let mut app = playing(level);
        line.iter().for_each(|&shot| shoot(&mut app, shot));
        run(&mut app, 150);
        let &Round { score, outcome, .. } = round(&app);
        assert_eq!(outcome, Some(Outcome::Won { stars: 3 }), "level {}", level + 1);
        assert_eq!(app.world().resource::<Progress>().best(level), Some(Best { score, stars: 3 }));
    }
}

#[test]
#[ignore = "it is for whoever makes or changes a level, and takes minutes"]
fn find_winning_lines() {
    let wanted = std::env::var("LEVELS").unwrap_or_default();
    for level in (0..LEVELS.len()).filter(|level| {
        wanted.is_empty() || wanted.split(',').any(|number| number.parse() == Ok(level + 1))
    }) {
        // From its file, so that it can be changed with no new build.
        let file = format!("{}/scenes/{}.ron", env!("ASSETS_FOLDER"), LEVELS[level].0);
        let mut app = playing(level);
        scenes::reader().read(file).unwrap().open(app.world_mut()).unwrap();
        app.update();
        let (mut line, mut shares) = (Vec::new(), Vec::new());
        while count::<Target>(&mut app) > 0 && count::<Waiting>(&mut app) > 0 {
            let start = Snapshot::take(app.world()).unwrap();
            let shots = (4..72)
                .step_by(4)
                .flat_map(|degrees| [76, 84, 92, 100].map(|percent| (degrees, percent)));
            let outcomes = Vec::from_iter(shots.map(|shot| {
                shoot(&mut app, shot);
                let outcome =
                    (std::cmp::Reverse(count::<Target>(&mut app)), round(&app).score, shot);
                start.restore(app.world_mut());
                outcome
            }));
            let &(left, _, best) = outcomes.iter().max().unwrap();
            shares.push(
                100 * outcomes.iter().filter(|outcome| outcome.0 == left).count() / outcomes.len(),
            );
            line.push(best);
            shoot(&mut app, best);
        }
        println!(
            "{}: &{line:?}, leaves {} targets; {shares:?}% of shots do as well",
            level + 1,
            count::<Target>(&mut app)
        );
    }
}

#[test]
fn the_path_that_is_shown_is_the_one_that_the_ball_takes() {
    let mut app = playing(0);
    app.insert_resource(Gravity(vec2(1.0, -7.0)));
    let at = pull(&mut app, (40, 80));
    let shown = app.world().resource::<Hand>().path.clone();
    assert!(shown.len() > 20);
    app.world_mut().write_message(Gesture::Release { at });
    app.update();
    for place in shown {
        app.update();
        let mut flying = app.world_mut().query_filtered::<&BodyState, With<Flying>>();
        assert_eq!(flying.single(app.world()).unwrap().position().as_vec2(), place);
    }
}

#[test]
fn a_click_a_pull_that_is_taken_back_and_a_lost_touch_shoot_nothing() {
    let mut app = playing(0);
    for end in [Gesture::Release { at: vec2(5.0, 5.1) }, Gesture::Cancel] {
        pull(&mut app, (30, 90));
        app.world_mut().write_message(end);
        run(&mut app, 5);
        assert_eq!(count::<Flying>(&mut app), 0);
        assert!(app.world().resource::<Hand>().path.is_empty());
    }
}

#[test]
fn a_level_is_lost_when_the_shots_run_out_and_can_be_tried_again() {
    let mut app = playing(0);
    let shots = count::<Waiting>(&mut app);
    (0..shots).for_each(|_| shoot(&mut app, (120, 60)));
    run(&mut app, 300);
    assert_eq!(round(&app).outcome, Some(Outcome::Lost));
    app.world_mut().resource_mut::<Stage>().reset();
    run(&mut app, 2);
    assert_eq!((round(&app).outcome, count::<Waiting>(&mut app)), (None, shots));
    assert_eq!(Course::level_of(app.world()), Some(0));
    assert_eq!(app.world().resource::<Progress>().best(0), None);
}

#[test]
fn the_same_blow_shatters_glass_breaks_wood_at_the_second_try_and_only_cracks_stone() {
    for (stuff, blows) in [(Stuff::Glass, 1), (Stuff::Wood, 2), (Stuff::Stone, 3)] {
        let mut app = playing(0);
        let name = format!("{stuff:?}");
        let scene = format!(
            r#"(materials: [(name: "{name}", restitution: 0, friction: 0.5)], view: (min: (-9, -9), max: (9, 9)),
                walls: [(name: "sling", from: (0, 0), to: (0, 2)), (from: (0, 0), to: (9, 0), restitution: 0)],
                balls: [(name: "target", position: (-5, 5), radius: 0.4)],
                blocks: [(position: (5, 0.6), size: (1, 1), material: "{name}")])"#
        );
        scene.parse::<PhysicsScene>().unwrap().open(app.world_mut()).unwrap();
        let block =
            app.world_mut().query_filtered::<Entity, With<Block>>().single(app.world()).unwrap();
        for blow in 1..=blows {
            app.world_mut()
                .entity_mut(block)
                .insert((Transform::from_xyz(5.0, 0.6, 0.0), Velocity(vec2(0.0, -8.0))));
            run(&mut app, 2);
            assert_eq!(
                app.world().get::<Wear>(block).map(|wear| wear.share > 0.3),
                (blow < blows).then_some(true)
            );
            let sounds = app.world().resource::<Messages<Sound>>();
            assert!(sounds.get_cursor().read(sounds).any(|sound| sound.voice != Voice::Rail));
        }
        assert!(round(&app).score > 0);
    }
}

#[test]
fn progress_is_kept_merged_and_never_written_over_a_file_that_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new").join("progress.ron");
    let [mut one, mut another] = [(); 2].map(|()| Progress::kept_in(file.clone()));
    one.add(0, Best { score: 5000, stars: 2 }).unwrap();
    another.add(0, Best { score: 4000, stars: 3 }).unwrap();
    let later = Progress::kept_in(file.clone());
    assert_eq!(later.best(0), Some(Best { score: 5000, stars: 3 }));
    assert!(later.first_to_win() == 1 && later.is_open(1) && !later.is_open(2));

    for (text, cause) in
        [("(version: 2, medals: [])", "newer release"), ("(version: 1, lev", "progress.ron")]
    {
        std::fs::write(&file, text).unwrap();
        let mut progress = Progress::kept_in(file.clone());
        let failure = progress.add(0, Best { score: 1, stars: 1 }).unwrap_err().to_string();
        assert!(failure.contains(cause) && progress.is_open(1), "{failure}");
        assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn keys_shoot_and_buttons_lead_on_to_the_next_level_and_its_address() {
    let frame = |ui: &mut egui::Ui, app: &mut App| {
        super::show(ui, app.world_mut(), default());
        app.update();
    };
    let mut screen = Harness::builder().with_size([390.0, 700.0]).build_ui_state(frame, playing(0));
    let (degrees, percent) = LINES[0][0];
    screen.state_mut().world_mut().resource_mut::<Hand>().pull =
        heading(degrees) * f32::from(percent) / 100.0;
    screen.key_press(Key::Space);
    screen.run_steps(450);
    screen.get_by_label("Level won");
    screen.get_by_label_contains("Next level").click();
    screen.run_steps(3);
    let change = address::change(
        screen.state_mut().init_resource::<crate::game::gallery::Gallery>().world_mut(),
    );
    assert!(
        matches!(&change, Some(Change::Correct(place)) if place.address.contains("slingshot-2")),
        "{change:?}"
    );
    screen.get_by_label_contains("Levels").click();
    screen.run_steps(3);
    screen.get_by_label("3").click();
    screen.run_steps(3);
    assert_eq!(Course::level_of(screen.state().world()), Some(1));
    screen.get_by_label("1").click();
    screen.run_steps(3);
    assert_eq!(Course::level_of(screen.state().world()), Some(0));
}
