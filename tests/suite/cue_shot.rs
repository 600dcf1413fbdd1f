//! Cue sticks and direct strikes.

use crate::harness::*;

#[test]
fn a_stick_travels_to_its_ball_hands_over_its_velocity_and_leaves_touching_no_other() {
    at_every_rate_and_scale(|mut sim, metre| {
        let direction = Dir2::from_xy(-3.0, 4.0).unwrap();
        let cue_ball = sim.spawn((Ball::new(0.03 * metre), Mass(7.0)));
        let in_the_way = sim.spawn(ball(0.03 * metre, -direction * 0.5 * metre, Vec2::ZERO));
        let stick = sim.spawn(CueStick::aimed(cue_ball, direction, metre, 2.0 * metre).swung());
        sim.seconds(0.5);
        assert!(sim.exists(stick) && sim.velocity(cue_ball) == DVec2::ZERO);
        sim.ticks(2);
        assert!(!sim.exists(stick));
        assert_near(sim.velocity(cue_ball), vec2(-1.2, 1.6) * metre, 1e-6 * metre);
        assert!(sim.velocity(in_the_way) == DVec2::ZERO && sim.hits().is_empty());
    });
}

#[test]
fn a_stick_is_always_drawn_pointing_at_its_ball_and_never_inside_it() {
    for (speed, gravity) in [(50.0, 0.0), (9000.0, 0.0), (200.0, 1000.0)] {
        let mut sim = Sim::pixels(gravity);
        sim.set_frame_rate(144.0);
        let ball = sim.spawn(Ball::new(10.0));
        let stick = sim.spawn(CueStick::aimed(ball, Dir2::NORTH_EAST, 30.0, speed).swung());
        let mut last_gap = 30.001;
        for _ in 0..144 {
            sim.ticks(1);
            if sim.exists(stick) {
                let tip = sim.get::<Transform>(stick);
                let to_centre = sim.get::<Transform>(ball).translation - tip.translation;
                assert!(to_centre.angle_between(*tip.right()) < 1e-3);
                assert!((-1e-3..=last_gap + 1e-3).contains(&(to_centre.length() - 10.0)));
                last_gap = to_centre.length() - 10.0;
            }
        }
        assert!(!sim.exists(stick));
    }
}

#[test]
fn a_stick_waits_until_swung_and_goes_with_its_ball() {
    let mut sim = Sim::pixels(0.0);
    let ball = sim.spawn(Ball::new(10.0));
    let stick = sim.spawn(CueStick::aimed(ball, Dir2::X, 0.0, 100.0));
    sim.seconds(1.0);
    assert!(sim.exists(stick) && sim.velocity(ball) == DVec2::ZERO);
    sim.world().despawn(ball);
    sim.ticks(1);
    assert!(!sim.exists(stick));
}

#[test]
fn a_stick_with_a_bad_speed_gets_one_warning_and_spares_its_ball() {
    let mut sim = Sim::pixels(0.0);
    let ball = sim.spawn(Ball::new(10.0));
    sim.spawn(CueStick::aimed(ball, Dir2::X, 5.0, f32::NAN).swung());
    assert_eq!(warnings(|| sim.ticks(9)).len(), 1);
    assert_eq!(sim.velocity(ball), DVec2::ZERO);
}

#[test]
fn a_direct_strike_acts_once() {
    let mut sim = Sim::pixels(64.0);
    let ball = sim.spawn((ball(10.0, Vec2::ZERO, vec2(5.0, 5.0)), Strike(vec2(100.0, 0.0))));
    sim.ticks(3);
    assert_eq!(sim.velocity(ball), DVec2::new(100.0, -3.0));
}
