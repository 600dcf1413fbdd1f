//! Runs the sketches' panels and pointer in a headless app.

use crate::{
    common::scenes,
    game::links::Destination,
    modes::{
        self,
        panels::{
            approach::{self, Approach},
            tilt,
        },
    },
    shell::{
        stage::{self, Stage},
        view::View,
    },
};
use bevy::{prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy};
use bevy_physics_toy::{inspector::Gesture, prelude::*, scene::*};
use std::time::Duration;

pub fn showing(name: &str) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        StatesPlugin,
        PhysicsToyPlugin::default(),
        stage::plugin,
        modes::plugin,
    ))
    .add_message::<Gesture>()
    .insert_resource(View { lengths_per_pixel: 0.1, ..default() })
    .insert_resource(Time::<Virtual>::from_max_delta(Duration::MAX))
    .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    Destination::named(name).unwrap().open(app.world_mut());
    app.update();
    app
}

pub fn run(app: &mut App, updates: u32) {
    (0..updates).for_each(|_| app.update());
}

#[test]
fn every_scene_file_is_in_the_gallery_with_a_title_and_a_line_on_what_to_try() {
    let folder = std::fs::read_dir(concat!(env!("ASSETS_FOLDER"), "/scenes")).unwrap();
    for path in folder.map(|it| it.unwrap().path()).filter(|it| it.is_file()) {
        let scene =
            scenes::load(scenes::built_in_index(path.file_stem().unwrap().as_ref()).unwrap())
                .unwrap();
        assert!(!scene.title().is_empty() && !scene.description().is_empty(), "{path:?}");
        assert!(scene.is_experiment() || !scene.show().hint.is_empty(), "{path:?}");
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(
            scenes::GROUPS.iter().filter(|(_, names)| names.contains(&name)).count(),
            1,
            "{name}"
        );
    }
}

#[test]
fn the_satellite_must_fire_its_thrusters_by_euler_by_rk4_and_in_truth() {
    let mut app = showing("satellite");
    let verdict = |app: &mut App| {
        run(app, 300);
        assert!(app.world().resource::<PhysicsClock>().is_paused());
        app.world().resource::<Approach>().verdict().unwrap()
    };
    let figures = |it: approach::Verdict| {
        format!(
            "{:.4} {:.3} {:.4}",
            it.collision.unwrap().time,
            it.closest.distance(),
            it.closest.time
        )
    };
    assert_eq!(figures(verdict(&mut app)), "2.6000 1.329 2.6000");
    assert_eq!(app.world().resource::<Approach>().steps.len(), 14);
    assert_eq!(figures(app.world().resource::<Approach>().truth.unwrap()), "2.0845 1.450 2.1837");

    let mut saved = showing("satellite");
    run(&mut saved, 5);
    PhysicsScene::capture(saved.world()).open(saved.world_mut()).unwrap();
    assert_eq!(figures(saved.world().resource::<Approach>().truth.unwrap()), "1.0845 1.450 1.1837");

    approach::run_again(&mut app.world_mut().resource_mut::<Stage>(), 0.01, Method::Rk4);
    let fine = figures(verdict(&mut app));
    assert!(fine.starts_with("2.0900 1.45") && fine.ends_with("2.1800"), "{fine}");
}

#[test]
fn seekers_follow_the_pointer_and_a_click_bursts_a_rocket_there() {
    let mut app = showing("seek");
    app.world_mut().write_message(Gesture::Move { to: vec2(3.0, 9.0) });
    app.update();
    assert_eq!(
        app.world_mut().query::<&Seek>().single(app.world()).unwrap().target,
        vec2(3.0, 9.0)
    );

    let mut app = showing("fireworks");
    let at = vec2(30.0, 10.0);
    app.world_mut().write_message(Gesture::Press { at, secondary: false });
    while app.world().resource::<PhysicsStats>().particles == 0 {
        app.update();
    }
    let mut sparks = app.world_mut().query_filtered::<&BodyState, With<Lifespan>>();
    assert!(sparks.iter(app.world()).all(|it| it.position().distance(at.into()) < 1.5));
}

#[test]
fn randomize_scatters_the_balls_apart_on_the_board() {
    let mut app = showing("tilt");
    tilt::randomize(app.world_mut());
    let mut query = app.world_mut().query::<(&Ball, &Transform, &Velocity)>();
    let balls: Vec<_> = query
        .iter(app.world())
        .map(|(_, at, velocity)| (at.translation.truncate(), velocity.length()))
        .collect();
    for (index, &(at, speed)) in balls.iter().enumerate() {
        assert!(speed > 0.3 && at.abs().cmplt(vec2(1.27, 0.8) - 0.044).all());
        assert!(balls[..index].iter().all(|(other, _)| other.distance(at) > 0.09));
    }
    assert!(balls.iter().filter(|(at, _)| at.x < 0.4).count() > 3);
}

#[test]
fn a_dropped_file_opens_and_a_wrong_one_leaves_the_scene_running() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = showing("gravity");
    for (name, text, title, built_in) in [
        ("wrong.ron", "(titel: \"A\")", "Gravity", Some(2)),
        ("my scene.ron", "()", "my scene.ron", None),
    ] {
        let path_buf = folder.path().join(name);
        std::fs::write(&path_buf, text).unwrap();
        app.world_mut()
            .write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
        app.update();
        while app.world().resource::<SceneFile>().is_reading() {
            app.update();
        }
        assert!(
            app.world().resource::<SceneFile>().notice.as_ref().unwrap().to_string().contains(name)
        );
        assert_eq!(app.world().resource::<RunningScene>().scene().title(), title);
        assert_eq!(app.world().resource::<Stage>().built_in, built_in);
    }
}

#[test]
fn the_board_follows_a_motion_sensor_from_where_it_was_levelled() {
    let mut app = showing("tilt");
    let level = vec2(0.0, -30.0);
    for (slope, tilt) in [(1.0, 0.0), (11.5, 10.0), (-80.0, -20.0)] {
        app.insert_resource(tilt::MotionSensor { degrees: level + Vec2::X * slope, level });
        run(&mut app, 2);
        let pull = Vec2::X * 9.81 * f32::to_radians(tilt).sin();
        assert!(app.world().resource::<Gravity>().0.distance(pull) < 1e-5);
    }
}
