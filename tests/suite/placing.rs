//! Things are where their `Transform`s and their parents say.

use crate::harness::*;
use bevy::ecs::entity_disabling::Disabled;
use std::f32::consts::{FRAC_PI_2, PI};

fn room(half: f32) -> Arena {
    Arena::new(Rect::new(-half, -half, half, half), Surface::ELASTIC)
}

#[test]
fn a_clone_is_a_second_body() {
    let mut sim = Sim::pixels(0.0);
    let first = sim.spawn(ball(10.0, Vec2::ZERO, vec2(100.0, 0.0)));
    let wall = sim.spawn((Wall::new(vec2(0.0, -20.0), vec2(0.0, 20.0)), at(60.0, 0.0)));
    sim.ticks(2);
    let [second, second_wall] =
        [first, wall].map(|it| sim.world().entity_mut(it).clone_and_spawn());
    for copy in [second, second_wall] {
        sim.world().get_mut::<Transform>(copy).unwrap().translation.y = 100.0;
    }
    sim.ticks(62);
    assert_near(sim.position(first), vec2(0.0, 0.0), 1e-9);
    assert_near(sim.position(second), vec2(0.0, 100.0), 1e-9);
}

#[test]
fn an_arena_is_moved_turned_and_scaled_by_its_transform_and_its_parents() {
    let mut sim = Sim::pixels(0.0);
    let parent = sim.spawn(at(1000.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)));
    sim.spawn((room(50.0), Transform::from_scale(vec3(2.0, 1.0, 1.0)), ChildOf(parent)));
    let ball = sim.spawn(ball(10.0, vec2(1000.0, 0.0), vec2(50.0, 100.0)));
    let mut reopened = sim.reopened();
    sim.seconds(1.0);
    assert_near(sim.position(ball), vec2(1030.0, 80.0), 1e-3);
    reopened.seconds(1.0);
    assert_near(reopened.position(reopened.spawned().balls[0]), sim.position(ball), 1e-3);
}

#[test]
fn a_liquid_is_where_its_transform_says() {
    let mut sim = Sim::pixels(0.0);
    sim.spawn((Liquid::new(Rect::new(-50.0, -50.0, 50.0, 50.0), 0.1), at(1000.0, 0.0)));
    let [dry, wet] = [0.0, 1000.0].map(|x| sim.spawn(ball(1.0, vec2(x, 0.0), vec2(0.0, 40.0))));
    sim.seconds(1.0);
    assert_eq!(sim.velocity(dry).y, 40.0);
    assert_within(sim.velocity(wet).y, 40.0 / (1.0 + 0.025 * 40.0), 1e-3);
}

#[test]
fn a_blast_is_where_its_transform_and_its_parent_say() {
    let mut sim = Sim::pixels(0.0);
    let parent = sim.spawn(at(900.0, 0.0));
    sim.spawn((Blast::with_speed(Vec2::ZERO, 40.0, 8.0), at(100.0, 0.0), ChildOf(parent)));
    let [far, near] = [0.0, 1000.0].map(|x| sim.spawn(ball(1.0, vec2(x, 20.0), Vec2::ZERO)));
    sim.ticks(1);
    assert_eq!([sim.velocity(far).y, sim.velocity(near).y], [0.0, 4.0]);
}

#[test]
fn a_half_turn_about_x_or_y_mirrors_a_wall_that_stands_or_moves() {
    for (turn, side) in
        [(Quat::from_rotation_y(PI), vec2(-1.0, 1.0)), (Quat::from_rotation_x(PI), vec2(1.0, -1.0))]
    {
        let mut sim = Sim::pixels(0.0);
        let wall = Wall::new(vec2(100.0, 20.0), vec2(100.0, 80.0));
        let wall = sim.spawn((wall, Transform::from_rotation(turn), Velocity(vec2(0.0, 1.0))));
        let ball = sim.spawn(ball(10.0, vec2(0.0, 50.0) * side, vec2(100.0, 0.0) * side));
        let mut reopened = sim.reopened();
        sim.seconds(1.0);
        assert_near(sim.position(ball), vec2(80.0, 50.0) * side, 1e-3);
        assert!(sim.get::<Transform>(wall).rotation.angle_between(turn) < 1e-3);
        reopened.seconds(1.0);
        assert_near(reopened.position(reopened.spawned().balls[0]), sim.position(ball), 1e-3);
    }
}

#[test]
fn each_arena_keeps_its_own_balls_even_where_they_overlap() {
    for apart in [300.0, 60.0] {
        let mut sim = Sim::pixels(0.0);
        let arenas = [0.0, apart].map(|x| sim.spawn((room(50.0), at(x, 0.0))));
        let starts = [vec2(-20.0, 20.0), vec2(apart + 20.0, -20.0)];
        let balls = starts.map(|start| sim.spawn(ball(10.0, start, vec2(160.0, 0.0))));
        sim.seconds(0.4);
        let mut reopened = sim.reopened();
        sim.seconds(2.6);
        reopened.seconds(2.6);
        for index in 0..2 {
            assert_near(reopened.position(reopened.spawned().balls[index]), starts[index], 1e-9);
            assert_near(sim.position(balls[index]), starts[index], 1e-9);
            let hits = sim.hits().iter().filter(|hit| hit.body == balls[index]);
            assert_eq!(Vec::from_iter(hits.map(|hit| hit.other)), [arenas[index]; 6]);
        }
        let ray = move |physics: &PhysicsQuery| {
            physics.cast_ray(starts[1], Dir2::NEG_X, 999.0, Among::WALLS)
        };
        assert_eq!(
            sim.ask(ray).map(|found| (found.entity, found.distance)),
            Some((arenas[1], 70.0))
        );

        sim.insert(balls[0], at(apart + 900.0, 20.0));
        sim.seconds(1.0);
        sim.assert_inside(&balls, Rect::new(apart - 50.0, -50.0, apart + 50.0, 50.0), 0.0);
    }
}

