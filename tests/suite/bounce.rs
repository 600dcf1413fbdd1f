//! Impacts, against their closed forms.

use crate::harness::*;

const POOL_RADIUS: f32 = 0.028575;

#[test]
fn a_cut_sends_the_target_along_the_line_of_centres_and_the_cue_ball_square_to_it() {
    at_every_rate_and_scale(|mut sim, metre| {
        let radius = POOL_RADIUS * metre;
        for speed in [0.1, 2.0, 100.0].map(|speed| speed * metre) {
            for angle in [1.0_f32, 30.0, 60.0, 85.0].map(f32::to_radians) {
                let line = Vec2::from_angle(angle);
                let cue = sim.spawn(ball(radius, vec2(-1.37 * radius, 0.0), vec2(speed, 0.0)));
                let target = sim.spawn(ball(radius, 2.0 * radius * line, Vec2::ZERO));
                sim.seconds(0.5);

                let paths = [(target, line, angle.cos()), (cue, -line.perp(), angle.sin())];
                for (ball, direction, share) in paths {
                    assert!(
                        sim.velocity(ball).angle_to(direction.into()).abs().to_degrees() < 0.001
                    );
                    assert_within(sim.velocity(ball).length(), speed * share, 1e-4);
                    sim.world().despawn(ball);
                }
            }
        }
        assert_eq!(sim.hits().len(), 12);
    });
}

#[test]
fn mass_two_meets_mass_one_head_on() {
    at_every_rate_and_scale(|mut sim, metre| {
        let heavy = sim.spawn((ball(0.5 * metre, Vec2::ZERO, vec2(3.0 * metre, 0.0)), Mass(2.0)));
        let light = sim.spawn((ball(0.5 * metre, vec2(2.0 * metre, 0.0), Vec2::ZERO), Mass(1.0)));
        sim.seconds(1.0);
        assert_within(sim.velocity(heavy).x, metre, 1e-9);
        assert_within(sim.velocity(light).x, 4.0 * metre, 1e-9);
    });
}

#[test]
fn only_the_last_ball_of_a_cradle_leaves() {
    for (gap, gravity) in [(0.0, 0.0), (1e-4, 0.0), (0.3, 0.0), (0.0, 9.81), (0.3, 9.81)] {
        at_every_rate_and_scale(|mut sim, metre| {
            let radius = POOL_RADIUS * metre;
            sim.set_gravity(0.0, -gravity * metre);
            sim.spawn(floor(Surface::ELASTIC));
            let mut balls =
                vec![sim.spawn(ball(radius, vec2(-9.0 * radius, radius), vec2(2.0 * metre, 0.0)))];
            balls.extend((0..4_u8).map(|place| {
                sim.spawn(ball(
                    radius,
                    vec2(f32::from(place) * (2.0 + gap) * radius, radius),
                    Vec2::ZERO,
                ))
            }));
            sim.seconds(0.5);
            assert_within(sim.velocity(balls[4]).x, 2.0 * metre, 1e-3);
            assert!(sim.top_speed(&balls[..4]) < 2e-3 * f64::from(metre));
            assert_eq!(sim.hits().len(), 4);
        });
    }
}

#[test]
fn a_heavy_ball_driving_a_light_one_at_a_wall_counts_out_pi() {
    for (ratio, impacts) in [(100.0, 31), (10_000.0, 314), (1_000_000.0, 3141)] {
        at_every_rate_and_scale(|mut sim, metre| {
            sim.spawn(Wall::new(vec2(0.0, -metre), vec2(0.0, metre)));
            sim.spawn((ball(0.5 * metre, vec2(metre, 0.0), Vec2::ZERO), Mass(1.0)));
            sim.spawn((
                ball(0.5 * metre, vec2(3.0 * metre, 0.0), vec2(-2.0 * metre, 0.0)),
                Mass(ratio),
            ));
            sim.seconds(8.0);
            assert_eq!(sim.hits().len(), impacts);
        });
    }
}

