//! Solid boxes.

use crate::harness::*;

fn brick(x: f32, y: f32) -> impl Bundle {
    (Wall::rectangle(vec2(60.0, 20.0)), at(x, y))
}

#[test]
fn a_ball_comes_straight_back_from_on_or_near_the_join_of_two_bricks() {
    for x in [0.0, 1e-4, -0.3, 4.0] {
        let mut sim = Sim::pixels(0.0);
        sim.spawn(brick(-30.0, 100.0));
        sim.spawn(brick(30.0, 100.0));
        let ball = sim.spawn(ball(10.0, vec2(x, 0.0), vec2(0.0, 300.0)));
        sim.seconds(1.0);
        assert_near(sim.velocity(ball), vec2(0.0, -300.0), 1e-3);
        assert_eq!(sim.hits().len(), 1);
    }
}

#[test]
fn a_ball_slides_over_tiles_and_onto_a_line_without_a_bump() {
    for radius in [0.0, 3.0] {
        let mut sim = Sim::pixels(1000.0);
        for tile in 0..20_u8 {
            sim.spawn((
                Wall::rectangle(vec2(60.0, 20.0)).with_radius(radius),
                at(60.0 * f32::from(tile), -10.0),
            ));
        }
        sim.spawn(Wall::capsule(vec2(1170.0, 0.0), vec2(2000.0, 0.0), radius));
        let ball = sim.spawn(ball(10.0, vec2(0.0, 10.0 + radius), vec2(300.0, 0.0)));
        for _ in 0..300 {
            sim.ticks(1);
            assert!(sim.velocity(ball).y.abs() < 1.0);
        }
        assert_within(sim.velocity(ball).x, 300.0, 1e-4);
    }
}

#[test]
fn a_corner_of_a_turned_and_scaled_box_is_where_its_transform_says() {
    let mut sim = Sim::pixels(0.0);
    let turned = at(100.0, 0.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_4));
    sim.spawn((Wall::rectangle(vec2(10.0, 20.0)), turned.with_scale(vec3(4.0, 2.0, 1.0))));
    let ball = sim.spawn(ball(1.0, Vec2::ZERO, vec2(100_000.0, 0.0)));
    sim.ticks(1);
    assert_near(sim.hits()[0].point, vec2(100.0 - 20.0 * 2.0_f32.sqrt(), 0.0), 1e-3);
    assert_near(sim.velocity(ball), vec2(-100_000.0, 0.0), 2.0);
}

#[test]
fn a_ball_spawned_inside_a_box_comes_out_by_the_nearest_side_unthrown() {
    for (start, end) in [
        (vec2(5.0, 2.0), vec2(5.0, 15.0)),
        (vec2(-28.0, 0.0), vec2(-35.0, 0.0)),
        (vec2(0.0, -10.0), vec2(0.0, -15.0)),
    ] {
        let mut sim = Sim::pixels(0.0);
        sim.spawn(brick(0.0, 0.0));
        let ball = sim.spawn(ball(5.0, start, Vec2::ZERO));
        sim.seconds(1.0);
        assert_near(sim.position(ball), end, 0.01);
        assert_eq!(sim.velocity(ball), DVec2::ZERO);
    }
}

#[test]
fn no_ball_gets_inside_a_box_that_spins_and_travels() {
    let mut sim = Sim::pixels(0.0);
    let mut rng = PhysicsRng::seeded(3);
    sim.spawn(Arena::new(Rect::new(-300.0, -300.0, 300.0, 300.0), Surface::new(0.5, 0.0)));
    let block = sim.spawn((brick(-100.0, 0.0), Spin(25.0), Velocity(vec2(50.0, 0.0))));
    let mut on_ring = || (rng.direction().as_vec2() * 250.0, rng.direction().as_vec2() * 3000.0);
    let balls: Vec<_> =
        (0..200).map(|_| on_ring()).map(|(at, v)| sim.spawn((ball(2.0, at, v), Ghost))).collect();
    for _ in 0..256 {
        sim.ticks(1);
        sim.clock().step();
        sim.ticks(1);
        sim.clock().set_paused(false);
        let to_box = sim.get::<Transform>(block).compute_affine().inverse();
        for &ball in &balls {
            let inside =
                to_box.transform_point3(sim.position(ball).as_vec2().extend(0.0)).truncate();
            assert!((inside.abs() - vec2(30.0, 10.0)).max(Vec2::ZERO).length() > 1.4, "{inside}");
        }
    }
    assert!(sim.hits().iter().filter(|hit| hit.other == block).count() > 20);
}
