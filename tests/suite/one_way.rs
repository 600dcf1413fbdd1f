//! Walls that stop balls from one side.

use crate::harness::*;

fn platforms() -> [fn(&mut Sim) -> Entity; 3] {
    [
        |sim| sim.spawn(Wall::new(vec2(-90.0, 0.0), vec2(90.0, 0.0))),
        |sim| sim.spawn((Wall::rectangle(vec2(180.0, 40.0)), at(0.0, -20.0))),
        |sim| sim.spawn(Chain::open([vec2(-90.0, 0.0), Vec2::ZERO, vec2(90.0, 0.0)])),
    ]
}

#[test]
fn a_ball_jumps_up_through_untouched_and_lands_on_top() {
    for platform in platforms() {
        let mut sim = Sim::pixels(1000.0);
        let platform = platform(&mut sim);
        sim.insert(platform, (OneWay(Dir2::Y), Surface::new(0.0, 0.0)));
        let ball = sim.spawn(ball(10.0, vec2(0.0, -80.0), vec2(0.0, 500.0)));
        sim.seconds(0.5);
        assert_near(sim.position(ball), vec2(0.0, 45.0), 1e-9);
        assert!(sim.heard::<ContactStarted>().is_empty());
        sim.seconds(2.0);
        assert_near(sim.position(ball), vec2(0.0, 10.0), 0.1);
    }
}

#[test]
fn a_ball_that_gets_only_half_way_through_falls_back() {
    for platform in platforms() {
        let mut sim = Sim::pixels(1000.0);
        let platform = platform(&mut sim);
        sim.insert(platform, OneWay(Dir2::Y));
        let ball = sim.spawn(ball(10.0, vec2(0.0, -78.0), vec2(0.0, 400.0)));
        sim.seconds(1.0);
        assert_near(sim.position(ball), vec2(0.0, -178.0), 1e-9);
    }
}

#[test]
fn no_speed_or_weight_gets_a_ball_back_through() {
    for platform in platforms() {
        let mut sim = Sim::pixels(1000.0);
        let platform = platform(&mut sim);
        sim.insert(platform, (OneWay(Dir2::Y), Surface::new(0.0, 0.0)));
        let dead = Surface::new(0.0, 0.0);
        let fast = sim.spawn(ball(10.0, vec2(-50.0, 300.0), vec2(0.0, -1e6)));
        let light = sim.spawn((ball(10.0, vec2(50.0, 10.0), Vec2::ZERO), dead));
        sim.spawn((ball(10.0, vec2(50.0, 30.0), Vec2::ZERO), Mass(1e7), dead));
        sim.seconds(2.0);
        assert!(sim.position(fast).y > 9.0 && sim.position(light).y > 7.0);
    }
}

#[test]
fn the_way_turns_and_flips_with_the_wall() {
    let turned = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::PI));
    for transform in [turned, Transform::from_scale(vec3(2.0, -1.0, 1.0))] {
        let mut sim = Sim::pixels(0.0);
        sim.spawn((Wall::new(vec2(-90.0, 0.0), vec2(90.0, 0.0)), OneWay(Dir2::Y), transform));
        let balls = [1.0, -1.0]
            .map(|way| sim.spawn(ball(10.0, vec2(30.0, -50.0) * way, vec2(0.0, 100.0 * way))));
        sim.seconds(1.0);
        balls.into_iter().for_each(|ball| assert_near(sim.velocity(ball), vec2(0.0, -100.0), 1e-3));
    }
}

#[test]
fn a_ball_that_is_not_coming_back_passes_a_platforms_end() {
    for platform in platforms() {
        for velocity in [vec2(100.0, 20.0), vec2(100.0, 0.0)] {
            let mut sim = Sim::pixels(0.0);
            let platform = platform(&mut sim);
            sim.insert(platform, OneWay(Dir2::Y));
            let ball = sim.spawn(ball(10.0, vec2(-100.0, 3.0) - velocity, velocity));
            sim.seconds(4.0);
            assert_near(sim.velocity(ball), velocity, 1e-9);
        }
    }
}

#[test]
fn a_ball_that_falls_on_a_platforms_end_bounces() {
    for platform in platforms() {
        let mut sim = Sim::pixels(0.0);
        let platform = platform(&mut sim);
        sim.insert(platform, OneWay(Dir2::Y));
        let ball = sim.spawn(ball(10.0, vec2(-96.0, 50.0), vec2(0.0, -100.0)));
        sim.seconds(1.0);
        assert_near(sim.velocity(ball), vec2(-96.0, 28.0), 1e-6);
    }
}
