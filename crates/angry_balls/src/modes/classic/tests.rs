//! Plays the table in a headless app.

use super::{Request, Table, log::heading, preview::Preview};
use crate::{
    game::links::Destination,
    modes,
    shell::{
        stage::{self, Stage},
        view::View,
    },
};
use bevy::{prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy};
use bevy_physics_toy::{inspector::Gesture, prelude::*};

const RADIUS: f32 = 0.045;

struct Game(App);

impl Game {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            StatesPlugin,
            PhysicsToyPlugin::default(),
            stage::plugin,
            modes::plugin,
        ))
        .add_message::<Gesture>()
        .init_resource::<View>()
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        Destination::named("angry-balls").unwrap().open(app.world_mut());
        let mut game = Self(app);
        game.run(3);
        game
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.0.update());
    }

    fn send(&mut self, message: impl Message) {
        self.0.world_mut().write_message(message);
        self.run(2);
    }

    fn drag(&mut self, from: Vec2, to: Vec2, secondary: bool) {
        self.send(Gesture::Press { at: from, secondary });
        self.send(Gesture::Move { to });
        self.send(Gesture::Release { at: to });
    }

    fn place(&mut self, name: &str, to: Vec2) {
        let from = self.at(name);
        self.drag(from, to, false);
    }

    fn ball(&mut self, name: &str) -> EntityWorldMut<'_> {
        let world = self.0.world_mut();
        let (entity, _) = world
            .query::<(Entity, &Name)>()
            .iter(world)
            .find(|(_, it)| it.as_str() == name)
            .unwrap();
        world.entity_mut(entity)
    }

    fn at(&mut self, name: &str) -> Vec2 {
        self.ball(name).get::<Transform>().unwrap().translation.truncate()
    }

    fn cue_velocity(&mut self) -> Vec2 {
        self.ball("Cue ball").get::<Velocity>().unwrap().0
    }

    fn stick(&mut self) -> Option<Transform> {
        let world = self.0.world_mut();
        world.query_filtered::<&Transform, With<CueStick>>().single(world).ok().copied()
    }

    fn table(&self) -> &Table {
        self.0.world().resource()
    }
}

#[test]
fn the_table_waits_for_a_shot_and_the_stick_returns_after_it() {
    let mut game = Game::new();
    game.run(120);
    assert_eq!(game.cue_velocity(), Vec2::ZERO);
    game.send(Request::SetSpeed(2.0));
    game.send(Request::Shoot);
    game.run(8);
    assert!(game.stick().is_none() && (game.cue_velocity().length() - 2.0).abs() < 0.06);
    game.run(720);
    assert!(game.stick().is_some());
}

#[test]
fn the_log_has_the_working_of_a_half_ball_cut_also_across_the_seam() {
    for (aim, side, line, cue_out) in [
        (0.0, 1.0, 30.0, -60.0),
        (170.0, 1.0, -160.0, 110.0),
        (-170.0, -1.0, 160.0, -110.0),
        (180.0, 1.0, -150.0, 120.0),
    ] {
        let mut game = Game::new();
        let along = Rot2::degrees(aim) * Vec2::X;
        game.place("Cue ball", Vec2::ZERO);
        game.place("Red", along * 0.4 + along.perp() * side * RADIUS);
        game.send(Request::Turn(game.table().aim.direction.angle_to(along)));
        game.send(Request::Shoot);
        game.run(30);

        let working = &game.table().log.entries[0];
        let ([cue_in, cue_after], red_after) =
            (working.striker.velocities, working.struck.as_ref().unwrap().velocities[1]);
        assert_eq!(working.striker.name, "Cue ball");
        assert_eq!(
            [cue_in, working.line_of_centres, cue_after, red_after].map(heading),
            [aim, line, cue_out, line]
        );
        assert!((working.incidence() - 30.0).abs() < 0.01);
        assert!((cue_after.length() / cue_in.length() - 0.5).abs() < 1e-4);
        assert!(working.momentum()[1].distance(0.17 * cue_in) < 1e-6);
        assert_eq!(working.striker.momentum(), [0.17 * cue_in, 0.17 * cue_after]);
        assert!(
            working
                .energy()
                .iter()
                .all(|energy| (energy - 0.085 * cue_in.length_squared()).abs() < 1e-6)
        );
    }
}

#[test]
fn a_heading_is_never_minus_180_or_minus_zero() {
    assert_eq!(
        format!("{:.1} {:.1}", heading(vec2(-1.0, -1e-6)), heading(vec2(1.0, -1e-6))),
        "180.0 0.0"
    );
}

