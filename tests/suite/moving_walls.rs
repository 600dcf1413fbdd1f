//! Walls that travel and turn.

use crate::harness::*;

#[test]
fn a_flipper_gives_a_ball_its_surface_speed_and_the_bounce() {
    let mut sim = Sim::pixels(0.0);
    let turned = Transform::from_rotation(Quat::from_rotation_z(-1.0));
    sim.spawn((Wall::new(Vec2::ZERO, vec2(90.0, 0.0)), turned, Spin(20.0), Surface::new(0.5, 0.0)));
    let ball = sim.spawn(ball(10.0, vec2(60.0, 10.0), Vec2::ZERO));
    sim.ticks(5);
    assert_near(sim.velocity(ball), DVec2::new(0.0, 1800.0), 18.0);
    assert_eq!(sim.hits().len(), 1);
}

#[test]
fn a_paddle_at_any_speed_meets_a_still_ball_and_stops_when_switched_off() {
    for speed in [30.0, 3000.0, 300_000.0] {
        let mut sim = Sim::pixels(0.0);
        let paddle =
            sim.spawn((Wall::new(vec2(0.0, -50.0), vec2(0.0, 50.0)), Velocity(vec2(speed, 0.0))));
        let ball = sim.spawn(ball(10.0, vec2(25.0, 0.0), Vec2::ZERO));
        sim.seconds(1.0);
        assert_near(sim.velocity(ball), vec2(2.0 * speed, 0.0), 1e-6 * speed);
        sim.switch(MOVING_WALLS, false);
        sim.seconds(1.0);
        assert_within(sim.get::<Transform>(paddle).translation.x.into(), speed, 1e-6);
    }
}

#[test]
fn a_turning_drum_keeps_its_balls() {
    let mut sim = Sim::from_text(
        "(gravity: (0, -9.81), shapes: [(points: [(-2, -2), (2, -2), (2, 2), (-2, 2)], turn: 2, friction: 0.5)],
          balls: [(position: (0, 0), radius: 0.12, restitution: 0.5, crowd: (count: 80, size: (3.5, 3.5)))])",
    );
    sim.seconds(10.0);
    let to_drum = sim.get::<Transform>(sim.spawned().shapes[0]).compute_affine().inverse();
    for ball in sim.spawned().balls {
        let in_drum = to_drum.transform_point3(sim.get::<Transform>(ball).translation).truncate();
        assert!(in_drum.abs().max_element() < 1.885);
    }
}

#[test]
fn a_lift_carries_a_resting_ball() {
    let mut sim = Sim::pixels(1000.0);
    sim.spawn((
        Wall::new(vec2(-50.0, 0.0), vec2(50.0, 0.0)),
        Velocity(vec2(0.0, 40.0)),
        Surface::new(0.0, 0.0),
    ));
    let ball = sim.spawn(ball(10.0, vec2(0.0, 10.0), vec2(0.0, 40.0)));
    sim.seconds(3.0);
    assert_near(sim.position(ball), vec2(0.0, 130.0), 0.2);
    assert!(sim.hits().is_empty());
}

#[test]
fn a_swipe_gives_the_same_hit_at_any_frame_rate() {
    for speed in [f32::INFINITY, 5000.0] {
        for frames_a_second in [20.0, 30.0, 60.0, 64.0, 75.0, 144.0, 240.0] {
            let mut sim = Sim::with(64.0, |app| {
                app.add_systems(Update, |mut paddle: Query<&mut SlideTo>, time: Res<Time>| {
                    paddle
                        .iter_mut()
                        .for_each(|mut it| it.position.x += 1080.0 * time.delta_secs());
                });
            });
            let slide = SlideTo { position: Vec2::ZERO, speed };
            sim.spawn((Wall::new(vec2(0.0, -50.0), vec2(0.0, 50.0)), slide));
            let ball = sim.spawn(ball(10.0, vec2(700.0, 0.0), Vec2::ZERO));
            sim.set_frame_rate(frames_a_second);
            sim.ticks(frames_a_second as u32);
            println!("{speed} at {frames_a_second}");
            assert_within(sim.velocity(ball).x, 2160.0, 1e-3);
        }
    }
}