#[test]
fn a_ball_aimed_exactly_into_a_corner_comes_straight_back() {
    for of_segments in [false, true] {
        at_every_rate_and_scale(|mut sim, metre| {
            if of_segments {
                sim.spawn(Wall::new(Vec2::ZERO, vec2(9.0 * metre, 0.0)));
                sim.spawn(Wall::new(Vec2::ZERO, vec2(0.0, 9.0 * metre)));
            } else {
                sim.spawn(Arena::new(
                    Rect::new(0.0, 0.0, 9.0 * metre, 9.0 * metre),
                    Surface::ELASTIC,
                ));
            }
            let ball =
                sim.spawn(ball(0.5 * metre, Vec2::splat(2.0 * metre), Vec2::splat(-3.0 * metre)));
            sim.seconds(1.0);
            assert_near(sim.velocity(ball), Vec2::splat(3.0 * metre), 1e-9);
            assert_near(sim.position(ball), Vec2::splat(2.0 * metre), 1e-6 * metre);
        });
    }
}

#[test]
fn a_ball_comes_back_out_of_a_sharp_wedge() {
    let mut sim = Sim::pixels(0.0);
    sim.spawn(Wall::new(Vec2::ZERO, vec2(2000.0, 50.0)));
    sim.spawn(Wall::new(Vec2::ZERO, vec2(2000.0, -50.0)));
    let ball = sim.spawn(ball(10.0, vec2(900.0, 3.0), vec2(-500.0, 0.0)));
    sim.seconds(3.0);
    assert!(sim.position(ball).x > 900.0);
    assert_within(sim.velocity(ball).length(), 500.0, 1e-9);
}

#[test]
fn nothing_tunnels_at_a_thousand_diameters_a_tick() {
    at_every_rate_and_scale(|mut sim, metre| {
        let (radius, speed) = (0.5 * metre, 1000.0 * metre * sim.hz as f32);
        sim.spawn(Wall::new(vec2(400.0, -1.0) * metre, vec2(400.0, 1.0) * metre));
        let at_wall = sim.spawn(ball(radius, Vec2::ZERO, vec2(speed, 0.0)));
        let at_ball = sim.spawn(ball(radius, vec2(0.0, 9.0 * metre), vec2(speed, 0.0)));
        let target = sim.spawn(ball(radius, vec2(700.0, 9.0) * metre, Vec2::ZERO));
        sim.ticks(2);
        assert_within(sim.velocity(at_wall).x, -speed, 1e-9);
        assert_within(sim.velocity(target).x, speed, 1e-9);
        assert_near(sim.position(at_ball), vec2(699.0, 9.0) * metre, 1e-6);
    });
}

#[test]
fn a_slow_ball_does_not_cling_to_a_side_wall_even_under_gravity() {
    for (gravity, restitution) in [(0.0, 1.0), (1000.0, 1.0), (1000.0, 0.5)] {
        let mut sim = Sim::pixels(gravity);
        sim.spawn(Arena::new(Rect::new(0.0, -1e4, 500.0, 1e4), Surface::new(restitution, 0.0)));
        let ball = sim.spawn(ball(10.0, vec2(11.0, 0.0), vec2(-2.0, 50.0)));
        sim.seconds(1.0);
        assert_near(sim.velocity(ball), vec2(2.0 * restitution, 50.0 - gravity), 1e-6);
    }
}

#[test]
fn slow_and_fast_balls_swap_velocities_in_one_hit() {
    for (apart, speeds) in [(22.0, [5.0, 0.0]), (150.0, [3000.0, -3000.0])] {
        let mut sim = Sim::pixels(0.0);
        let left = sim.spawn(ball(10.0, Vec2::ZERO, vec2(speeds[0], 0.0)));
        let right = sim.spawn(ball(10.0, vec2(apart, 0.0), vec2(speeds[1], 0.0)));
        sim.seconds(1.0);
        assert_near(sim.velocity(left), vec2(speeds[1], 0.0), 1e-9);
        assert_near(sim.velocity(right), vec2(speeds[0], 0.0), 1e-9);
        assert_eq!(sim.hits().len(), 1);
    }
}

