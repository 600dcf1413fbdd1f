//! Plays the table in a headless app.

use super::{Request, Table, discs, guide, log::heading};
use crate::play::{
    stage::{self, Stage},
    view::View,
};
use bevy::{ecs::system::RunSystemOnce, prelude::*, time::TimeUpdateStrategy};
use bevy_physics_toy::{inspector::Gesture, prelude::*};

const RADIUS: f32 = 0.045;

struct Game(App);

impl Game {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            PhysicsToyPlugin::default(),
            stage::plugin,
            super::plugin,
        ))
        .add_message::<Gesture>()
        .init_resource::<View>()
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        crate::play::links::Destination::named("angry-balls").unwrap().open(app.world_mut());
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
fn the_aim_line_ends_where_the_shot_makes_contact() {
    let mut game = Game::new();
    let path = Ray2d::new(game.at("Cue ball"), game.table().aim.direction);
    let mut others =
        game.0.world_mut().run_system_once(|balls: super::Balls| discs(&balls)).unwrap();
    others.retain(|disc| disc.entity != game.table().cue_ball);
    let (distance, target) = guide::first_contact(game.table(), path, &others);
    game.send(Request::Shoot);
    game.run(60);
    let foretold = target.unwrap().centre - path.get_point(distance);
    assert!(foretold.angle_to(game.table().log.entries[0].line_of_centres).abs() < 1e-4);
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
    for (grab, secondary, pull) in [(0.08, false, 0.08), (0.08, false, 0.2), (0.0, true, 0.4)] {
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
    (0..62).for_each(|_| game.send(Request::AddTarget));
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
    (0..20).for_each(|_| game.send(Request::AddTarget));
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