#[test]
fn a_parked_ball_rides_on_its_paddle_and_leaves_from_there() {
    for frames_a_second in [25.0, 64.0, 150.0] {
        let mut sim = Sim::pixels(1000.0);
        let paddle = sim.spawn((Wall::rectangle(vec2(80.0, 10.0)), Velocity(vec2(64.0, 0.0))));
        let ball = sim.spawn((Ball::new(5.0), Parked, at(3.0, 20.0), ChildOf(paddle)));
        sim.set_frame_rate(frames_a_second);
        while sim.clock().ticks() < 64 {
            sim.ticks(1);
            assert_eq!(sim.get::<Transform>(ball), at(3.0, 20.0));
        }
        let place = vec2(3.0 + sim.clock().ticks() as f32, 20.0);
        assert_near(sim.position(ball), place, 1e-9);

        let mut reopened = sim.reopened();
        reopened.ticks(10);
        assert_near(reopened.position(reopened.spawned().balls[0]), place + vec2(10.0, 0.0), 1e-9);

        sim.world().entity_mut(ball).remove::<(Parked, ChildOf)>();
        sim.set_gravity(0.0, 0.0);
        sim.ticks(10);
        assert_near(sim.position(ball), place, 1e-9);
    }
}

#[test]
fn a_disabled_parent_still_places_its_children_and_no_longer_carries_them() {
    let mut sim = Sim::pixels(0.0);
    let parent =
        sim.spawn((Wall::circle(vec2(0.0, 500.0), 1.0), at(99.0, 0.0), Velocity(vec2(64.0, 0.0))));
    sim.spawn((Wall::new(vec2(0.0, -50.0), vec2(0.0, 50.0)), ChildOf(parent)));
    sim.ticks(1);
    sim.insert(parent, Disabled);
    let ball = sim.spawn(ball(10.0, Vec2::ZERO, vec2(100.0, 0.0)));
    assert_eq!(warnings(|| sim.seconds(1.0)), [""; 0]);
    assert_near(sim.position(ball), vec2(80.0, 0.0), 1e-9);
}

#[test]
fn walls_on_a_turning_parent_are_saved_and_carry_on_alike() {
    let plain = Transform::IDENTITY;
    let twisted =
        at(1.0, 2.0).with_rotation(Quat::from_rotation_z(0.5)).with_scale(vec3(-2.0, 2.0, 1.0));
    for (above, between, distance) in [(plain, plain, 0.0), (twisted, twisted, 1e-2)] {
        let mut sim = Sim::pixels(0.0);
        let above = sim.spawn(above);
        let hub = sim.spawn((Wall::circle(Vec2::ZERO, 1.0), Spin(2.0), ChildOf(above)));
        let between = sim.spawn((between, ChildOf(hub)));
        sim.spawn((Wall::new(Vec2::ZERO, vec2(0.0, 90.0)), at(0.0, 2.0), ChildOf(between)));
        let ball = sim.spawn(ball(5.0, vec2(60.0, -30.0), Vec2::ZERO));
        sim.ticks(3);
        let mut reopened = sim.reopened();
        let hits = sim.hits().len();
        sim.seconds(3.2);
        reopened.seconds(3.2);
        assert!(sim.hits().len() > hits);
        assert_near(reopened.velocity(reopened.spawned().balls[0]), sim.velocity(ball), distance);
    }
}

#[test]
fn a_scene_refuses_parents_that_are_missing_or_loop() {
    let cases = [
        ("parents: [(child: wall(0), parent: wall(2))]", "is wall(2), but the scene has 2"),
        (
            "parents: [(child: wall(0), parent: wall(1)), (child: wall(1), parent: wall(0))]",
            "its own ancestor",
        ),
        ("parents: [(child: wall(0), parent: ball(0))]", "must be a wall or a shape"),
        ("disabled: [emitter(0)]", "is emitter(0), but the scene has 0"),
    ];
    for (fields, words) in cases {
        let wall = "(from: (0, 0), to: (1, 0))";
        let text =
            format!("(walls: [{wall}, {wall}], balls: [(position: (0, 1), radius: 1)], {fields})");
        let error = text.parse::<PhysicsScene>().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_ball_has_its_true_state_before_any_tick_and_while_paused() {
    let mut sim = Sim::pixels(1000.0);
    sim.clock().set_paused(true);
    let parent = sim.spawn(at(100.0, 0.0));
    let ball = sim.spawn((ball(1.0, vec2(3.0, 4.0), vec2(5.0, 6.0)), Spin(7.0), ChildOf(parent)));
    let state = sim.get::<BodyState>(ball);
    assert_eq!(
        (state.position(), state.velocity(), state.spin()),
        (DVec2::new(103.0, 4.0), DVec2::new(5.0, 6.0), 7.0)
    );
    sim.insert(ball, Velocity(Vec2::X));
    sim.ticks(1);
    assert_eq!(sim.velocity(ball), DVec2::X);
}

#[test]
fn behaviours_see_a_ball_that_was_moved_just_before_the_tick() {
    let mut sim = Sim::with(64.0, |app| {
        app.add_systems(
            FixedUpdate,
            |mut commands: Commands, mut ball: Single<&mut Transform, With<Ball>>| {
                ball.translation.x = 500.0;
                commands.spawn(Blast::with_speed(vec2(450.0, 0.0), 100.0, 64.0));
            },
        );
    });
    let ball = sim.spawn(Ball::new(1.0));
    sim.ticks(1);
    assert_eq!(sim.velocity(ball).x, 32.0);
}
