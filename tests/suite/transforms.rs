//! How the plugin shares `Transform` with the game.

use crate::harness::*;

#[test]
fn depth_rotation_and_a_flat_scale_are_left_alone() {
    let mut sim = Sim::pixels(1000.0);
    let start = Transform::from_xyz(1.0, 2.0, 5.0)
        .with_scale(vec3(0.3, 0.3, 0.0))
        .with_rotation(Quat::from_rotation_z(1.0));
    let ball = sim.spawn((Ball::new(10.0), start));
    sim.seconds(1.0);
    let end = sim.get::<Transform>(ball);
    assert_eq!((end.translation.z, end.scale, end.rotation), (5.0, start.scale, start.rotation));
    assert_near(sim.position(ball), vec2(1.0, -498.0), 1e-9);
}

#[test]
fn balls_and_walls_under_moved_and_scaled_parents_are_simulated_in_world_space() {
    let mut sim = Sim::with(64.0, |app| _ = app.add_plugins(TransformPlugin));
    let outer = sim.spawn(Transform::from_xyz(100.0, 0.0, 0.0).with_scale(vec3(2.0, 2.0, 0.0)));
    let inner = sim.spawn((
        Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)),
        ChildOf(outer),
    ));
    sim.spawn((Wall::new(vec2(50.0, -50.0), vec2(50.0, 50.0)), ChildOf(outer)));
    let ball = sim.spawn((ball(10.0, vec2(5.0, 0.0), vec2(100.0, 0.0)), ChildOf(inner)));
    sim.seconds(1.0);
    sim.clock().set_paused(true);
    sim.ticks(1);
    assert_near(sim.position(ball), vec2(180.0, 10.0), 1e-3);
    assert_near(sim.get::<GlobalTransform>(ball).translation().truncate(), vec2(180.0, 10.0), 1e-3);
}

#[test]
fn a_parent_that_flattens_a_ball_or_is_one_gets_one_clear_warning() {
    for flat in [true, false] {
        let mut sim = Sim::pixels(0.0);
        let parent = if flat {
            sim.spawn(Transform::from_scale(Vec3::ZERO))
        } else {
            sim.spawn(Ball::new(1.0))
        };
        let child = sim.spawn((Ball::new(1.0), ChildOf(parent)));
        let warnings = warnings(|| sim.ticks(9));
        assert!(
            warnings.len() == 1
                && warnings[0].contains(&child.to_string())
                && warnings[0].contains("parents")
        );
    }
}

#[test]
fn a_ball_that_the_game_moves_is_there_at_once_with_no_smear_and_no_hits() {
    for paused in [false, true] {
        let mut sim = Sim::pixels(0.0);
        sim.set_frame_rate(144.0);
        sim.spawn(Wall::new(vec2(100.0, -99.0), vec2(100.0, 99.0)));
        sim.spawn(ball(10.0, vec2(200.0, 0.0), Vec2::ZERO));
        let ball = sim.spawn(Ball::new(10.0));
        sim.ticks(9);
        sim.clock().set_paused(paused);
        sim.insert(ball, Transform::from_xyz(300.0, 0.0, 0.0));
        for _ in 0..9 {
            sim.ticks(1);
            assert_eq!(sim.get::<Transform>(ball).translation, vec3(300.0, 0.0, 0.0));
        }
        assert!(sim.hits().is_empty());
    }
}

#[test]
fn drawing_moves_evenly_between_ticks_also_in_slow_motion() {
    for speed in [1.0, 0.25] {
        let mut sim = Sim::pixels(0.0);
        sim.set_frame_rate(144.0);
        sim.clock().set_speed(speed);
        let ball = sim.spawn(ball(10.0, Vec2::ZERO, vec2(144.0, 0.0)));
        sim.ticks(20);
        for _ in 0..40 {
            let before = sim.get::<Transform>(ball).translation.x;
            sim.ticks(1);
            assert_within((sim.get::<Transform>(ball).translation.x - before).into(), speed, 1e-3);
        }
    }
}

#[test]
fn setting_one_axis_each_frame_does_not_slow_the_other() {
    let mut sim = Sim::with(64.0, |app| {
        app.add_systems(Update, |mut ball: Single<&mut Transform, With<Ball>>| {
            ball.translation.x += 1.0
        });
    });
    let ball = sim.spawn(ball(10.0, Vec2::ZERO, vec2(0.0, 64.0)));
    sim.ticks(64);
    assert_near(sim.position(ball), vec2(63.0, 64.0), 1e-9);
}