#[test]
fn a_moving_target_is_logged_as_the_striker_when_it_is_the_faster() {
    let mut game = Game::new();
    game.place("Red", vec2(0.0, -0.12));
    game.ball("Red").insert(Velocity(vec2(-2.0, 0.0)));
    game.ball("Cue ball").insert(Velocity(vec2(0.5, 0.0)));
    game.run(30);
    let working = &game.table().log.entries[0];
    let struck = working.struck.as_ref().unwrap();
    assert_eq!((&*working.striker.name, heading(working.line_of_centres)), ("Red", 180.0));
    assert!(working.striker.velocities[1].distance(struck.velocities[0]) < 1e-5);
}

#[test]
fn the_guide_shows_what_the_shot_then_does_whatever_has_been_changed() {
    let changes: [(&str, fn(&mut Game)); 5] = [
        ("nothing", |_| {}),
        ("a larger cue ball", |game| _ = game.ball("Cue ball").insert(Ball::new(0.08))),
        ("a moving target", |game| _ = game.ball("Red").insert(Velocity(vec2(0.0, -0.2)))),
        ("a slope", |game| _ = game.0.insert_resource(Gravity(vec2(0.0, 0.8)))),
        ("a wall", |game| _ = game.0.world_mut().spawn(Wall::new(vec2(0.0, -0.3), vec2(0.2, 0.3)))),
    ];
    for (name, change) in changes {
        let mut game = Game::new();
        change(&mut game);
        game.0.world_mut().resource_mut::<PhysicsClock>().set_paused(true);
        game.run(2);
        let preview = game.0.world_mut().remove_resource::<Preview>().unwrap();
        game.send(Request::Shoot);
        game.0.world_mut().resource_mut::<PhysicsClock>().set_paused(false);
        let mut cue_path = Vec::new();
        let mut red_path = Vec::new();
        for _ in 0..100 {
            game.run(1);
            for (path, ball) in [(&mut cue_path, "Cue ball"), (&mut red_path, "Red")] {
                path.push(game.ball(ball).get::<BodyState>().unwrap().position().as_vec2());
            }
        }

        let first = &game.table().log.entries[0];
        assert_eq!(first.struck.is_none(), name == "a wall", "{name}");
        assert_eq!(preview.target.is_empty(), name == "a wall", "{name}");
        let passes = |path: &[Vec2], shown: &[Vec2]| {
            shown.last().is_none_or(|&end| path.iter().any(|point| point.distance(end) < 1e-5))
        };
        assert!(preview.rebound.len() > 5 && passes(&cue_path, &preview.rebound), "{name}");
        assert!(passes(&red_path, &preview.target), "{name}");
        if let Some(&target) = preview.target.first() {
            assert!((target - preview.rebound[0]).angle_to(first.line_of_centres).abs() < 1e-4);
        }
    }
}

#[test]
fn a_click_on_a_moving_ball_leaves_it_moving() {
    let mut game = Game::new();
    game.0.world_mut().resource_mut::<PhysicsClock>().set_paused(true);
    game.ball("Red").insert((Velocity(vec2(1.0, 0.5)), Spin(3.0)));
    let at = game.at("Red");
    game.drag(at, at + 0.008, false);
    assert_eq!(game.at("Red"), at);
    assert_eq!(game.ball("Red").get::<Velocity>().unwrap().0, vec2(1.0, 0.5));
    assert_eq!(game.ball("Red").get::<Spin>().unwrap().0, 3.0);
}

#[test]
fn a_slip_on_the_ring_is_no_shot_at_any_size_of_screen() {
    for lengths_per_pixel in [0.002, 0.009] {
        let mut game = Game::new();
        game.0.insert_resource(View { lengths_per_pixel, ..default() });
        let ring = game.at("Cue ball") - Vec2::Y * 2.0 * RADIUS;
        for secondary in [false, true] {
            game.drag(ring, ring - Vec2::Y * 12.0 * lengths_per_pixel, secondary);
            assert_eq!(game.cue_velocity(), Vec2::ZERO);
        }
    }
}

#[test]
fn a_ball_that_rolls_away_from_a_press_on_its_ring_is_not_shot() {
    let mut game = Game::new();
    let ring = game.at("Cue ball") - Vec2::X * 2.0 * RADIUS;
    game.send(Gesture::Press { at: ring, secondary: false });
    game.ball("Cue ball").insert(Velocity(Vec2::X));
    game.run(60);
    game.send(Gesture::Release { at: ring + 0.02 });
    assert!(game.cue_velocity().x < 0.7 && game.cue_velocity().y == 0.0);
}