#[test]
fn pool_balls_that_touch_at_ten_millimetres_a_second_still_bounce() {
    let mut sim = Sim::new(30.0);
    let surface = Surface::new(0.95, 0.06);
    sim.spawn((ball(POOL_RADIUS, Vec2::ZERO, vec2(0.01, 0.0)), surface));
    let target = sim.spawn((ball(POOL_RADIUS, vec2(0.06, 0.0), Vec2::ZERO), surface));
    sim.seconds(1.0);
    assert_within(sim.velocity(target).x, 0.01 * 1.95 / 2.0, 1e-6);
}

#[test]
fn each_side_of_an_arena_has_its_own_restitution_or_is_open() {
    let mut sim = Sim::pixels(0.0);
    let side = |restitution| Some(Surface::new(restitution, 0.0));
    let bounds = Rect::new(-100.0, -100.0, 100.0, 100.0);
    sim.spawn(
        Arena::new(bounds, default())
            .with_left(side(0.25))
            .with_right(side(0.5))
            .with_bottom(side(0.75))
            .with_top(None),
    );
    let cases = [(Vec2::NEG_X, -0.25), (Vec2::X, -0.5), (Vec2::NEG_Y, -0.75), (Vec2::Y, 1.0)];
    let balls = cases.map(|(way, _)| sim.spawn(ball(10.0, way * 50.0, way * 100.0)));
    sim.seconds(1.0);
    for (ball, (way, kept)) in balls.into_iter().zip(cases) {
        assert_near(sim.velocity(ball), way * 100.0 * kept, 1e-9);
    }
}

#[test]
fn a_wall_reflects_at_any_angle_from_both_sides_and_at_its_ends() {
    for degrees in (0..360_u16).step_by(25) {
        let mut sim = Sim::pixels(0.0);
        let turn = Rot2::degrees(degrees.into());
        sim.spawn(Wall::new(turn * vec2(-100.0, 0.0), turn * vec2(100.0, 0.0)));
        let cases = [
            (vec2(-30.0, 50.0), vec2(30.0, -80.0), vec2(30.0, 80.0)),
            (vec2(30.0, -50.0), vec2(30.0, 80.0), vec2(30.0, -80.0)),
            (vec2(150.0, 0.0), vec2(-80.0, 0.0), vec2(80.0, 0.0)),
            (vec2(-111.0, 50.0), vec2(0.0, -80.0), vec2(0.0, -80.0)),
        ];
        let balls =
            cases.map(|(start, velocity, _)| sim.spawn(ball(10.0, turn * start, turn * velocity)));
        sim.seconds(1.0);
        for (ball, (.., after)) in balls.into_iter().zip(cases) {
            assert_near(sim.velocity(ball), turn * after, 1e-3);
        }
    }
}

#[test]
fn a_ball_comes_straight_back_from_the_join_of_two_walls() {
    let mut sim = Sim::pixels(0.0);
    sim.spawn(Wall::new(vec2(-50.0, 100.0), vec2(0.0, 100.0)));
    sim.spawn(Wall::new(vec2(0.0, 100.0), vec2(50.0, 100.0)));
    let ball = sim.spawn(ball(10.0, Vec2::ZERO, vec2(0.0, 300.0)));
    sim.seconds(1.0);
    assert_near(sim.velocity(ball), vec2(0.0, -300.0), 1e-9);
    assert_eq!(sim.hits().len(), 1);
}

#[test]
fn friction_throws_a_cut_ball_by_at_most_its_angle() {
    let mut sim = Sim::pixels(0.0);
    let (surface, line) = (Surface::new(1.0, 0.05), Vec2::from_angle(0.8));
    sim.spawn((ball(10.0, vec2(-50.0, 0.0), vec2(100.0, 0.0)), surface));
    let target = sim.spawn((ball(10.0, 20.0 * line, Vec2::ZERO), surface));
    sim.seconds(1.0);
    assert_within(sim.velocity(target).angle_to(line.into()), 0.05_f64.atan(), 1e-4);
}