#[test]
fn a_cancelled_touch_puts_back_what_it_held_and_the_next_tap_does_not_shoot() {
    let mut game = Game::new();
    let cue_ball = game.at("Cue ball");
    let red = game.at("Red");
    let aim = game.table().aim;
    for from in [cue_ball - Vec2::Y * 0.08, red, cue_ball - aim.direction * 0.5] {
        game.send(Gesture::Press { at: from, secondary: false });
        game.send(Gesture::Move { to: from - Vec2::Y * 0.3 });
        game.send(Gesture::Cancel);
        assert_eq!((game.at("Red"), game.table().aim), (red, aim));
    }
    game.drag(vec2(-0.4, -0.5), vec2(-0.4, -0.5), false);
    assert_eq!(game.cue_velocity(), Vec2::ZERO);
}

#[test]
fn the_table_has_the_rails_and_the_size_that_the_world_has() {
    let mut game = Game::new();
    let world = game.0.world_mut();
    let (entity, mut arena) = world.query::<(Entity, &mut Arena)>().single_mut(world).unwrap();
    arena.top = None;
    arena.bounds.max.x = 2.0;
    game.run(1);
    assert_eq!((game.table().rails, game.table().bed.max.x), ([true, true, true, false], 2.0));
    game.0.world_mut().despawn(entity);
    game.run(1);
    assert_eq!(game.table().rails, [false; 4]);
}

#[test]
fn the_stick_is_grabbed_from_beside_it_and_keeps_pointing_at_the_cue_ball() {
    let mut game = Game::new();
    let (stick, centre) = (game.stick().unwrap(), game.at("Cue ball"));
    game.drag(
        stick.transform_point(vec3(-0.5, 0.04, 0.0)).truncate(),
        centre + vec2(0.0, 0.6),
        false,
    );
    game.place("Cue ball", vec2(0.3, -0.3));
    let stick = game.stick().unwrap();
    assert!(stick.right().distance(Vec3::NEG_Y) < 1e-4);
    assert!((stick.translation.x - 0.3).abs() < 1e-4 && stick.translation.y > -0.3 + RADIUS);
}

#[test]
fn a_ball_cannot_be_dropped_on_another_or_off_the_table() {
    let mut game = Game::new();
    let corner = vec2(1.27, 0.635) - RADIUS;
    game.place("Red", vec2(9.0, 9.0));
    assert!(game.at("Red").distance(corner) < 1e-6);
    for goal in [corner, vec2(9.0, 9.0), corner - 0.01] {
        game.place("Cue ball", goal);
        let spot = game.at("Cue ball");
        assert!(
            (2.0 * RADIUS..2.1 * RADIUS).contains(&spot.distance(corner))
                && spot.cmple(corner).all()
        );
    }
    assert!(game.at("Red").distance(corner) < 1e-6 && game.table().log.entries.is_empty());
}

#[test]
fn the_slingshot_fires_away_from_the_pull_and_harder_for_a_longer_one() {
    let mut speeds = Vec::new();
    for (grab, secondary, pull) in [(0.08, false, 0.08), (0.08, false, 0.25), (0.0, true, 0.45)] {
        let mut game = Game::new();
        let centre = game.at("Cue ball");
        game.drag(centre - Vec2::Y * grab, centre - Vec2::Y * pull, secondary);
        assert_eq!(game.cue_velocity().x, 0.0);
        speeds.push(game.cue_velocity().y);
    }
    assert!(speeds[0] == 0.0 && speeds[1] > 1.0 && speeds[2] > 2.0 * speeds[1], "{speeds:?}");
}

#[test]
fn the_log_keeps_the_start_of_a_long_shot() {
    let mut game = Game::new();
    (0..62).for_each(|_| game.send(Request::AddTarget(None)));
    game.send(Request::SetSpeed(9.0));
    game.send(Request::Shoot);
    game.run(360);
    let log = &game.table().log;
    assert!(log.left_out() > 0);
    assert_eq!((log.entries[0].number, &*log.entries[0].striker.name), (1, "Cue ball"));
}

#[test]
fn added_targets_find_room_and_reset_takes_them_away() {
    let mut game = Game::new();
    let start = game.at("Red");
    (0..20).for_each(|_| game.send(Request::AddTarget(None)));
    let stats = game.0.world().resource::<PhysicsStats>();
    assert_eq!((stats.balls, stats.resting_contacts), (22, 0));
    game.send(Request::Shoot);
    game.run(120);

    game.0.world_mut().resource_mut::<Stage>().reset();
    game.run(3);
    assert_eq!((game.0.world().resource::<PhysicsStats>().balls, game.at("Red")), (2, start));
    assert!(game.table().log.entries.is_empty() && game.stick().is_some());
    assert_eq!(game.0.world().resource::<PhysicsStats>().total_impacts, 0);
}
